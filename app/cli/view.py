"""`gestalt [FILE]`: the window."""

from pathlib import Path
from typing import Annotated

import typer


def view(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Recordings, a model or a settings file.")
    ] = None,
) -> None:
    """Open the window. This is what `gestalt` and `gestalt FILE` do."""
    from app.launch import launch

    raise typer.Exit(launch(files=files or ()))
