"""The dots alone on the full screen, for a class to try first, and then what the model sees in them."""
