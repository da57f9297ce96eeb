"""gestalt experiment"""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.console import complain, print_table, progress_bar
from app.cli.options import Data, Force, Jobs
from model.errors import GestaltError


def experiment(
    names: Annotated[list[str] | None, typer.Argument(help="Which experiments. None means all.")] = None,
    out: Annotated[Path | None, typer.Option(help="The folder for the report, figures and tables.")] = None,
    data: Data = None,
    quick: Annotated[bool, typer.Option("--quick", help="Few networks and short trials.")] = False,
    list_only: Annotated[bool, typer.Option("--list", help="Name the experiments, and run none.")] = False,
    jobs: Jobs = 0,
    force: Force = False,
) -> None:
    """Rerun the papers' experiments, and write a report that puts each claim beside its measurement.

    After an interruption, the same command goes on from where it stopped.
    """
    from model.experiments.catalogue import choose

    chosen = choose(names or ())
    if list_only:
        print_table(("Name", "Experiment"), [(one.name, one.title) for one in chosen])
        return
    if out is None:
        raise GestaltError("name a folder for the report with --out")

    from model.experiments.runner import run_experiments

    with progress_bar() as progress:
        report = run_experiments(names or (), out, data, quick, force, jobs, progress)
    for chapter in report.chapters:
        for claim in chapter.result.claims:
            verdict = "FAILS" if claim.verdict == "fails" else claim.verdict
            late = f" (post hoc: {claim.post_hoc})" if claim.post_hoc else ""
            where = f"{chapter.experiment.name}, {claim.source}"
            print(f"{verdict:6} {where}: {claim.claim} [{claim.measured}]{late}")
    print(f"{report.summary}. Report: {report.page}")
    for problem in report.problems:
        complain(problem)
    if report.problems:
        raise typer.Exit(1)
