"""Widgets that change settings."""
