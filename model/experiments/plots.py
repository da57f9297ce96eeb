"""The look of every figure. The helpers draw tidy tables, whose column names label the axes."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from model.arrays import Array
from model.motion.joints import sides

# Okabe and Ito's palette, which colour-blind eyes tell apart.
BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#e69f00"
INK, GREY = "#222222", "#8a8a8a"
COLOURS = (BLUE, ORANGE, GREEN, PURPLE, YELLOW, SKY, INK, GREY)
SIDE_COLOURS = {"left": BLUE, "right": ORANGE, "": GREY}
MARKERS = "os^Dv<>P"  # so that the lines still differ in black and white
MARKED_POINTS = 16  # a curve of more points than this has no markers
JOINER = "\N{WORD JOINER}"  # unseen; it keeps in the legend a label that matplotlib would pass over
PAGE_INCHES = 7.2  # a journal's text width

STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "legend.fontsize": 7,
    "legend.title_fontsize": 7,
    "image.cmap": "cividis",
    "text.parse_math": False,  # a user's name with dollar signs stays text
    "axes.formatter.use_mathtext": False,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "savefig.dpi": 200,
}


def panels(columns: int = 1, rows: int = 1, height: float = 2.4, **options: Any) -> tuple[Figure, list[Axes]]:
    """A figure and its axes, row by row. `height` is a row's, in inches; options go to `subplots`."""
    figure = Figure(figsize=(PAGE_INCHES if columns > 1 else 4.4, rows * height), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False, **options).flat)


def curves(
    axes: Axes, data: pd.DataFrame, x: str, y: str, by: str | None = None, title: str = "", band: bool = True
) -> None:
    """The mean of y at each x, in a band of ± one standard deviation; a line for each value of `by`."""
    for label, rows, colour, marker in _series(data, by):
        values = rows.groupby(x)[y]
        mean = values.mean()
        deviation = values.std(ddof=0)
        if band:  # cut off at the values' range, so that a share never seems to pass 100%
            low = np.clip(mean - deviation, rows[y].min(), rows[y].max())
            high = np.clip(mean + deviation, rows[y].min(), rows[y].max())
            axes.fill_between(mean.index, low, high, color=colour, alpha=0.16, linewidth=0)
        axes.plot(mean, color=colour, label=label, marker=marker if len(mean) <= MARKED_POINTS else "")
    _label(axes, x, y, by, title)


def points(axes: Axes, data: pd.DataFrame, x: str, y: str, by: str | None = None, title: str = "") -> None:
    """For each category of x, every value of y as a faint dot, under their mean ± standard deviation."""
    categories = list(data[x].unique())
    series = list(_series(data, by))
    width = 0.6 / len(series)
    for number, (label, rows, colour, marker) in enumerate(series):
        offset = (number - (len(series) - 1) / 2) * width  # the series stand side by side
        place = rows[x].map(categories.index).astype(float) + offset
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(rows)) * width
        axes.scatter(place + jitter, rows[y], s=7, color=colour, alpha=0.3, linewidths=0)
        values = rows[y].groupby(place.to_numpy())
        mean = values.mean()
        axes.errorbar(mean.index, mean, values.std(ddof=0), fmt=marker, color=colour, capsize=2, label=label)
    axes.set_xticks(range(len(categories)), map(str, categories))
    axes.set_xlim(-0.5, len(categories) - 0.5)
    _label(axes, x, y, by, title)


def heatmap(
    axes: Axes, matrix: Array, rows: Sequence[str], columns: Sequence[str], label: str = "", title: str = ""
) -> None:
    """Values from 0 to 1. A `label` adds a colour bar."""
    image = axes.imshow(matrix, vmin=0, vmax=1, interpolation="nearest")
    size = 7 if len(columns) < 10 else 5.5
    axes.set_xticks(range(len(columns)), columns, rotation=90 if len(columns) > 3 else 0, fontsize=size)
    axes.set_yticks(range(len(rows)), rows, fontsize=size)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.set_title(title)
    if label:
        axes.figure.colorbar(image, cax=axes.inset_axes((1.04, 0, 0.04, 1)), label=label)


def skeleton(
    axes: Axes, body: Array, names: Sequence[str], bones: Sequence[tuple[str, str]], colour: str = ""
) -> None:
    """The x and y of (points, dims), with no axes. Left and right have their colours unless one is given."""
    colours = [colour or SIDE_COLOURS[side] for side in sides(names)]
    for parent, child in bones:
        ends = [names.index(parent), names.index(child)]
        axes.plot(*body[ends, :2].T, color=colours[ends[1]], solid_capstyle="round")
    axes.scatter(body[:, 0], body[:, 1], s=9, color=colours, zorder=3, linewidths=0)
    axes.set_aspect("equal")
    axes.set_axis_off()


def level(axes: Axes, value: float, label: str = "") -> None:
    """A dotted horizontal line: a criterion, or a paper's value."""
    axes.axhline(value, color=GREY, linestyle=":", linewidth=0.9)
    place = axes.get_yaxis_transform()
    axes.text(1, value, label, transform=place, color=GREY, fontsize=6.5, ha="right", va="bottom")


def logarithmic(axes: Axes, ticks: Sequence[float]) -> None:
    """Makes the x axis logarithmic, with plain numbers at those places."""
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.minorticks_off()


def dashed(axes: Axes, corner: Any = "lower right") -> None:
    """Gives each line its own dashes, so that lines which coincide all show, and redraws the legend."""
    for number, line in enumerate(axes.lines):
        line.set(linestyle=(0, (1.5 + 2 * (len(axes.lines) - number), 2)) if number else "-", marker="")
    if legend := axes.get_legend():
        axes.legend(title=legend.get_title().get_text(), loc=corner, handlelength=3)


def legend_above(figure: Figure) -> None:
    """Moves the panels' legends above them, where they hide no curve."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        if legend := axes.get_legend():
            handles, labels = axes.get_legend_handles_labels()
            entries |= zip(labels, handles, strict=True)
            title = legend.get_title().get_text()
            legend.remove()
    if entries:
        columns = len(entries) if len(entries) <= 4 and len(figure.axes) > 1 else min(len(entries), 3)
        names = [label.removeprefix(JOINER) for label in entries]
        figure.legend(entries.values(), names, title=title, loc="outside upper center", ncols=columns)


def _series(data: pd.DataFrame, by: str | None) -> Iterator[tuple[str, pd.DataFrame, str, str]]:
    groups = data.groupby(by, sort=False) if by else [("", data)]
    for number, (label, rows) in enumerate(groups):
        name = str(label)
        if by and name[:1] in ("", "_"):
            name = JOINER + (name or "none")
        yield name, rows, COLOURS[number % len(COLOURS)], MARKERS[number % len(MARKERS)]


def _label(axes: Axes, x: str, y: str, by: str | None, title: str) -> None:
    """Only the first panel of a figure that has given series gets their legend."""
    axes.set(xlabel=x, ylabel=y, title=title)
    labels = axes.get_legend_handles_labels()[1]
    legends = filter(None, (other.get_legend() for other in axes.figure.axes))
    if by and labels not in [[text.get_text() for text in legend.get_texts()] for legend in legends]:
        axes.legend(title=by)
