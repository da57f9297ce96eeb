"""Neural field: predicted stability against simulation

The analysis looks for a pulse that travels with the idealised input, and for the roots λ of its
characteristic equation. The simulation, on a finer lattice than the window's and without noise or fatigue,
starts a little off that pulse, or from rest if there is none. It stays if, in its last second, the active
region keeps its size and its place relative to the input. The cycle's length is varied in both fields, and
in the 2D field also the kernel's excitation.

The level set's eigenvalues are checked once more on a round spot without input, under the kernel
exp(−r²/2) − 0.3 exp(−r²/8). Each spot is made a little larger and oval. Small spots are predicted to
grow or collapse, and large ones to stretch.

The lattice, the nudge and the tolerance were chosen on other cycles, excitations and radii than these. In 2D
the poster's condition holds for a spot at rest; the roots for a moving pulse are our own derivation.
"""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from model.arrays import Array
from model.experiments import plots
from model.experiments.context import Context
from model.experiments.results import Claim, Figure, Result, count, every
from model.field.field import SPIKE_TAU, NeuralField
from model.field.idealised import phase, seen_snapshots, seen_views
from model.field.lattice import BAND, Convolution, Lattice, wrapped
from model.field.level_set import EDGE_POINTS, Edge, MovingFrame
from model.field.stability import locked_pulse, moving_frame
from model.settings.field import FieldSettings

PLAIN = FieldSettings(noise=0, bias=1, fatigue="none")
# Near the boundary, a coarser lattice pins the pulse or shakes it loose.
FINE = {"1D": Lattice(1, 360), "2D": Lattice(96, 240)}
COARSE = {"1D": Lattice(1, 180), "2D": Lattice(60, 90)}
FINE_STEP, SIMULATED, JUDGED = 0.001, 2.5, 1.0  # s
NUDGE = 0.03  # added to the predicted pulse
STEADY = 0.4  # the most that a locked pulse's size may vary, as a share, and its place, in rad

SPOT_SCALE = 3.0  # kernel widths to the radian: the torus then stands for the plane
SPOT_LATTICE = Lattice(256, 256)
SPOT_SECONDS = 30  # time constants

POSTER = "Equivalent kernel's Re λ (1/s)"
SWEEPS = {  # title: the field, what is varied, its label, and its values
    "1D pulse": ("1D", "cycle", "Cycle (s)", np.geomspace(0.32, 2.13, 15).round(2)),
    "2D pulse": ("2D", "cycle", "Cycle (s)", np.array([0.32, 0.36, 0.42, 0.52, 0.7, 0.95, 1.5, 2.1])),
    "2D pulse, by excitation": (
        "2D",
        "excitation",
        "Excitation",
        np.array([6.5, 8.5, 9.5, 10.5, 11.5, 12.5, 13.5]),
    ),
}
PUBLISHED = ("1D pulse", "2D round spot")  # whose conditions are the poster's
RADII = np.array([0.7, 1.05, 1.45, 1.8, 2.2, 2.8, 3.4, 3.8])


def pulse(settings: FieldSettings, lattice: Lattice) -> dict[str, float]:
    found = locked_pulse(settings)
    field = NeuralField(settings, lattice, step=FINE_STEP)
    views = seen_views(settings, lattice)

    def advance(time: float) -> float:
        theta = phase(settings, time)
        field.step(views * seen_snapshots(settings, lattice, theta))
        return theta

    for time in np.arange(-5 * SPIKE_TAU, 0, FINE_STEP):  # the input adapts
        advance(time)
    if found:
        field.u[0] = moving_frame(settings, lattice).profile(found.edge) + NUDGE
    else:
        field.u[0] = -settings.threshold
    cells = []
    places = []  # against the input's peak
    for time in np.arange(0, SIMULATED, FINE_STEP):
        theta = advance(time)
        if time >= SIMULATED - JUDGED:
            active = (field.u[0] > 0).sum(axis=0)  # (snapshots,)
            cells.append(active.sum())
            places.append(np.angle(active @ np.exp(1j * (lattice.theta - theta))))
    sizes = np.array(cells) * lattice.cell / (BAND if lattice.views == 1 else 1)
    locked = np.ptp(sizes) < STEADY * sizes.mean() and np.ptp(np.unwrap(places)) < STEADY
    return {
        "Re λ (1/s)": found.growths[0].real if found else np.nan,
        POSTER: found.equivalent_growths[0].real if found else np.nan,
        "Predicted size": found.edge.size if found else np.nan,
        "Simulated size": sizes.mean(),
        "Stays": locked,
    }


def mexican_hat(lattice: Lattice) -> Array:
    squared = SPOT_SCALE**2 * (wrapped(lattice.theta) ** 2 + wrapped(lattice.phi) ** 2)
    return SPOT_SCALE**2 * (np.exp(-squared / 2) - 0.3 * np.exp(-squared / 8))


def spot(radius: float) -> dict[str, float]:
    w = mexican_hat(Lattice(64, 64))
    edge = Edge(np.zeros(2), np.full(EDGE_POINTS, radius / SPOT_SCALE))
    frame = MovingFrame(w, 0 * w, 0)
    threshold = frame.heights(edge).mean()
    growths = frame.equivalent_growths(edge).real
    growths = np.delete(growths, np.argsort(abs(growths))[:2])  # a spot may sit anywhere

    settings = PLAIN.model_copy(update={"threshold": float(threshold), "tau": 1.0})
    field = NeuralField(settings, SPOT_LATTICE, step=0.25)
    field.lateral = Convolution(mexican_hat(SPOT_LATTICE) * SPOT_LATTICE.cell)
    x = wrapped(SPOT_LATTICE.theta) * SPOT_SCALE  # (snapshots,)
    y = wrapped(SPOT_LATTICE.phi) * SPOT_SCALE  # (views, 1)
    oval = np.hypot(x / 1.2, y / 0.95) < radius
    circle = np.hypot(x, y) < radius
    field.u += field.lateral(oval.astype(np.float32))
    for _ in range(round(SPOT_SECONDS / field.seconds)):
        field.step(np.zeros(SPOT_LATTICE.shape))
    active = field.u[0] > 0
    return {
        "τλ": growths[0],
        "Predicted size": np.pi * radius**2,
        "Simulated size": active.sum() * SPOT_LATTICE.cell * SPOT_SCALE**2,
        "Stays": (active != circle).sum() < (oval != circle).sum(),
    }


def run(context: Context) -> Result:
    def chosen(values: Array) -> Array:
        return context.size(values, values[[0, len(values) // 2 - 1, -1]])

    lattices = context.size(FINE, COARSE)
    tables = {}
    for title, (dimensions, name, label, values) in SWEEPS.items():
        calls = [
            (PLAIN.changed({"dimensions": dimensions, name: x}), lattices[dimensions]) for x in chosen(values)
        ]
        tables[title] = pd.DataFrame({label: chosen(values), **context.map(pulse, calls)})
    radii = chosen(RADII)
    tables["2D round spot"] = pd.DataFrame({"Radius": radii, **context.map(spot, zip(radii))})

    figure, axes = plots.panels(2, 2, height=2.1)
    claims = []
    for panel, (title, table) in zip(axes, tables.items(), strict=True):
        _draw(panel, table, title)
        stable = table.iloc[:, 1] < 0  # the leading root
        stays = table["Stays"]
        claims.append(
            Claim(
                f"Predicted stability agrees with simulation: {title}.",
                "at every value, with some on each side of the boundary",
                f"{count(stable == stays)} values, {stable.sum()} stable",
                (stable == stays).all() and 0 < stable.sum() < len(table),
                source="paper" if title in PUBLISHED else "ours",
            )
        )
    moving = pd.concat(tables[title] for title in SWEEPS).dropna(subset=POSTER)
    agreed = (moving[POSTER] < 0) == moving["Stays"]
    claims.append(
        Claim(
            "The equivalent kernel's eigenvalues suffice for a moving pulse.",
            "they agree with simulation wherever a pulse exists",
            *every(agreed, of="values"),
            source="paper",
        )
    )
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    caption = (
        "The leading root, and what the simulation does. A root off the scale, or no pulse, is at the top."
    )
    data = pd.concat(table.assign(Panel=title) for title, table in tables.items())
    return Result(claims, [Figure("field-stability", caption, figure, data)])


def _draw(axes: Axes, table: pd.DataFrame, title: str) -> None:
    varied, growth = table.columns[:2]
    top = -table[growth].min()
    height = table[growth].fillna(top).clip(upper=top)
    axes.axhspan(0, 1.15 * top, color=plots.GREY, alpha=0.12, linewidth=0, label="predicted unstable")
    if POSTER in table:
        axes.plot(table[varied], table[POSTER], color=plots.GREY, linestyle=":", label="equivalent kernel")
    for stays, marker, colour, label in (
        (True, "o", plots.BLUE, "stays"),
        (False, "x", plots.ORANGE, "breaks up"),
    ):
        chosen = table["Stays"] == stays
        axes.plot(table[varied][chosen], height[chosen], marker, color=colour, label=f"simulation {label}")
    axes.set(title=title, xlabel=varied, ylabel=growth, ylim=(-1.15 * top, 1.15 * top))
