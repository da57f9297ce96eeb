"""Dialogs for the jobs that take more than one click."""
