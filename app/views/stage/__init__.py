"""The 3D views. A director turns a snapshot into a scene, which OpenGL or QPainter draws."""
