"""Rates and weights of the thesis's rule."""

from model.settings.base import Settings


class GradientSettings(Settings):
    pass
