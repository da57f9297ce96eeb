"""Turns a finished report into the manual's page of results.

python -m model.experiments.manual REPORT_FOLDER [DOCS_FOLDER]
"""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from PIL import Image

from model.errors import GestaltError
from model.experiments.catalogue import catalogue
from model.experiments.report import CONTENTS, RESULTS
from model.experiments.results import SOURCES, Claim, Source, tally
from model.output import atomic, write_text

WIDTH, COLOURS = 1100, 128  # of a figure; enough for line art, at a quarter of the bytes
VERDICTS = {"holds": "yes", "fails": "**no**", "fitted": "fitted"}
INTRODUCTION = """# Results

{tallies}

`gestalt experiment NAME` repeats each group of rows, and its [report](experiments.md) adds the methods, the
exact criteria and all figures. A fitted row is no test. A raised number marks a [post hoc](#post-hoc) choice.
The thesis's rows use [our settings](gestalt-model.md#departures-from-the-thesis) unless they say otherwise.
"""
NOTES = "## Post hoc\n\nThese were chosen after test results had been seen:\n"

Claims = Mapping[str, Sequence[Claim]]  # by experiment


def write_manual(report: Path, docs: Path) -> None:
    claims: dict[str, list[Claim]] = {}
    for row in json.loads((report / RESULTS).read_bytes()):
        claims.setdefault(row.pop("experiment"), []).append(Claim(**row))
    contents = json.loads((report / CONTENTS).read_bytes())
    if contents["quick"]:
        raise GestaltError(f"{report} holds a quick run; the manual quotes only full ones")
    if missing := {one.name for one in catalogue()} - set(claims):
        raise GestaltError(f"{report} has no results of {', '.join(sorted(missing))}")
    figures = [figure for figure in contents["figures"] if figure["main"]]
    for figure in figures:
        with Image.open(report / figure["experiment"] / f"{figure['name']}.png") as image:
            image.thumbnail((WIDTH, 2 * WIDTH), Image.Resampling.LANCZOS)
            with atomic(docs / _link(figure)) as draft:
                image.convert("RGB").quantize(COLOURS, Image.Quantize.MAXCOVERAGE).save(draft, optimize=True)
    write_text(docs / "results.md", "\n".join(_page(claims, figures)) + "\n")


def _page(claims: Claims, figures: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    rows = [claim for found in claims.values() for claim in found]
    yield INTRODUCTION.format(tallies="\n".join(f"- {name}: {count}." for name, count in tally(rows).items()))
    notes: list[str] = []
    for source, title in SOURCES.items():
        if any(claim.source == source for claim in rows):
            yield f"## {title}\n"
            yield from _tables(claims, source, notes)
    yield "## Figures\n"
    for figure in figures:
        yield f"![{figure['name']}]({_link(figure)})\n\n{figure['caption']}\n"
    if notes:
        yield NOTES
        yield from (f"{number}. {note[0].upper()}{note[1:]}." for number, note in enumerate(notes, 1))


def _tables(claims: Claims, source: Source, notes: list[str]) -> Iterator[str]:
    """One for each section. Adds to `notes` the choices that its rows name."""
    own = {name: [claim for claim in found if claim.source == source] for name, found in claims.items()}
    tested = [experiment for experiment in catalogue() if own[experiment.name]]
    for section, experiments in groupby(tested, lambda experiment: experiment.section):
        yield f"| {section} | Measured | Holds |\n|---|---|---|"
        for experiment in experiments:
            yield f"| `{experiment.name}` |"
            before = ""
            for claim in own[experiment.name]:
                stem, _, case = claim.claim.rstrip(".").rpartition(": ")
                text = f"The same: {case}" if stem and stem == before else claim.claim.rstrip(".")
                before = stem
                verdict = VERDICTS[claim.verdict] + _marks(claim, notes)
                cells = (text, claim.measured, verdict)
                yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
        yield ""


def _marks(claim: Claim, notes: list[str]) -> str:
    """The numbers of its post hoc choices, which semicolons part."""
    if not claim.post_hoc:
        return ""
    choices = claim.post_hoc.split("; ")
    notes += [choice for choice in choices if choice not in notes]
    return f"<sup>{','.join(str(notes.index(choice) + 1) for choice in choices)}</sup>"


def _link(figure: Mapping[str, Any]) -> str:
    return f"figures/{figure['name']}.png"


if __name__ == "__main__":
    try:
        write_manual(Path(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else "docs"))
    except (GestaltError, OSError) as error:
        sys.exit(str(error))
