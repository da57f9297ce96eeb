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
from model.experiments.results import Claim, tally
from model.output import atomic, write_text

WIDTH, COLOURS = 1100, 128  # of a figure; enough for line art, at a quarter of the bytes
INTRODUCTION = """# Results

{tallies}

Values with ±, bands and error bars are means with one standard deviation. A difference is reliable if it
exceeds two standard errors, over the same networks or trials. The [full report](experiments.md) gives each
method, all figures and their data. These two commands make it, and then this page:

```sh
gestalt experiment --data DATA --out report
python -m model.experiments.manual report
```
"""

VERDICTS = {"holds": "yes", "fails": "**no**", "fitted": "fitted"}

Rows = Sequence[Mapping[str, Any]]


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
    write_text(docs / "results.md", "\n".join(_page(claims, figures)))


def _page(claims: Mapping[str, Sequence[Claim]], figures: Rows) -> Iterator[str]:
    tallies = tally(claim for found in claims.values() for claim in found)
    yield INTRODUCTION.format(tallies="\n".join(f"- {source}: {count}." for source, count in tallies.items()))
    for section, experiments in groupby(catalogue(), lambda experiment: experiment.section):
        yield f"## {section}\n"
        for experiment in experiments:
            yield f"### {experiment.title}\n\n`gestalt experiment {experiment.name}`\n"
            yield "| Source | Claim | Expected | Measured | Holds |\n|---|---|---|---|---|"
            for claim in claims[experiment.name]:
                late = f" Post hoc: {claim.post_hoc}." if claim.post_hoc else ""
                cells = (
                    claim.source,
                    claim.claim + late,
                    claim.expected,
                    claim.measured,
                    VERDICTS[claim.verdict],
                )
                yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
            yield ""
            for figure in (figure for figure in figures if figure["experiment"] == experiment.name):
                yield f"![{experiment.title}]({_link(figure)})\n\n{figure['caption']}\n"


def _link(figure: Mapping[str, Any]) -> str:
    return f"figures/{figure['name']}.png"


if __name__ == "__main__":
    try:
        write_manual(Path(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else "docs"))
    except (GestaltError, OSError) as error:
        sys.exit(str(error))
