"""gestalt label"""

from dataclasses import astuple
from pathlib import Path
from typing import Annotated

import typer

from app.cli.console import progress_bar
from app.cli.options import READING, Changes, Force, check_outputs, setting_options
from model.errors import FileError
from model.settings.source import ClipSettings


@setting_options("reading", ClipSettings, READING, "Recording")
def label(
    file: Annotated[str, typer.Argument(help="A capture whose markers have no names, or wrong ones.")],
    out: Annotated[Path, typer.Option(help="The named markers, as .c3d, .trc or .csv.")],
    reading: Changes,
    model: Annotated[
        str | None,
        typer.Option(help="A model trained on a labelled trial with this marker set. Without it, CMU's 41."),
    ] = None,
    doubts: Annotated[Path | None, typer.Option(help="Write the unnamed stretches to this CSV file.")] = None,
    keep_unnamed: Annotated[bool, typer.Option(help="Also write the unnamed stretches' points.")] = False,
    force: Force = False,
) -> None:
    """Name the markers of a raw capture, and list the stretches that stay unnamed."""
    from model.labelling import labeller
    from model.motion.files import check_saveable, load_frames, save_motion
    from model.output import all_or_none, write_csv

    clip = ClipSettings(file=file).changed(reading)
    outputs = [out, doubts] if doubts else [out]
    check_outputs(outputs, force, [model] if model else [], [clip])
    if doubts and doubts.resolve() == out.resolve():
        raise FileError(out, "--out and --doubts name the same file")
    with progress_bar() as progress:
        motion = load_frames(clip, progress)
        check_saveable(out, motion)
        result = labeller.label(motion, labeller.load_markers(model), progress, source=clip)
    # The markers are saved last and under their own name, which a TRC file records.
    with all_or_none([doubts] if doubts else []) as drafts:
        if doubts:
            write_csv(drafts[doubts], ["point", "start", "stop", "reason"], map(astuple, result.doubts))
        save_motion(out, result.with_unnamed if keep_unnamed else result.motion)
    for doubt in result.doubts:
        typer.echo(str(doubt))
    typer.echo(f"{out}: {result.summary}")
