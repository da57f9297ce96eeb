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
from model.output import atomic, write_text

WIDTH, COLOURS = 1100, 128  # of a figure; enough for line art, at a quarter of the bytes
INTRODUCTION = """# Results

Each claim of the three papers, and each target of our own, beside what we measure: {held} of {count} hold.
Values with ±, bands and error bars are means with one standard deviation. A difference is reliable if it
exceeds two standard errors, over the same networks or trials. The [full report](experiments.md) gives each
method, all figures and their data. These two commands make it, and then this page:

```sh
gestalt experiment --data DATA --out report
python -m model.experiments.manual report
```
"""

Rows = Sequence[Mapping[str, Any]]


def write_manual(report: Path, docs: Path) -> None:
    claims = json.loads((report / RESULTS).read_bytes())
    contents = json.loads((report / CONTENTS).read_bytes())
    if contents["quick"]:
        raise GestaltError(f"{report} holds a quick run; the manual quotes only full ones")
    if missing := {one.name for one in catalogue()} - {claim["experiment"] for claim in claims}:
        raise GestaltError(f"{report} has no results of {', '.join(sorted(missing))}")
    figures = [figure for figure in contents["figures"] if figure["main"]]
    for figure in figures:
        with Image.open(report / figure["experiment"] / f"{figure['name']}.png") as image:
            image.thumbnail((WIDTH, 2 * WIDTH), Image.Resampling.LANCZOS)
            with atomic(docs / _link(figure)) as draft:
                image.convert("RGB").quantize(COLOURS, Image.Quantize.MAXCOVERAGE).save(draft, optimize=True)
    write_text(docs / "results.md", "\n".join(_page(claims, figures)))


def _page(claims: Rows, figures: Rows) -> Iterator[str]:
    yield INTRODUCTION.format(held=sum(claim["holds"] for claim in claims), count=len(claims))
    for section, experiments in groupby(catalogue(), lambda experiment: experiment.section):
        yield f"## {section}\n"
        for experiment in experiments:
            yield f"### {experiment.title}\n\n`gestalt experiment {experiment.name}`\n"
            yield "| Claim | Expected | Measured | Holds |\n|---|---|---|---|"
            for claim in (claim for claim in claims if claim["experiment"] == experiment.name):
                cells = [claim[key].replace("|", r"\|") for key in ("claim", "expected", "measured")]
                yield f"| {' | '.join(cells)} | {'yes' if claim['holds'] else '**no**'} |"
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
