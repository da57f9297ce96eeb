"""Worlds other than the human body, each a Motion that the same model can learn."""
