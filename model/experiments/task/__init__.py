"""Runs a task for observers, keeps their answers with people's in a folder, and draws their curves."""
