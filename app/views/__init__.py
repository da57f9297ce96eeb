"""Widgets that draw snapshots."""
