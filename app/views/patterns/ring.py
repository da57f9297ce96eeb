"""The patterns as small postures round their cycle, with the seen and the generated body in the middle."""

import numpy as np
import pyqtgraph as pg

from app.run_info import RunInfo
from app.theme import theme
from app.views.diagrams import Caption, Curve, PlotLegend, make_picture
from app.views.legend import Key, side_keys
from app.views.skeleton import SkeletonItem, flatten
from model.arrays import Array
from model.patterns.follower import PatternState

TIP = (
    "Each small body is a pattern: the posture that it generates, numbered along the learned cycle. "
    "The ring marks the winner. In the middle are the input, as the network has turned it, "
    "and the body that the winners generate."
)
MIDDLE = np.array([[-0.27, 0.05], [0.27, 0.05]])  # the ring's radius is 1
MIDDLE_HEIGHT, GREATEST_HEIGHT = 0.7, 0.42


class Ring:
    def __init__(self) -> None:
        self.plot = make_picture("The learned patterns, in their order", TIP, (-1.32, 1.32), (-1.32, 1.32))
        self.legend = PlotLegend(self.plot, [Key("ring", theme().accent, "winning now"), *side_keys(theme())])
        self.patterns, self.middle = SkeletonItem(1.5), SkeletonItem(2.5)
        self.halo = Curve(theme().accent, 2)
        for item in (self.halo, self.patterns, self.middle):
            self.plot.addItem(item)
        self.captions = [Caption(self.plot, x, y - 0.6 * MIDDLE_HEIGHT) for x, y in MIDDLE]
        self.numbers: list[pg.TextItem] = []
        self._count = 0

    def draw(self, state: PatternState, info: RunInfo, flat: bool) -> None:
        count, bodies = len(state.postures), np.array([*state.postures, state.seen, state.generated])
        bodies = flatten(bodies, azimuth=0 if flat or info.dims == 2 else 60)
        bodies /= 2 * np.fmax.reduce(abs(bodies[:count]), axis=None, initial=1e-9) if count else np.nan
        places, height = _places(count), min(GREATEST_HEIGHT, 5.5 / max(count, 1))
        opacity = np.where(np.arange(count) == state.winner, 1.0, 0.55)
        self.patterns.set_bodies(info, places[:, None] + height * bodies[:count], opacity)
        self.middle.set_bodies(info, MIDDLE[:, None] + MIDDLE_HEIGHT * bodies[count:])

        self.halo.setVisible(state.winner is not None)
        if state.winner is not None:
            self.halo.setData(*(places[state.winner] + 0.58 * height * _places(32)[np.arange(-1, 32)]).T)
        texts = ("no input" if state.replaying else "seen", "replayed" if state.replaying else "generated")
        for caption, text in zip(self.captions, texts, strict=True):
            caption.setText(text)
        if count != self._count:
            self._number(places * (1 - 0.58 * height - 0.07))

    def _number(self, places: Array) -> None:
        self._count = len(places)
        self.numbers += [Caption(self.plot, 0, 0, str(k + 1)) for k in range(len(self.numbers), len(places))]
        for index, number in enumerate(self.numbers):
            number.setVisible(index < len(places))
        for number, place in zip(self.numbers, places, strict=False):
            number.setPos(*place)


def _places(count: int) -> Array:
    """(count, 2) on the unit circle, clockwise from the top."""
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.sin(angles), np.cos(angles)])
