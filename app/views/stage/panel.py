"""What can be drawn in one panel of the stage."""

import math

import numpy as np
from PySide6.QtCore import QRectF

from app.moment import Cast
from app.theme import Theme, rgb
from app.views.stage.lens import Lens
from app.views.stage.scene import DASHED, RIGHT, RING, SOLID, Label, Scene
from model.arrays import Array

DOT, BONE, GHOST = 4.6, 2.6, 8.0  # radii in pixels, in a panel of the usual size
USUAL_HEIGHT = 430
FEW_POINTS = 5  # up to this many sideless points each get a colour


def tinted(colours: Array | tuple[float, ...], alpha: Array | float = 1.0) -> Array:
    """RGB to RGBA."""
    result = np.empty((*np.broadcast_shapes(np.shape(colours)[:-1], np.shape(alpha)), 4))
    result[..., :3], result[..., 3] = colours, alpha
    return result


class Panel:
    def __init__(
        self, scene: Scene, clip: QRectF, lens: Lens, cast: Cast, theme: Theme, scale: float
    ) -> None:
        """`scale` enlarges text; strokes go with the size of the panel."""
        self.scene, self.clip, self.lens = scene, clip, lens
        self.cast, self.theme, self.scale = cast, theme, scale
        self.weight = (min(lens.box.height(), 1.7 * lens.box.width()) / (USUAL_HEIGHT * scale)) ** 0.7 * scale
        self.bones = np.array(cast.bones, int).reshape(-1, 2)
        few = len(cast.points) <= FEW_POINTS and not any(cast.sides)
        names = theme.series[: len(cast.points)] if few else map(theme.side, cast.sides)
        self.colours = np.array([rgb(name) for name in names])

    def caption(self, title: str, note: str) -> None:
        x, top = self.clip.center().x(), self.clip.top()
        self.scene.labels.append(
            Label(x, top + 18 * self.scale, title, self.theme.text, 14 * self.scale, bold=True)
        )
        self.scene.labels.append(Label(x, top + 36 * self.scale, note, self.theme.muted, 11 * self.scale))
        self.clip = self.clip.adjusted(0, 44 * self.scale, 0, 0)

    def announce(self, text: str) -> None:
        centre = self.lens.box.center()
        self.scene.labels.append(Label(centre.x(), centre.y(), text, self.theme.muted, 16 * self.scale))

    def floor(self, height: float) -> None:
        """A disc of a grid that is fixed in the room, so that it shows travel and size."""
        centre, radius = self.lens.centre[[0, 2]], 0.62 * self.lens.reach
        power = 10.0 ** math.floor(math.log10(radius / 2))
        spacing = max(step * power for step in (1, 2, 5) if step * power <= radius / 2)
        lines = (np.round(centre / spacing)[:, None] + np.arange(-5, 6)) * spacing  # (x or z, lines)
        chord = np.sqrt(np.maximum(radius**2 - (lines - centre[:, None]) ** 2, 0))
        ends = np.full((2, *lines.shape, 3), height)  # (ends, x or z, lines, dims)
        ends[:, 0, :, 0], ends[:, 0, :, 2] = lines[0], centre[1] + [[-1], [1]] * chord[0]
        ends[:, 1, :, 2], ends[:, 1, :, 0] = lines[1], centre[0] + [[-1], [1]] * chord[1]
        pixels, _ = self.lens.project(ends.reshape(2, -1, 3))
        colour = tinted(rgb(self.theme.grid), chord.ravel() / radius)
        self.scene.add(self.clip, pixels[0], pixels[1], 0.55 * self.scale, colour)
        x, y = self.clip.right() - 10 * self.scale, self.clip.bottom() - 12 * self.scale
        self.scene.labels.append(
            Label(x, y, f"grid {spacing:g} cm", self.theme.muted, 10 * self.scale, RIGHT)
        )

    def compass(self, dims: int) -> None:
        """The room's axes, about which the sliders turn."""
        corner = np.array([self.clip.left() + 30 * self.scale, self.clip.bottom() - 22 * self.scale])
        arms = self.lens.axes[:2, :dims].T * (16 * self.scale, -16 * self.scale)
        colour = tinted(rgb(self.theme.muted), 0.8)
        self.scene.add(self.clip, corner + 0 * arms, corner + arms, 0.6 * self.scale, colour)
        for name, (x, y) in zip("xyz", (corner + 1.45 * arms).tolist(), strict=False):
            self.scene.labels.append(Label(x, y, name, self.theme.muted, 10 * self.scale))

    def ghost(self, body: Array, presence: float) -> None:
        """The expected body, pale and wide behind the dots. It is opaque, or overlaps would show."""
        pixels, nearness = self.lens.project(body)
        joints = np.arange(len(body))
        first, second = np.concatenate([self.bones, np.stack([joints, joints], axis=1)]).T
        order = np.argsort(nearness[first] + nearness[second])
        first, second, background = first[order], second[order], np.array(rgb(self.theme.background))
        colour = tinted(background + 0.24 * presence * (self.colours[second] - background))
        self.scene.add(
            self.clip, pixels[first], pixels[second], GHOST * self.weight * nearness[second], colour
        )

    def dots(self, dots: Array, colour: str, size: float = 1.0, alpha: Array | float = 1.0) -> None:
        pixels, nearness = self.lens.project(dots)
        self.scene.add(
            self.clip, pixels, pixels, size * DOT * self.weight * nearness, tinted(rgb(colour), alpha)
        )

    def figure(self, joints: Array, strength: Array | float = 1.0, wrong: Array | bool = False) -> None:
        """Bones that grow and fade in with the strength of their joints. A wrong one is dashed."""
        pixels, nearness = self.lens.project(joints)
        strength, wrong = np.broadcast_to(strength, len(joints)), np.broadcast_to(wrong, len(joints))
        parent, child = self.bones.T
        firmness, broken = np.minimum(strength[parent], strength[child]), wrong[parent] | wrong[child]
        tips = pixels[parent] + np.minimum(1.6 * firmness, 1)[:, None] * (pixels[child] - pixels[parent])
        depth = (nearness[parent] + nearness[child]) / 2
        colours = np.where(
            np.append(broken, wrong)[:, None], rgb(self.theme.wrong), [*self.colours[child], *self.colours]
        )
        order = np.argsort(np.append(depth, nearness + 0.03))
        self.scene.add(
            self.clip,
            np.concatenate([pixels[parent], pixels])[order],
            np.concatenate([tips, pixels])[order],
            self.weight * np.append(BONE * depth * (1 - 0.3 * broken), DOT * nearness)[order],
            tinted(colours, np.sqrt(np.append(firmness, strength)))[order],
            np.append(np.where(broken, DASHED, SOLID), np.full(len(joints), SOLID))[order],
        )

    def rod(self, pivot: Array, joint: Array, strength: float) -> None:
        """From a fixed pivot to the first joint. Like a bone, it shows as that joint is bound."""
        pixels, _ = self.lens.project(np.stack([pivot, joint]))
        start, end = pixels[:1], pixels[1:]
        self.scene.add(self.clip, start, end, BONE * self.weight, tinted(self.colours[0], strength))
        self.scene.add(self.clip, start, start, 1.6 * DOT * self.weight, tinted(rgb(self.theme.muted)), RING)

    def trails(self, places: Array) -> None:
        """(times, joints, dims): in a world of few points, their paths show what they do."""
        pixels, _ = self.lens.project(places)
        age = np.linspace(0, 0.6, len(places))[:, None]
        colours = tinted(rgb(self.theme.muted), np.broadcast_to(age, places.shape[:2]))
        pixels = pixels.reshape(-1, 2)
        self.scene.add(self.clip, pixels, pixels, 0.35 * DOT * self.weight, colours.reshape(-1, 4))

    def ring(self, points: Array, colour: str) -> None:
        if len(points):
            pixels, _ = self.lens.project(points)
            self.scene.add(self.clip, pixels, pixels, 2.6 * DOT * self.weight, tinted(rgb(colour)), RING)

    def name(self, points: Array, names: list[str], colour: str) -> None:
        """Above each point, or below the lower ones of a few; and clear of a ring."""
        size, lift = (11, 2.6) if len(names) <= FEW_POINTS else (9, 1.2)
        pixels, _ = self.lens.project(points)
        hanging = (pixels[:, 1] > pixels[:, 1].mean()) & (len(names) <= FEW_POINTS)
        pixels[:, 1] += np.where(hanging, 1, -1) * (lift * DOT * self.weight + 0.7 * size * self.scale)
        if len(names) > FEW_POINTS:  # of names that would overlap, the first
            room = size * self.scale * np.array([0.7 * np.mean(list(map(len, names))), 1])
            overlap = (np.abs(pixels[:, None] - pixels) < room).all(axis=-1)
            pixels[np.tril(overlap, -1).any(axis=1)] = np.nan
        for (x, y), name in zip(pixels.tolist(), names, strict=True):
            if math.isfinite(x) and self.clip.contains(x, y):
                self.scene.labels.append(Label(x, y, name, colour, size * self.scale))
