from collections import Counter

import numpy as np
import pytest
from scipy.stats import mannwhitneyu

from model.errors import GestaltError
from model.gestalt.files import load_model
from model.motion.files import load_clip
from model.motion.joints import JOINTS
from model.motion.recordings import Recordings
from model.settings.source import ClipSettings
from model.settings.task import OBSERVERS, TaskSettings
from model.stimulus.stimulus import Stimulus
from model.tasks.answers import respond, untold_run
from model.tasks.catalogue import TASKS
from model.tasks.trials import Design


@pytest.fixture(scope="module")
def design():
    walk = load_clip(ClipSettings())
    return lambda task, *levels, **more: Design(TaskSettings(task=task, levels=levels, **more), [walk])


@pytest.fixture(scope="module")
def model():
    return load_model("actions")


def accuracy(model, kind, design, count):
    observer = OBSERVERS.changed({"kind": kind})
    trials = design.trials(count)
    return np.mean(
        [respond(model, observer, design.task.question, each).answer == each.truth for each in trials]
    )


@pytest.mark.parametrize("task", TASKS)
def test_trials_are_balanced_seeded_and_among_those_of_a_longer_run(design, task):
    few, many = design(task).trials(2), design(task).trials(6)
    assert set(Counter((trial.level, trial.truth) for trial in many).values()) == {3}
    assert len({trial.seed for trial in [*many, *design(task).practice(4)]}) == 34
    np.testing.assert_array_equal(few[-1].dots(), many[9].dots())
    assert not np.array_equal(few[0].dots(), design(task, seed=1).trial(0, 0).dots())


def true_view(trial):
    stimulus = Stimulus(trial.display.clips, JOINTS, 3, trial.display.stimulus, trial.seed)
    stimulus.step()
    return stimulus.truth(np.arange(stimulus.points), stimulus.points).rotation


def test_the_display_shows_what_its_truth_and_level_say(design):
    for trial in design("facing", 0).trials(4):
        assert (true_view(trial)[2, 0] < -0.9) == (trial.truth == "left")
    for trial in design("depth", 0).trials(4):
        assert (true_view(trial)[2, 2] > 0.7) == (trial.truth == "toward")
    for trial in design("inversion").trials(2):
        up = true_view(trial)[1]
        assert up[1:] == pytest.approx([np.cos(np.radians(trial.level)), 0], abs=1e-6)
    assert [trial.frames for trial in design("duration").trials(1)] == [48, 24, 12, 6, 3]


@pytest.mark.parametrize(
    ("task", "level"), [("detection", 0), ("detection", 10), ("detection", 50), ("inversion", 180)]
)
def test_counting_dots_does_not_tell_whether_the_walker_is_there(design, task, level):
    """In fixed parts of the field, and in the densest part of any size, wherever that lies."""
    trials = design(task, level, exposure=0.1).trials(300)
    present = np.array([trial.truth == "present" for trial in trials])
    dots = np.array([trial.dots()[-1] for trial in trials])  # (trials, dots, 2)
    assert np.isfinite(dots).all()
    places = np.stack(np.meshgrid(*[np.arange(-90, 91, 15)] * 2), axis=-1).reshape(-1, 2)
    offsets = np.abs(dots[:, None] - places[:, None])  # (trials, places, dots, 2)
    for half in ((20, 20), (15, 90), (40, 90), (40, 40), (120, 30)):
        counts = (offsets < half).all(axis=-1).sum(axis=-1)
        cues = np.column_stack([counts.max(axis=1), counts[:, ::14]])
        area = mannwhitneyu(cues[present], cues[~present]).statistic / 150**2
        assert np.abs(area - 0.5).max() < 0.12, half  # 3.6 standard errors, for 70 counts


def test_an_observer_is_told_nothing_even_if_its_settings_ask(model, design):
    trial = design("detection", 10, exposure=0.1).trial(0, 0)
    plain = OBSERVERS.changed({"kind": "neural"})
    told = plain.changed({"binding": "given", "perspective": "given"})
    np.testing.assert_array_equal(
        *(untold_run(model, each, trial).step().percept.binding for each in (plain, told))
    )


@pytest.mark.parametrize(
    ("task", "easy", "hard"), [("detection", 0, 50), ("inversion", 0, 180), ("duration", 1.6, 0.1)]
)
def test_the_neural_observer_goes_from_good_to_poor(model, design, task, easy, hard):
    assert accuracy(model, "neural", design(task, easy), 12) > 0.9
    assert accuracy(model, "neural", design(task, hard), 8) < 0.75


@pytest.mark.parametrize(
    ("task", "level"), [("facing", 25), ("direction", 0.8), ("limb-dots", 8), ("inversion", 180)]
)
def test_the_search_answers_rightly(model, design, task, level):
    assert accuracy(model, "search", design(task, level), 6) == 1


def test_the_search_tells_the_facing_of_new_walkers_from_limb_dots(model, data):
    limb_dots = Design(TaskSettings(task="limb-dots", levels=(8,)), Recordings(data).clips("test", "walk"))
    assert accuracy(model, "search", limb_dots, 12) >= 0.9


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"task": "nope"}, "there are detection"),
        ({"levels": (2.5,)}, "whole numbers from 0 to 200"),
        ({"levels": (500,)}, "from 0 to 200"),
        ({"task": "duration", "exposure": 1}, "give its levels"),
        ({"clips": (ClipSettings(file="pendulum"),)}, "all 15 joints"),
    ],
)
def test_a_task_that_cannot_be_shown_says_why(settings, cause):
    with pytest.raises(GestaltError, match=cause):
        Design(TaskSettings(**settings))
