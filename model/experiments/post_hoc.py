"""Choices made after test results had been seen, for the rows that depend on them. Semicolons part them."""

from collections.abc import Iterable
from dataclasses import replace

from model.experiments.results import Claim

SEARCH = "the search's varied trunks, and its search among limbs"
FLAT = f"{SEARCH}; the level for a flat body, and keeping the proposer's depth"
NEURAL = "the neural observer's refitted copies, shorter rounds and confidence term"
IMAGINATION = "livelier imagined cycles, and their taking over the tempo seen"
IMAGINED_ERRORS = f"{IMAGINATION}; averaging the last quarter"
GRADES = "the sizes of the rotations and shifts"
HOLDING = "that a view must be held for 0.1 s"
GRADED_TIMES = f"{GRADES}; {HOLDING}"
FIELD = "the field's tuning"
POOLING = f"{FIELD}; the pooled input; our reading of the interaction"
SNAPSHOTS = f"{FIELD}; the design of the snapshot neurons"


def marked(claims: Iterable[Claim], choice: str) -> list[Claim]:
    """Those that name a choice of their own keep it."""
    return [replace(claim, post_hoc=claim.post_hoc or choice) for claim in claims]
