"""Results as files: the HTML page, results.json, and each figure as PNG, PDF and CSV."""

import json
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import Any

import jinja2
import matplotlib.figure
import pandas as pd

from model.experiments.catalogue import Experiment
from model.experiments.plots import STYLE
from model.experiments.results import SOURCES, Claim, Figure, Result, tally
from model.output import csv_bytes

PAGE, RESULTS, CONTENTS = "report.html", "results.json", "contents.json"
UNDATED: dict[str, dict[str, None]] = {"png": {}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}


@dataclass(frozen=True)
class Chapter:
    experiment: Experiment
    result: Result = field(default_factory=lambda: Result(()))
    files: Mapping[str, bytes] = field(default_factory=dict)  # of its figures
    problem: str = ""  # why it did not run


def figure_files(figure: Figure) -> dict[str, bytes]:
    files = {f"{figure.name}.csv": table_file(figure.data)}
    with matplotlib.rc_context(STYLE):
        return files | plot_files(figure.plot, figure.name, ("png", "pdf"))


def plot_files(plot: matplotlib.figure.Figure, name: str, suffixes: Sequence[str]) -> dict[str, bytes]:
    files = {}
    for suffix in suffixes:
        plot.savefig(content := BytesIO(), format=suffix, metadata=UNDATED[suffix])
        plot.set_layout_engine("none")  # laying out is most of the cost, and once is enough
        files[f"{name}.{suffix}"] = content.getvalue()
    return files


def table_file(data: pd.DataFrame) -> bytes:
    return csv_bytes(list(map(str, data.columns)), data.itertuples(index=False))


def summary(chapters: Sequence[Chapter]) -> str:
    tallies = tally(claim for chapter in chapters for claim in chapter.result.claims)
    sentences = [f"{source}: {count}" for source, count in tallies.items()]
    if failed := sum(bool(chapter.problem) for chapter in chapters):
        sentences.append(f"{failed} of {len(chapters)} experiments did not run")
    return ". ".join(sentences)


def row(claim: Claim) -> dict[str, Any]:
    """As in results.json, where `holds` is true only of a test that was passed."""
    return asdict(claim) | {"holds": claim.verdict == "holds"}


def report_files(chapters: Sequence[Chapter], quick: bool) -> dict[str, bytes]:
    """By their paths within the output folder."""
    files: dict[str, bytes] = {}
    claims = []
    figures = []
    for chapter in chapters:
        name = chapter.experiment.name
        result = chapter.result
        tables = {f"{table.name}.csv": table_file(table.data) for table in result.tables}
        files |= {f"{name}/{file}": content for file, content in {**chapter.files, **tables}.items()}
        claims += [{"experiment": name, **row(claim)} for claim in result.claims]
        figures += [
            {"experiment": name, "name": f.name, "caption": f.caption, "main": f.main} for f in result.figures
        ]
    files[RESULTS] = json.dumps(claims, indent=2).encode()
    files[CONTENTS] = json.dumps({"quick": quick, "figures": figures}, indent=2).encode()
    files[PAGE] = _page(chapters, quick).encode()
    return files


def _page(chapters: Sequence[Chapter], quick: bool) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    environment.filters["cell"] = lambda value: f"{value:.4g}" if isinstance(value, float) else value
    environment.filters["tally"] = tally
    return environment.get_template("report.html").render(
        chapters=chapters,
        sources=SOURCES,
        quick=quick,
        summary=summary(chapters),
        version=version("gestalt-viewer"),
    )
