"""Where the shipped files are, in a checkout and in an installed wheel alike."""

from pathlib import Path

ASSETS = Path(__file__).parents[1] / "assets"
