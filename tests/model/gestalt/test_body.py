from dataclasses import replace

import numpy as np
import pytest

from model.errors import GestaltError
from model.geometry import euler_matrix, fit_similarity
from model.gestalt.body.training import fit_body
from model.motion.canonical import canonical
from model.motion.files import load_clip
from model.motion.joints import JOINTS
from model.settings.source import ClipSettings


@pytest.fixture(scope="module")
def markers():
    """A walk under names that mean nothing, so that it is learned as recorded."""
    walk = canonical(load_clip(ClipSettings(file="walk")).select(JOINTS))
    return replace(walk, points=tuple(f"m{k}" for k in range(15)), bones=())


def test_it_finds_the_limbs_and_the_way_upright(markers):
    body = fit_body([markers])
    links = {frozenset((JOINTS[a], JOINTS[b])) for a, b in zip(*body.links, strict=True)}
    assert {frozenset(("left_knee", "left_ankle")), frozenset(("right_elbow", "right_wrist"))} <= links
    rotation, scale, shift = fit_similarity(markers.positions, body.template, body.steadiness)
    aligned = scale[:, None, None] * markers.positions @ rotation.mT + shift[:, None]
    angles, origin = body.upright(aligned)
    np.testing.assert_allclose(
        (aligned - origin[:, None]) @ euler_matrix(angles).mT, markers.positions, atol=2
    )


def test_it_learns_from_a_trial_in_which_no_frame_is_whole(markers):
    gappy, frames = markers.positions.copy(), np.arange(len(markers))
    gappy[frames, frames // 6 % 15] = np.nan
    body = fit_body([replace(markers, positions=gappy)])
    np.testing.assert_allclose(body.pair_mean, fit_body([markers]).pair_mean, atol=0.03)
    gappy[:, 4] = np.nan
    with pytest.raises(GestaltError, match="m4 is never seen"):
        fit_body([replace(markers, positions=gappy)])
