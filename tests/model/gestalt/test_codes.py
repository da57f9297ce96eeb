from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.stats import multivariate_normal

from model.gestalt.codes import Codes, tensor
from model.motion.motion import Motion
from model.settings.training import CodeSettings


def cloud(dims):
    positions = np.random.default_rng(0).uniform(-1, 1, (400, 3, dims)) * [30, 90, 50][:dims]
    return Motion("cloud", ("a", "b", "c"), positions, np.arange(400) / 120)


@pytest.mark.parametrize(("dims", "cells"), [(3, (64, 32, 4)), (2, (16, 8, 4))])
def test_the_thesis_cell_counts(dims, cells):
    assert tuple(Codes(dims, CodeSettings(posture_levels=0)).cells.values()) == cells


def test_printed_height_is_the_scaled_density_of_eq_3_4():
    codes = Codes(3, CodeSettings(posture_levels=0, height="density"))
    codes.low, codes.high = torch.zeros(3), torch.full((3,), 30.0)
    spacing, place = 10, np.array([4.0, 17, 22])
    centres = spacing * np.array(list(np.ndindex(4, 4, 4)))
    expected = spacing**3 * multivariate_normal(place, 0.85 * spacing**2).pdf(centres)
    assert codes(tensor(place), torch.zeros(3))["posture"].numpy() == pytest.approx(expected, rel=1e-4)


def test_cells_span_the_data_and_peak_at_one():
    codes = Codes.fit([cloud(3)], CodeSettings())
    assert codes.high.numpy() == pytest.approx([30, 90, 50], rel=0.03)
    code = codes(codes.low, 50 * codes.top_speed * codes.directions[5])
    assert [(int(cells.argmax()), round(float(cells.max()), 3)) for cells in code.values()] == [
        (0, 1),
        (5, 1),
        (3, 1),
    ]


def test_direction_cells_are_evenly_spread():
    directions = Codes(3, CodeSettings()).directions
    nearest = (torch.cdist(directions, directions) + 9 * torch.eye(32)).amin(1)
    assert directions.norm(dim=1).numpy() == pytest.approx(1)
    assert nearest.min() > 0.8 * nearest.max()


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize("population", [True, False])
def test_a_position_is_read_back_from_its_code(dims, population):
    motion = cloud(dims)
    codes = Codes.fit([motion], CodeSettings(population=population))
    assert codes.position(codes.of(motion)["posture"].numpy()) == pytest.approx(motion.positions, abs=0.01)


def test_an_invisible_point_excites_no_cell():
    motion = cloud(3)
    motion.positions[:, 1] = np.nan
    for code in Codes.fit([motion], CodeSettings()).of(motion).values():
        assert not code[:, 1].any()
        assert (code[:, 0].sum(-1) > 0).all()


def test_a_world_that_stands_still_in_a_line_has_finite_codes():
    still = replace(cloud(2), positions=np.tile([[0.0, 0], [0, 5], [0, 9]], (400, 1, 1)))
    assert all(code.isfinite().all() for code in Codes.fit([still], CodeSettings()).of(still).values())


@pytest.mark.parametrize("name", ["posture", "direction", "magnitude"])
@pytest.mark.parametrize("population", [True, False])
def test_the_slope_of_a_code_is_its_difference_quotient(name, population):
    rng, codes = np.random.default_rng(0), Codes.fit([cloud(3)], CodeSettings(population=population))
    position, velocity = rng.uniform(-25, 25, (5, 3)), 0.3 * float(codes.top_speed) * rng.normal(size=(5, 3))
    code = codes.encode(name, position, velocity)
    by_code = rng.normal(size=code.shape)

    def loss(change):
        moved = (position + change, velocity) if name == "posture" else (position, velocity + change)
        return (by_code * codes.encode(name, *moved)).sum(axis=-1)

    quotients = np.transpose([(loss(step) - loss(-step)) / 0.02 for step in 0.01 * np.eye(3)])
    slope = codes.slope(name, position, velocity, code, by_code)
    assert slope == pytest.approx(quotients, abs=1e-3 * np.abs(quotients).max())
