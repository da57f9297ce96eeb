from dataclasses import replace

import pytest

from model.gestalt.training import train
from model.labelling.learning import marker_set_of
from model.motion.files import load_clip
from model.settings.source import ClipSettings
from model.settings.training import TrainingSettings


@pytest.fixture(scope="session")
def walk():
    """The built-in walker's bone ends, as a marker set."""
    motion = load_clip(ClipSettings(file="walk", stop=330))
    return motion.select([point for point in motion.points if not point.endswith("hand")])


@pytest.fixture(scope="session")
def model(walk):
    return train([replace(walk.cut(0, 150), action="")], TrainingSettings(steps=1))


@pytest.fixture(scope="session")
def markers(model):
    return marker_set_of(model)
