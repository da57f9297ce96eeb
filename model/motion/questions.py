"""What a file does not settle, and only the user can."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from model.errors import FileError
from model.motion.motion import Motion
from model.settings.source import ClipSettings

PREVIEW_RATE = 30.0


class Question(FileError):
    """A command prints the option to give. The window opens its import dialog."""

    def __init__(
        self, path: Path, doubt: str, advice: str, likely: Mapping[str, Any], line: int | None = None
    ) -> None:
        super().__init__(path, f"{doubt}; {advice}", line)
        self.args = (path, doubt, advice, likely, line)  # so that it survives the way from a worker process
        self.doubt = doubt
        self.likely = likely  # the clip's settings that answer it, with values that are good for a preview


def asking_clip(error: Exception, clips: Sequence[ClipSettings]) -> int | None:
    """Which clip's settings answer it, if the error is a question about one of their files."""
    if isinstance(error, Question):
        for index, clip in enumerate(clips):
            if error.path in map(Path, (clip.file, *clip.beside, *clip.people)):
                return index
    return None


def rate_question(path: Path, doubt: str, line: int | None = None) -> Question:
    """With a `line`, the file has a fault there."""
    advice = "correct it, or give --rate" if line else "give --rate"
    return Question(path, doubt, advice, {"rate": PREVIEW_RATE}, line)


Load = Callable[[ClipSettings], Motion]


@dataclass(frozen=True)
class Draft:
    """A clip as it is read with the likely answers."""

    questions: list[Question]
    motion: Motion | None  # none where a question has no likely answer


def draft(clip: ClipSettings, load: Load) -> Draft:
    questions: list[Question] = []
    while True:
        try:
            return Draft(questions, load(clip))
        except Question as question:
            questions.append(question)
            answered = clip.changed(question.likely)
            if answered == clip or len(questions) > len(ClipSettings.model_fields):
                return Draft(questions, None)
            clip = answered


def answered_alike(clip: ClipSettings, answers: Mapping[str, Any], load: Load) -> ClipSettings:
    """The clip with those of another file's answers that its own file asks for."""
    try:
        asked = {name for question in draft(clip, load).questions for name in question.likely}
    except FileError:
        return clip  # the fault is reported when the clip is opened
    return clip.changed({name: answers[name] for name in asked & answers.keys()})
