"""The page of the pattern network."""
