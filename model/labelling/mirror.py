"""Whether a capture is a mirror image, as left-handed axes make it."""

from dataclasses import replace

import numpy as np

from model.arrays import Array
from model.labelling.glances import OWN_LAXITY, Glance, Viewer
from model.labelling.marker_set import MarkerSet
from model.labelling.review import GOOD_FIT, Chains
from model.motion.joints import mirror_order

GLANCES = 3
FAR_BETTER = 1.15  # times the score
WIDTH = 40  # of the beam
# In markers' worth, by which one hand must fit better: as on anyone, or else as on the training person.
LEADS = {1.0: 0.3, OWN_LAXITY: 1.5}


def looks_mirrored(viewer: Viewer, glances: list[Glance]) -> bool:
    """Whether even the best frames fit far better in a mirror, as when the markers are all on one arm."""
    markers = viewer.binder.markers
    in_mirror = viewer.expecting(markers.mirrored())
    best = sorted(glances, key=lambda glance: -glance.score)[:GLANCES]
    images = ((glance, in_mirror.glance(glance.frame)) for glance in best)
    return all(image.score > FAR_BETTER * glance.score and image.fit > GOOD_FIT for glance, image in images)


def reviews_mirrored(markers: MarkerSet, viewer: Viewer, chains: Chains) -> bool:
    """A whole body fits its mirror image too, with left and right exchanged. Only uneven markers tell."""
    plain = chains.positions
    exchanged = plain[:, [*mirror_order(markers.points), *range(len(markers), plain.shape[1])]]

    def score(hand: MarkerSet, positions: Array) -> float:
        binder = replace(viewer.binder, markers=hand, width=WIDTH)
        return binder.bind(positions, positions, np.arange(len(hand))).scores[0]

    for laxity, lead in LEADS.items():
        placed = markers.placed(laxity)
        gain = score(placed.mirrored(), exchanged) - score(placed, plain)
        if abs(gain) > lead * placed.worth.sum(axis=1).mean():
            return gain > 0
    return False
