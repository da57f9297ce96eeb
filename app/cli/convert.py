"""gestalt convert"""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.console import progress_bar
from app.cli.options import READING, Changes, Force, check_outputs, setting_options
from model.errors import FileError
from model.settings.source import ClipSettings


@setting_options("reading", ClipSettings, READING, "Recording")
def convert(
    file: Annotated[str, typer.Argument(help="A recording, or the name of a built-in motion.")],
    out: Annotated[Path, typer.Argument(help="The points table to write, as OUT.csv.")],
    reading: Changes,
    force: Force = False,
) -> None:
    """Write every point of a recording as a points table, in centimetres with y up."""
    from model.motion.files import load_frames
    from model.motion.formats.table import write_table

    clip = ClipSettings(file=file).changed(reading)
    check_outputs([out], force, clips=[clip])
    if out.suffix.lower() != ".csv":
        raise FileError(out, "a points table's name must end in .csv")
    with progress_bar() as progress:
        motion = load_frames(clip, progress)
        write_table(out, motion)
    size = f"{len(motion)} frames of {len(motion.points)} points at {motion.rate:.6g} Hz"
    axes = f"a unit of {motion.unit_cm:.4g} cm and {motion.up} up"
    typer.echo(f"{out}: {size} (read with {'; '.join(filter(None, [axes, motion.posing]))})")
