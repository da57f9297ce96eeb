"""The page of the Gestalt model."""
