"""What a run can be told between two steps. Commands are plain data, and so cross threads safely."""

from dataclasses import dataclass

from model.motion.motion import Motion
from model.settings.run import RunSettings


@dataclass(frozen=True)
class Reset:
    """Starts again from the first frame, with the present settings and models that know nothing."""


@dataclass(frozen=True)
class Scramble:
    """The tracker forgets which dot is which, so that the observers must bind afresh."""


@dataclass(frozen=True)
class Seek:
    frame: int  # the next to be shown


@dataclass(frozen=True)
class Adjust:
    """Changes the display and the models' settings. The models keep what they know."""

    settings: RunSettings


@dataclass(frozen=True)
class Show:
    """Goes on with other clips, from their start."""

    clips: tuple[Motion, ...]


@dataclass(frozen=True)
class Follow:
    """Steps those of "patterns" and "field" from now on. The other rests, and keeps what it has learned."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class ForgetPatterns:
    """The pattern network starts afresh. The observers go on."""


Command = Reset | Scramble | Seek | Adjust | Show | Follow | ForgetPatterns
