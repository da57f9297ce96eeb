from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.distributions import Normal, kl_divergence

from model.errors import GestaltError
from model.gestalt.batches import is_symmetric
from model.gestalt.files import load_model, save_model
from model.gestalt.points import bones_between, choose_points
from model.gestalt.training import train
from model.gestalt.vae import Vae
from model.motion.canonical import canonical
from model.motion.files import load_clip
from model.motion.joints import JOINTS
from model.motion.worlds.pendulum import pendulum
from model.progress import Cancelled
from model.settings.source import ClipSettings
from model.settings.thesis import PRINTED_TRAINING
from model.settings.training import TrainingSettings

BRIEF = TrainingSettings(steps=5, hidden=8, latent=3, search=False)


@pytest.fixture(scope="module")
def walk():
    return replace(load_clip(ClipSettings(file="walk")), action="")


def markers(walk):
    """The walk as a marker set of no known rig."""
    body = walk.select(JOINTS)
    return replace(body, points=tuple(f"m{k}" for k in range(len(JOINTS))), positions=body.positions.copy())


def test_the_loss_is_cross_entropy_plus_weighted_divergence():
    torch.manual_seed(0)
    vae, gestalt = Vae(2, 3, 5, 4).requires_grad_(False), torch.rand(6, 2, 3)
    mean, log_variance = vae.encode(gestalt)
    spread = (log_variance / 2).exp()
    answer = vae.decode(mean + spread * torch.randn(6, 4, generator=torch.Generator().manual_seed(1)))
    entropy = -(gestalt * answer.log() + (1 - gestalt) * (1 - answer).log()).sum()
    expected = (entropy + 0.3 * kl_divergence(Normal(mean, spread), Normal(0, 1)).sum()) / 6
    torch.manual_seed(1)
    torch.testing.assert_close(vae.loss(gestalt, gestalt, 0.3), expected)


def test_the_vaes_explain_most_of_a_walk(walk):
    model = train([walk], TrainingSettings(steps=200, batch=32, search=False))
    assert (model.points, model.dims, model.actions, model.behaviour) == (JOINTS, 3, (), None)
    for name, code in model.codes.of(canonical(walk).select(JOINTS).cut(1)).items():
        assert (model.vaes[name](code) - code).square().mean() < 0.4 * code.var(0).mean(), name


def test_the_seed_alone_decides_the_weights(walk):
    state = torch.get_rng_state()
    first, again, other = (train([walk], BRIEF.changed({"seed": seed})).losses for seed in (1, 1, 2))
    assert first == again != other
    assert torch.equal(state, torch.get_rng_state())


def test_progress_rises_while_the_losses_grow(walk):
    reports, losses = [], {}
    settings = BRIEF.changed({"steps": 25, "search": True, "behaviour.steps": 3})

    def progress(share, doing):
        reports.append((share, len(losses.get("posture", []))))

    model = train([replace(walk, action="stroll")], settings, progress, losses)
    shares, lengths = zip(*reports, strict=True)
    assert (shares[0], shares[-1]) == (0, 1)
    assert np.diff(shares).min() > -1e-9
    assert set(lengths) == {0, 10, 20, 25}
    assert model.actions == ("stroll",)
    assert model.behaviour and model.body


def test_training_is_cancelled_through_its_progress(walk):
    losses = {}

    def progress(share, doing):
        if losses.get("posture"):
            raise Cancelled

    with pytest.raises(Cancelled):
        train([walk], BRIEF.changed({"steps": 1000}), progress, losses)
    assert len(losses["posture"]) == 10


@pytest.mark.parametrize(
    ("changes", "cells"),
    [
        (PRINTED_TRAINING, {"posture": 64, "direction": 32, "magnitude": 4}),
        ({"codes.population": False}, {"posture": 3, "direction": 3, "magnitude": 1}),
        ({"codes.direction": False, "codes.magnitude": False}, {"posture": 128}),
    ],
)
def test_ablations(walk, changes, cells):
    model = train([walk], BRIEF.changed(changes))
    assert {name: vae.shape[1] for name, vae in model.vaes.items()} == cells


def test_a_marker_set_with_gaps_keeps_its_own_labelled_points(walk):
    trial = markers(walk)
    trial = replace(trial, points=(*trial.points[:-1], "*3"))
    trial.positions[3:, 0] = np.nan  # a stray
    trial.positions[::3, 5] = trial.positions[1::3, 8] = np.nan
    model = train([trial], BRIEF.changed({"search": True}))
    assert model.points == trial.points[1:-1]
    assert np.isfinite(list(model.losses.values())).all()


def test_only_a_body_that_faces_forward_is_mirrored(walk):
    body = canonical(walk).select(JOINTS)
    assert is_symmetric(body)
    assert not is_symmetric(replace(body, positions=body.positions[..., ::-1]))
    assert not is_symmetric(markers(walk))


def test_bones_skip_the_points_that_are_left_out():
    bones = [("root", "hip"), ("hip", "knee"), ("knee", "foot"), ("root", "chest")]
    assert set(bones_between(["chest", "hip", "foot"], bones)) == {("hip", "foot"), ("chest", "hip")}


def test_unfit_clips_are_refused_with_the_cause(walk):
    flat = replace(walk, positions=walk.positions[..., :2])
    for clips, points, cause in [
        ([], (), "no recording"),
        ([walk], ("head", "tail"), "'tail'"),
        ([walk.cut(0, 3)], (), "has 3 frames"),
        ([walk, flat], (), "is 2D"),
        ([walk, markers(walk)], JOINTS, "only 0 of the 15"),
    ]:
        with pytest.raises(GestaltError, match=cause):
            choose_points(clips, points)


def test_a_2d_world_needs_no_density_of_postures():
    model = train([pendulum(seconds=1)], BRIEF.changed({"search": True}))
    assert (model.dims, model.bones, model.body) == (2, (("upper", "lower"),), None)


def test_the_deep_vae_learns_to_restore_a_walker_and_is_saved_whole(walk, tmp_path):
    deep = {"deep.steps": 150, "deep.hidden": 32, "deep.layers": 1, "deep.latent": 8}
    save_model(train([walk], BRIEF.changed(deep)), tmp_path / "deep.safetensors")
    model = load_model(tmp_path / "deep.safetensors")
    body = canonical(walk).select(JOINTS)
    codes = model.codes.of(body)["posture"].numpy()
    codes[:, JOINTS.index("left_ankle")] = 0
    answer = model.codes.position(model.expect({"posture": codes})[1]["posture"])
    miss = (answer - body.positions)[:, JOINTS.index("left_ankle"), 2]
    assert miss.std() < 0.6 * body.positions[:, JOINTS.index("left_ankle"), 2].std()


def test_the_deep_vae_needs_3d_points():
    with pytest.raises(GestaltError, match="needs 3D points"):
        train([pendulum()], BRIEF.changed({"deep.steps": 5}))
