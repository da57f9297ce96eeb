import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from model.geometry import degrees_between, euler_matrix, fit_similarity

RNG = np.random.default_rng(0)
TURNS = Rotation.random(6, rng=RNG)


def test_euler_matrices_multiply_as_x_y_z():
    np.testing.assert_allclose(euler_matrix(TURNS.as_euler("XYZ")), TURNS.as_matrix(), atol=1e-12)


def test_the_angle_between_rotations():
    expected = np.degrees((TURNS[:3] * TURNS[3:].inv()).magnitude())
    np.testing.assert_allclose(degrees_between(TURNS[:3].as_matrix(), TURNS[3:].as_matrix()), expected)
    assert degrees_between(np.eye(2), np.array([[0, -1], [1, 0]])) == pytest.approx(90)


def test_a_similarity_is_recovered_despite_a_point_without_weight():
    source = RNG.normal(size=(8, 3))
    target = 2.5 * source @ TURNS.as_matrix().mT + [1, 2, 3]
    target[:, 0] = 99
    rotation, scale, translation = fit_similarity(source, target, np.arange(8.0))
    np.testing.assert_allclose(rotation, TURNS.as_matrix(), atol=1e-9)
    np.testing.assert_allclose(scale, 2.5)
    np.testing.assert_allclose(translation, np.tile([1, 2, 3], (6, 1)))


def test_a_mirror_image_is_never_fitted_by_a_reflection():
    source = RNG.normal(size=(8, 3))
    assert np.linalg.det(fit_similarity(source, source * [-1, 1, 1], np.ones(8))[0]) == pytest.approx(1)
