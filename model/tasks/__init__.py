"""Psychophysical tasks: trials that people and observers answer alike, and their psychometric curves."""
