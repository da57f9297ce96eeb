"""A jumping jack as a formula: two hops a cycle, which land with the limbs closed and open in turn."""

import numpy as np
from scipy.spatial.transform import Rotation

from model.arrays import Array
from model.motion.built_in.figure import MIRROR, RATE, Curves, Figure, lowest, tracks
from model.motion.built_in.gait import SOLE

FRAMES = round(1.1 * RATE)  # a cycle
CYCLES = 3
BOUNCE = 1.5  # the pelvis's amplitude, in the skeleton's unit of 5.6 cm
REST_SPREAD = 20  # degrees by which the skeleton's legs stand apart at rest


def jumping_jack(figure: Figure) -> Curves:
    phase = 2 * np.pi * np.arange(CYCLES * FRAMES) / FRAMES
    arms = (1 - np.cos(phase - 0.15)) / 2  # 0 at the thighs, 1 overhead
    legs = (1 - np.tanh(2.2 * np.cos(phase)) / np.tanh(2.2)) / 2  # moves in the air, and rests on the floor
    crouch = ((1 + np.cos(2 * phase)) / 2) ** 2  # 1 at the bottom of each landing

    curves: Curves = {("root", "rx"): 3 * crouch, ("lowerback", "rx"): 4 * crouch - 2 * arms}
    # The left limbs, as turns about the body's axes; the right ones mirror them.
    left = {
        "femur": _turn("zx", -REST_SPREAD - 2 + 18 * legs, -9 - 22 * crouch),
        "clavicle": _turn("z", -2 + 20 * arms**2),
        "humerus": _turn("xzx", 15 - 85 * arms, -79 + 122 * arms, -6 + 26 * arms),
    }
    for link in figure:
        if link.name[1:] in left and link.axes is not None:
            turn = left[link.name[1:]] if link.name[0] == "l" else MIRROR @ left[link.name[1:]] @ MIRROR
            angles = Rotation.from_matrix(link.axes.T @ turn @ link.axes).as_euler("xyz", degrees=True)
            for channel in link.channels:
                curves[link.name, channel] = angles[:, "xyz".index(channel[1])]
    for side in "lr":
        curves[f"{side}tibia", "rx"] = 16 + 36 * crouch
        curves[f"{side}foot", "rx"] = 14 - 36 * crouch
        curves[f"{side}radius", "rx"] = 18 + 30 * arms

    curves["root", "ty"] = -BOUNCE * np.cos(2 * phase)
    curves["root", "ty"] += SOLE - lowest(figure, curves).min()
    curves["root", "tz"] = -tracks(figure, curves)["lfoot"][:, 2]  # the hips give way, and the feet stay
    return curves


def _turn(axes: str, *degrees: Array) -> Array:
    """(frames, 3, 3) turns about fixed axes, the first acting first."""
    return Rotation.from_euler(axes, np.stack(degrees, axis=1), degrees=True).as_matrix()
