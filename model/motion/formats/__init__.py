"""A reader for each file format, and what they share. Each returns a Capture."""
