"""The legend of the scene and the binding matrix, with a key for just what one snapshot shows."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QColor

from app.summary import is_seen
from app.theme import Theme, rgb
from app.views.binding.table import BindingTable
from app.views.legend import Key, side_keys
from app.views.stage.bones import filled_in, shows_wrong_dots


def figure_keys(table: BindingTable, views: Sequence[str], bones: bool, colours: Theme) -> list[Key]:
    keys = _scene_keys(table, views, bones, colours) if {"seen", "understood"} & set(views) else []
    if "binding" in views and any(len(table.wrong_cells(kind)) for kind in table.matrices):
        keys.append(Key("frame", colours.wrong, "wrong choice"))
    return keys


def _scene_keys(table: BindingTable, views: Sequence[str], bones: bool, colours: Theme) -> list[Key]:
    snapshot, info = table.snapshot, table.info
    places = [(kind, place) for kind, shown in table.bodies.items() for place in shown]
    bodies = [snapshot.percepts[kind].bodies[place] for kind, place in places]
    understood = "understood" in views
    boned = (bones or understood) and not info.pooled_cells
    held = {kind: set[int]() for kind in table.bodies}
    for (kind, _), body in zip(places, bodies, strict=True):
        held[kind].update(body.assignment[body.assignment >= 0].tolist())
    is_loose = any(len(slots) < snapshot.dots.visible.sum() for slots in held.values())
    has_readings = snapshot.dots.flat and all(body.rivals for body in bodies)  # in place of Understood
    expects = understood and not has_readings and any(np.isfinite(body.posture).any() for body in bodies)
    pale = QColor.fromRgbF(*(0.3 * np.array(rgb(colours.centre)) + 0.7 * np.array(rgb(colours.background))))
    offered = [
        *((key, boned and any(info.sides) and any(map(is_seen, bodies))) for key in side_keys(colours)),
        (Key("dot", colours.text, "dot"), not boned or ("seen" in views and not bones)),
        (Key("dot", colours.muted, "dot of no joint"), boned and is_loose),
        (
            Key("ring", colours.centre, "joint without a dot"),
            boned and any(filled_in(b).any() for b in bodies),
        ),
        (
            Key("dashed", colours.wrong, "bone to a wrong dot"),
            boned and any(shows_wrong_dots(snapshot, kind, place, info) for kind, place in places),
        ),
        (Key("bar", pale.name(), "expected body"), expects and not info.pooled_cells),
        (Key("dot", colours.accent, "expected ink"), understood and info.pooled_cells),
        (
            Key("ring", colours.accent, "unshifted place"),
            "seen" in views and info.dims == 3 and not info.travels,
        ),
    ]
    return [key for key, applies in offered if applies]
