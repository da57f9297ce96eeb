"""Finds the experiments, without importing them.

An experiment is a module of one of the sections that defines `run(context: Context) -> Result`. It is
named like its file, with hyphens. The first line of its docstring is its title, by which a section
is sorted, and the rest is its method, as the report prints it.
"""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from model.errors import GestaltError

SECTIONS = ("thesis", "observers", "patterns", "field")


@dataclass(frozen=True)
class Experiment:
    name: str
    section: str  # the docstring of its package
    title: str
    method: str  # paragraphs, parted by empty lines
    module: str


def catalogue() -> list[Experiment]:
    """Every experiment, in the order of the report."""
    return [
        experiment
        for section in SECTIONS
        for experiment in sorted(_section(Path(__file__).parent / section), key=lambda found: found.title)
    ]


def choose(names: Sequence[str]) -> list[Experiment]:
    """The named experiments; all of them if there are no names."""
    experiments = catalogue()
    if unknown := set(names) - {experiment.name for experiment in experiments}:
        raise GestaltError(f"no experiment is called {min(unknown)}; `gestalt experiment --list` names them")
    return [experiment for experiment in experiments if experiment.name in names or not names]


def _section(folder: Path) -> list[Experiment]:
    modules = {path.stem: ast.parse(path.read_bytes()) for path in folder.glob("*.py")}
    section = ast.get_docstring(modules["__init__"]) or ""
    experiments = []
    for stem, tree in modules.items():
        if any(isinstance(node, ast.FunctionDef) and node.name == "run" for node in tree.body):
            title, _, method = (ast.get_docstring(tree) or stem).partition("\n\n")
            module = f"{__package__}.{folder.name}.{stem}"
            experiments.append(Experiment(stem.replace("_", "-"), section, title.rstrip("."), method, module))
    return experiments
