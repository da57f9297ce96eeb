"""The trained generative model: its parts, its training and its file."""
