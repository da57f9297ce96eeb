"""The binding matrix, in the window and in pictures."""
