"""What can be drawn in one panel of the stage."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage

from app.run_info import RunInfo
from app.theme import Theme, rgb
from app.views.stage.camera import Projection
from app.views.stage.scene import DASHED, RIGHT, RING, SOLID, Backdrop, Label, Scene
from model.arrays import Array
from model.stimulus.source import Truth

DOT, BONE, GHOST = 4.6, 2.6, 8.0  # radii in pixels, in a panel of the usual size
USUAL_HEIGHT = 430
VEIL = 0.75  # by which a video fades whose ground is the opposite of the theme's, so that bones stand out
THINNEST = 0.4  # share of the usual strokes
MANY_DOTS = 45
FEW_POINTS = 5  # up to this many sideless points each get a colour


def tinted(colours: Array | tuple[float, ...], alpha: Array | float = 1.0) -> Array:
    """RGB to RGBA."""
    result = np.empty((*np.broadcast_shapes(np.shape(colours)[:-1], np.shape(alpha)), 4))
    result[..., :3], result[..., 3] = colours, alpha
    return result


class Panel:
    def __init__(
        self, scene: Scene, clip: QRectF, projection: Projection, info: RunInfo, theme: Theme, scale: float
    ) -> None:
        """`scale` enlarges text; strokes go with the size of the panel."""
        self.scene, self.clip, self.projection = scene, clip, projection
        self.info, self.theme, self.scale = info, theme, scale
        self.weight = (
            min(projection.box.height(), 1.7 * projection.box.width()) / (USUAL_HEIGHT * scale)
        ) ** 0.7 * scale
        self.bones = np.array(info.bones, int).reshape(-1, 2)
        few = len(info.points) <= FEW_POINTS and not any(info.sides)
        names = theme.series[: len(info.points)] if few else map(theme.side, info.sides)
        self.colours = np.array([rgb(name) for name in names])

    def fit_strokes(self, truth: Truth) -> None:
        """Makes them thinner where a body of the stimulus's size takes only a part of the panel."""
        if self.info.dims == 2:
            return
        (_, low, _), (_, high, _) = self.info.box
        size = (high - low) / truth.scale / self.projection.reach * self.projection.box.height() / 2  # pixels
        fitting = (1.3 * size / (USUAL_HEIGHT * self.scale)) ** 0.7 * self.scale
        self.weight = float(np.clip(fitting, THINNEST * self.weight, self.weight))

    def caption(self, title: str, note: str) -> None:
        x, top = self.clip.center().x(), self.clip.top()
        self.scene.labels.append(
            Label(x, top + 18 * self.scale, title, self.theme.text, 14 * self.scale, bold=True)
        )
        self.scene.labels.append(Label(x, top + 36 * self.scale, note, self.theme.muted, 11 * self.scale))
        self.clip = self.clip.adjusted(0, 44 * self.scale, 0, 0)

    def announce(self, text: str) -> None:
        centre = self.projection.box.center()
        self.scene.labels.append(Label(centre.x(), centre.y(), text, self.theme.muted, 16 * self.scale))

    def backdrop(self, image: QImage, corners: Array) -> None:
        """A video's picture, by where its top left, top right and bottom left corners are."""
        pixels, _ = self.projection.project(corners)
        coarse = image.scaled(5, 5)
        ground = np.median([coarse.pixelColor(x, y).lightnessF() for x, y in np.ndindex(5, 5)])
        unlikeness = abs(ground - QColor(self.theme.background).lightnessF())
        self.scene.backdrops.append(Backdrop(image, pixels, self.clip, 1 - VEIL * unlikeness))

    def floor(self, height: float, middle: Array) -> None:
        """A disc of a grid that is fixed in the room, so that it shows travel and size."""
        centre = middle[[0, 2]]
        radius = 0.62 * self.projection.reach
        power = 10.0 ** math.floor(math.log10(radius / 2))
        spacing = max(step * power for step in (1, 2, 5) if step * power <= radius / 2)
        lines = (np.round(centre / spacing)[:, None] + np.arange(-5, 6)) * spacing  # (x or z, lines)
        chord = np.sqrt(np.maximum(radius**2 - (lines - centre[:, None]) ** 2, 0))
        ends = np.full((2, *lines.shape, 3), height)  # (ends, x or z, lines, dims)
        ends[:, 0, :, 0], ends[:, 0, :, 2] = lines[0], centre[1] + [[-1], [1]] * chord[0]
        ends[:, 1, :, 2], ends[:, 1, :, 0] = lines[1], centre[0] + [[-1], [1]] * chord[1]
        pixels, _ = self.projection.project(ends.reshape(2, -1, 3))
        colour = tinted(rgb(self.theme.grid), chord.ravel() / radius)
        self.scene.add(self.clip, pixels[0], pixels[1], 0.55 * self.scale, colour)
        x, y = self.clip.right() - 10 * self.scale, self.clip.bottom() - 12 * self.scale
        self.scene.labels.append(
            Label(x, y, f"grid {spacing:g} cm", self.theme.muted, 10 * self.scale, RIGHT)
        )

    def landmark(self, home: Array, dots: Array) -> None:
        """A ring where the unmoved body stands, and a line from there to the place under the dots."""
        colour = tinted(rgb(self.theme.accent), 0.55)
        angles = np.linspace(0, 2 * np.pi, 25)[:, None]
        circle = home + 0.1 * self.projection.reach * (
            np.cos(angles) * [1, 0, 0] + np.sin(angles) * [0, 0, 1]
        )
        pixels, _ = self.projection.project(circle)
        self.scene.add(self.clip, pixels[:-1], pixels[1:], 0.8 * self.scale, colour)
        shadows = dots[np.isfinite(dots[:, 0])] * [1, 0, 1] + home
        if not len(shadows):
            return
        ends, _ = self.projection.project(np.array([home, np.median(shadows, axis=0)]))
        self.scene.add(self.clip, ends[:1], ends[1:], 0.8 * self.scale, colour)

    def compass(self, dims: int) -> None:
        """The room's axes, about which the sliders turn."""
        corner = np.array([self.clip.left() + 30 * self.scale, self.clip.bottom() - 22 * self.scale])
        arms = self.projection.axes[:2, :dims].T * (16 * self.scale, -16 * self.scale)
        colour = tinted(rgb(self.theme.muted), 0.8)
        self.scene.add(self.clip, corner + 0 * arms, corner + arms, 0.6 * self.scale, colour)
        for name, (x, y) in zip("xyz", (corner + 1.45 * arms).tolist(), strict=False):
            self.scene.labels.append(Label(x, y, name, self.theme.muted, 10 * self.scale))

    def ghost(self, body: Array, presence: float, colour: str | None = None) -> None:
        """The expected body, pale and wide behind the dots. It is opaque, or overlaps would show."""
        pixels, nearness = self.projection.project(body)
        joints = np.arange(len(body))
        first, second = np.concatenate([self.bones, np.stack([joints, joints], axis=1)]).T
        order = np.argsort(nearness[first] + nearness[second])
        first, second, background = first[order], second[order], np.array(rgb(self.theme.background))
        full = self.colours[second] if colour is None else np.array(rgb(colour))
        pale = tinted(background + 0.24 * presence * (full - background))
        self.scene.add(self.clip, pixels[first], pixels[second], GHOST * self.weight * nearness[second], pale)

    def outline(self, body: Array, place: int, chosen: bool) -> None:
        """One of several bodies, in its own colour and under its number. A click near it chooses it."""
        colour = self.theme.body(place)
        self.ghost(body, 2.4 if chosen else 1.4, colour)
        pixels, _ = self.projection.project(body)
        self.scene.bodies.append((place, pixels))
        x, y = pixels[pixels[:, 1].argmin()] - [0, 8 * self.scale + GHOST * self.weight]
        if self.clip.contains(x, y):
            self.scene.labels.append(Label(x, y, str(place + 1), colour, 13 * self.scale, bold=chosen))

    def dots(self, dots: Array, colour: str, size: float = 1.0, alpha: Array | float = 1.0) -> None:
        pixels, nearness = self.projection.project(dots)
        self.scene.add(
            self.clip, pixels, pixels, size * DOT * self.weight * nearness, tinted(rgb(colour), alpha)
        )

    def loose_dots(self, dots: Array, alpha: float = 1.0) -> None:
        """Behind the bones. Those of a dense mask are smaller, or they would bury the body."""
        count = max(int(np.isfinite(dots[:, 0]).sum()), MANY_DOTS)
        self.dots(dots, self.theme.muted, 0.85 * (MANY_DOTS / count) ** (1 / 3), alpha)

    def figure(
        self,
        joints: Array,
        strength: Array | float = 1.0,
        wrong: Array | bool = False,
        hollow: Array | bool = False,
    ) -> None:
        """A bone is as opaque as its weaker joint is strong, and dashed if one is wrong."""
        pixels, nearness = self.projection.project(joints)
        strength, wrong, hollow = (np.broadcast_to(each, len(joints)) for each in (strength, wrong, hollow))
        parent, child = self.bones.T
        broken = wrong[parent] | wrong[child]
        depth = (nearness[parent] + nearness[child]) / 2

        # One stroke for each bone, then one for each joint, from back to front.
        starts = np.concatenate([pixels[parent], pixels])
        ends = np.concatenate([pixels[child], pixels])
        radii = np.append(BONE * depth * (1 - 0.3 * broken), DOT * nearness * (1 + 0.3 * hollow))
        colours = np.concatenate([self.colours[child], self.colours])
        colours[np.append(broken, wrong)] = rgb(self.theme.wrong)
        opacity = np.append(np.minimum(strength[parent], strength[child]), np.maximum(strength, hollow))
        styles = np.append(np.where(broken, DASHED, SOLID), np.where(hollow, RING, SOLID))
        order = np.argsort(np.append(depth, nearness + 0.03))
        strokes = starts, ends, self.weight * radii, tinted(colours, opacity), styles
        self.scene.add(self.clip, *(part[order] for part in strokes))

    def rod(self, pivot: Array, joint: Array, strength: float) -> None:
        """From a fixed pivot to the first joint. Like a bone, it shows as that joint is bound."""
        pixels, _ = self.projection.project(np.stack([pivot, joint]))
        start, end = pixels[:1], pixels[1:]
        self.scene.add(self.clip, start, end, BONE * self.weight, tinted(self.colours[0], strength))
        self.scene.add(self.clip, start, start, 1.6 * DOT * self.weight, tinted(rgb(self.theme.muted)), RING)

    def trails(self, frames: Sequence[Array]) -> None:
        """Earlier dots, oldest first: in a world of few points, their paths show what they do."""
        opacity = np.repeat(np.linspace(0, 0.6, len(frames)), [len(dots) for dots in frames])
        self.dots(np.concatenate(frames), self.theme.muted, 0.35, opacity)

    def ring(self, points: Array, colour: str) -> None:
        if len(points):
            pixels, _ = self.projection.project(points)
            self.scene.add(self.clip, pixels, pixels, 2.6 * DOT * self.weight, tinted(rgb(colour)), RING)

    def name(self, points: Array, names: list[str], colour: str) -> None:
        """Above each point, or below the lower ones of a few; and clear of a ring."""
        size, lift = (11, 2.6) if len(names) <= FEW_POINTS else (9, 1.2)
        pixels, _ = self.projection.project(points)
        hanging = (pixels[:, 1] > pixels[:, 1].mean()) & (len(names) <= FEW_POINTS)
        pixels[:, 1] += np.where(hanging, 1, -1) * (lift * DOT * self.weight + 0.7 * size * self.scale)
        if len(names) > FEW_POINTS:  # of names that would overlap, the first
            room = size * self.scale * np.array([0.7 * np.mean(list(map(len, names))), 1])
            overlap = (np.abs(pixels[:, None] - pixels) < room).all(axis=-1)
            pixels[np.tril(overlap, -1).any(axis=1)] = np.nan
        for (x, y), name in zip(pixels.tolist(), names, strict=True):
            if math.isfinite(x) and self.clip.contains(x, y):
                self.scene.labels.append(Label(x, y, name, colour, size * self.scale))
