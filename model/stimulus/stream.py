"""Steps sources through the tracker."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from model.stimulus.source import Source, Truth, Whereabouts
from model.tracking.dots import Dots
from model.tracking.tracker import Tracker


def next_dots(sources: Sequence[Source], tracker: Tracker, joints: int) -> tuple[Dots, Truth]:
    """Each source is one trial. The tracker gets the frames alone; the truth is asked for afterwards."""
    dots, slot_of_point = tracker.step([source.step() for source in sources])
    slots = dots.position.shape[1]
    truths = [
        source.truth(own, slots) or Truth.unknown(joints, tracker.dims, slots)
        for source, own in zip(sources, slot_of_point, strict=True)
    ]
    if most := max(len(truth.others) for truth in truths):
        nobody = Whereabouts(np.full(joints, -1), truths[0].rotation, truths[0].translation)
        truths = [replace(each, others=(*each.others, *[nobody] * most)[:most]) for each in truths]
    return dots, Truth.stack(truths)
