"""Effort and memory of the search observer."""

from model.settings.base import Settings


class SearchSettings(Settings):
    pass
