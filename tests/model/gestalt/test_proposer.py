from dataclasses import replace

import numpy as np
import pytest
import torch

from model.errors import GestaltError
from model.gestalt.files import load_model, save_model
from model.gestalt.proposer.features import LAGS, features
from model.gestalt.proposer.network import Proposer
from model.gestalt.proposer.training import fit_proposer
from model.gestalt.training import train
from model.motion.files import load_clip
from model.motion.joints import JOINTS
from model.progress import silent
from model.settings.source import ClipSettings
from model.settings.training import TrainingSettings
from model.stimulus.glimpses.displays import make_displays
from model.stimulus.glimpses.movements import Recorded

BRIEF = TrainingSettings(steps=2, hidden=8, latent=3, proposer_steps=2)


@pytest.fixture(scope="module")
def walk():
    return replace(load_clip(ClipSettings(file="walk", stop=200)), action="")


@pytest.fixture(scope="module")
def displays(walk):
    recorded, rng = Recorded([walk], LAGS), np.random.default_rng(0)
    return make_displays(recorded, recorded.draw(400, rng)[np.arange(400).reshape(200, 2)], 48, rng)


def test_the_training_displays_name_their_dots_truly(displays):
    def dot(joint, person):
        column = person * len(JOINTS) + JOINTS.index(joint)
        named = (displays.joint[:, column] == JOINTS.index(joint)) & (displays.person[:, column] == person)
        place = np.column_stack([displays.paths[:, column, 0], displays.depth[:, column]])
        return np.where(named[:, None], place, np.nan)

    for person in (0, 1):
        shin = np.linalg.norm(dot("left_knee", person) - dot("left_ankle", person), axis=1)
        assert np.isfinite(shin).mean() > 0.7
        assert np.nanpercentile(shin, [5, 95]) == pytest.approx([35, 52], abs=5)
    assert (displays.joint[:, 30:] == -1).all()
    assert 0.02 < (displays.joint[:, 0] == -1).mean() < 0.15  # scrambled


def test_neither_place_unit_order_nor_absent_dots_change_the_answer(displays):
    torch.manual_seed(0)
    network, paths = Proposer().requires_grad_(False), torch.from_numpy(displays.paths[:1])
    present = paths[0, :, 0, 0].isfinite().nonzero()[:, 0]
    order = present[torch.randperm(len(present))]
    usual, other = network(features(paths)), network(features(0.01 * paths[:, order] + 3))
    assert len(present) < paths.shape[1]
    torch.testing.assert_close(other.kind, usual.kind[:, order], atol=2e-3, rtol=0)
    torch.testing.assert_close(other.same_side, usual.same_side[:, order][:, :, order], atol=2e-3, rtol=0)


def test_it_trains_alike_alone_and_with_the_rest_and_a_file_keeps_it(walk, tmp_path):
    save_model(train([walk], BRIEF), tmp_path / "model")
    alone = fit_proposer([walk], 2, BRIEF.seed, silent, {})
    torch.testing.assert_close(
        load_model(tmp_path / "model").proposer.state_dict(), alone.state_dict(), atol=0, rtol=0
    )


@pytest.mark.parametrize("change", [{"points": JOINTS[:5]}, {"search": False}])
def test_it_is_refused_at_once_where_it_could_not_serve(walk, change):
    with pytest.raises(GestaltError, match="15 standard joints"):
        train([walk], BRIEF.changed(change | {"steps": 10**6}))
