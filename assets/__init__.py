"""Trained models, built-in motions, presets and tables."""

from pathlib import Path

ASSETS = Path(__file__).parent
