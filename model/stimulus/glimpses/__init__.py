"""Thousands of short flat displays at once, each drawn at random, to train on. All amounts are ours."""
