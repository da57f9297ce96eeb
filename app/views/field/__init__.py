"""The page of the neural field."""
