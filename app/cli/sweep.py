"""gestalt sweep"""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.console import print_table, progress_bar
from app.cli.options import Force, Jobs


def sweep(
    file: Annotated[Path, typer.Argument(help="A settings file with a table `[grid]`.")],
    out: Annotated[Path, typer.Option(help="The folder for the table, the figure and their settings.")],
    jobs: Jobs = 0,
    force: Force = False,
) -> None:
    """Vary any settings over a grid and seeds, and write a tidy table and a figure.

    After an interruption, the same command goes on from where it stopped.
    """
    from model.experiments.sweep.figure import summary
    from model.experiments.sweep.run import OUTPUTS, run_sweep

    with progress_bar() as progress:
        swept = run_sweep(file, out, force, jobs, progress)
    table = summary(swept.plan, swept.table)
    print_table(list(table.columns), table.itertuples(index=False))
    print(f"{swept.caption}\nWrote {', '.join(OUTPUTS)} to {out}")
