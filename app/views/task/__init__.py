"""A task for a person: the trials on the full screen, and their replay with the bones of an observer."""
