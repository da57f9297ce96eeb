"""Giese's neural field and its stability."""
