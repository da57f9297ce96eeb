"""Dots in, a percept out."""
