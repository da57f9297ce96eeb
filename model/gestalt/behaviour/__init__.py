"""The behaviour module, which tells and imagines actions, and its training."""
