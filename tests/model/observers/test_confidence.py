import numpy as np
import pytest

from model.gestalt.files import load_model
from model.motion.files import load_clip
from model.observers.confidence import decidedness, strongest
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings


def decided(binding):
    return decidedness(binding[None], strongest(binding[None]), np.array([binding.shape[1]]))[0]


def test_no_dot_is_named_for_two_joints():
    binding = np.array([[[0.9, 0.1, 0.0], [0.8, 0.3, 0.0], [0.0, 0.0, 0.1]]])
    assert strongest(binding).tolist() == [[0, -1, -1]]


def test_each_undecided_joint_lowers_it_by_a_part():
    shares = [decided(np.diag(1.0 * (np.arange(15) >= blank))) for blank in (0, 1, 2, 15)]
    assert shares == pytest.approx([1, 14 / 15 * 0.6, 13 / 15 * 0.36, 0])


@pytest.mark.parametrize("kind", ["gradient", "neural"])
def test_a_hidden_joint_leaves_an_observer_confident(kind):
    trial = Trial([load_clip(ClipSettings())], StimulusSettings(hidden=1))
    model = load_model("walking" if kind == "gradient" else "actions")
    *_, last = Run(model, [trial], ObserverSettings(kind=kind)).steps(200)
    assert (last.percept.assignment >= 0).sum() == 14
    assert last.percept.confidence > 0.5


def test_the_chase_is_not_sure_of_a_blank_matrix():
    run = Run(
        load_model("chase"),
        [Trial([load_clip(ClipSettings(file="chase"))])],
        ObserverSettings(kind="gradient"),
    )
    first = run.step().percept
    assert first.binding.max() < 0.05 and first.confidence < 0.05
