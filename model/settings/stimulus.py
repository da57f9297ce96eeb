"""What is done to a motion before the observer sees it."""

from typing import Any, Literal

from model.settings.base import Settings, setting

MOST_DISTRACTORS = 200


def _rotation(axis: str) -> Any:
    meaning = f"Turns the dots about the {axis} axis. R = Rx·Ry·Rz, applied after the translation."
    return setting(0.0, meaning, -180, 180, unit="°", label=axis)


def _translation(axis: str) -> Any:
    return setting(
        0.0, f"Shifts the dots along {axis}, before they are turned.", -100, 100, unit="cm", label=axis
    )


class StimulusSettings(Settings):
    rotation_x: float = _rotation("x")
    rotation_y: float = _rotation("y")
    rotation_z: float = _rotation("z")
    translation_x: float = _translation("x")
    translation_y: float = _translation("y")
    translation_z: float = _translation("z")

    size: float = setting(1.0, "Scales the whole display.", 0.25, 4, unit="×", log=True)
    inverted: bool = setting(
        False, "Turns the display upside down, by 180° in the picture plane.", label="Upside down"
    )
    travel: bool = setting(
        False,
        "Lets the body travel and turn as recorded, instead of moving on the spot.",
        label="Travel through the room",
    )
    flat: bool = setting(
        False, "Removes the depth, z, as a real point-light display does.", label="Flat (no depth)"
    )
    perspective_angle: float = setting(
        0.0,
        "The angle that the body fills for the camera which flattens it. 0 is no perspective.",
        0,
        60,
        unit="°",
        label="Perspective",
    )
    shown: bool = setting(
        True, "Off takes all dots away, so that the model must imagine.", label="Show the dots"
    )
    derive_joints: bool = setting(
        True,
        "Shows a model of joints those that follow from named skin markers or keypoints. "
        "Off shows the markers themselves.",
        label="Joints from markers",
    )

    dots: int = setting(
        15,
        "The joints that have a dot. 13 lack chest and pelvis, 11 also the left shoulder and hip; "
        "14 lack the chest, and 12 and 10 the head.",
        10,
        15,
        label="Dots on joints",
    )
    limb_dots: int = setting(
        0,
        "Dots at random places on the arms and legs, instead of on the joints.",
        0,
        32,
        label="Dots on limbs",
    )
    limb_seconds: float = setting(
        0.0, "How long those dots stay before they jump. 0 is one frame.", 0, 1, unit="s", label="Jump after"
    )
    play: Literal["forward", "backward", "shuffled"] = setting(
        "forward", "The order of the frames. Shuffled postures last 50 ms each."
    )
    exposure: float = setting(
        0.0,
        "The dots go dark after this much of each pass through the clips. 0 is never.",
        0,
        3,
        unit="s",
    )

    distractors: int = setting(
        0, "Dots that belong to no joint.", 0, MOST_DISTRACTORS, label="Count", log=True
    )
    distractor_kind: Literal["static", "moving", "scrambled"] = setting(
        "scrambled",
        "Static dots stand still, moving ones swing on random paths, and scrambled ones "
        "each copy a joint's motion in a random place.",
        label="Kind",
    )
    distractor_spread: Literal["field", "body"] = setting(
        "field",
        "A field stands still, and the seed decides the body's place in it. "
        "Else they crowd around the body, and move with it.",
        label="Spread over",
    )
    mask_size: float = setting(
        1.5, "The side of that field, in body heights.", 1, 4, unit="×", label="Field size"
    )
    extra_points: tuple[str, ...] = setting(
        (), "Further points of the recording to show as distractors, by name."
    )
    fixed_points: tuple[tuple[float, float, float], ...] = setting(
        (), "Places in the canonical frame at which to show static distractors.", unit="cm"
    )

    hidden: int = setting(0, "Joints, chosen at random, that are never shown.", 0, 12, label="Hidden joints")
    noise: float = setting(
        0.0, "Standard deviation of each dot's jitter, new in every frame.", 0, 5, unit="cm"
    )
    spatial_scramble: float = setting(
        0.0, "Moves each joint's path this share of the way to a random place.", 0, 1, label="Scramble places"
    )
    phase_scramble: float = setting(
        0.0,
        "Delays each joint by a random time of up to this length.",
        0,
        2,
        unit="s",
        label="Scramble phases",
    )
    exchange_paths: bool = setting(
        False,
        "Each dot keeps its place but moves as another does. That leaves no body, and the same density.",
    )
    lifetime: float = setting(
        0.0,
        "How long a dot lives; 0 is for ever. It is then dark a third as long, and returns as another.",
        0,
        1,
        unit="s",
        label="Dot lifetime",
    )
    reshuffle: bool = setting(
        False, "Gives the dots a new order in every frame.", label="Shuffle every frame"
    )
