"""Makes the motions in assets/motions/. Rebuild them with `python -m model.motion.built_in`."""
