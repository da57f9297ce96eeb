"""gestalt train"""

from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.console import print_table, progress_bar
from app.cli.options import READING, Changes, Data, Force, check_outputs, setting_options
from model.errors import FileError, GestaltError
from model.settings.source import ClipSettings
from model.settings.training import TrainingSettings

if TYPE_CHECKING:
    from model.gestalt.model import GestaltModel

Sources = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[ACTION=]PATH[:START:STOP]...",
        help="Recordings or folders of them, each with its action and its frames if you wish.",
        show_default=False,
    ),
]


@setting_options("changes", TrainingSettings, panel="Training")
@setting_options("reading", ClipSettings, (*READING, "action"), "Recording")
def train(
    out: Annotated[Path, typer.Option(help="The model file to write; with --built-in, a folder.")],
    changes: Changes,
    reading: Changes,
    sources: Sources = None,
    built_in: Annotated[
        bool, typer.Option("--built-in", help="Rebuild the built-in models: all, or the named ones.")
    ] = False,
    data: Data = None,
    force: Force = False,
) -> None:
    """Train a model on recordings.

    For example, `gestalt train walk=35_07.amc:100:360 dance=dances/ --out my.safetensors`.
    A model learns to tell and to imagine the actions that you name.
    """
    if "points" in changes:
        changes["points"] = [name.strip() for names in changes["points"] for name in names.split(",")]
    if built_in:
        _rebuild(sources or [], out, data, changes, force)
    elif sources:
        _train(sources, out, ClipSettings().changed(reading), TrainingSettings().changed(changes), force)
    else:
        raise GestaltError("name a recording or a folder to train on")


def _train(
    sources: list[str], out: Path, reading: ClipSettings, settings: TrainingSettings, force: bool
) -> None:
    from model.gestalt import training
    from model.gestalt.sources import find_clips, load_clips
    from model.output import check_folder
    from model.progress import part

    found = find_clips(sources, reading)
    check_outputs([out], force, clips=found)
    check_folder(out)
    with progress_bar() as progress:
        clips = load_clips(found, part(progress, 0, 0.1))
        model = training.train(clips, settings, part(progress, 0.1, 1))
    _save(model, out)
    rows = [(source.file, len(clip), clip.action) for source, clip in zip(found, clips, strict=True)]
    print_table(("Recording", "Frames", "Action"), rows)
    typer.echo(f"{out}: {model.summary}")


def _rebuild(names: list[str], folder: Path, data: Path | None, changes: Changes, force: bool) -> None:
    from model.gestalt.files import SUFFIX
    from model.gestalt.shipped import NAMES, train_shipped, training_trials
    from model.labelling import cmu
    from model.motion.recordings import Recordings
    from model.output import check_folder

    files = {cmu.NAME: cmu.FILE.name} | {name: f"{name}{SUFFIX}" for name in NAMES}
    if unknown := [name for name in names if name not in files]:
        raise GestaltError(f"{unknown[0]} is no built-in model; they are {', '.join(files)}")
    paths = {name: folder / files[name] for name in names or files}
    check_outputs(paths.values(), force)
    with progress_bar() as progress:
        wanted = [cmu.training_trials() if name == cmu.NAME else training_trials(name) for name in paths]
        Recordings(data, progress).fetch([trial for each in wanted for trial in each])
    recordings = Recordings(data)
    if path := paths.pop(cmu.NAME, None):
        check_folder(path)
        with progress_bar() as progress:
            cmu.save(cmu.train(recordings, progress), path)
        typer.echo(f"{path}: {len(cmu.POINTS)} markers, for labelling")
    for name, path in paths.items():
        check_folder(path)
        with progress_bar() as progress:
            model = train_shipped(name, recordings, changes, progress)
        _save(model, path)
        typer.echo(f"{path}: {model.summary}")


def _save(model: "GestaltModel", path: Path) -> None:
    """If the disk has filled up meanwhile, another may still keep the training from being lost."""
    from model.gestalt.files import save_model

    try:
        save_model(model, path)
    except FileError as error:
        spare = Path(mkdtemp(prefix="gestalt-"), path.name)
        try:
            save_model(model, spare)
        except FileError:
            spare.parent.rmdir()
            raise error from None
        raise FileError(path, f"{error.cause}; the model is kept as {spare}") from None
