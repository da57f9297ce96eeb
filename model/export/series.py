"""The figures of each step that the window plots."""

from collections.abc import Sequence

from model.arrays import Array
from model.run import Snapshot


def figures(snapshot: Snapshot, actions: Sequence[str]) -> dict[str, Array]:
    """One trial's, under names such as search.fbe, search.error.posture or search.belief.walk."""
    row = {"frame": snapshot.frame}
    for kind, percept in snapshot.percepts.items():
        values = vars(snapshot.scores[kind]) | {"confidence": percept.confidence}
        values |= {f"error.{name}": error for name, error in percept.reading.errors.items()}
        beliefs = zip(actions, percept.reading.belief, strict=False)  # none without behaviour
        values |= {f"belief.{action}": belief for action, belief in beliefs}
        row |= {f"{kind}.{name}": value for name, value in values.items()}
    return row
