"""The 3D views. A builder turns a snapshot into a scene, which OpenGL or QPainter draws."""
