"""The density of postures on which the search observer works, and its training."""
