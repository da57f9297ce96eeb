"""The `gestalt` command: registers the others, and turns their errors into one line."""

import os
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from app.cli.console import complain, use_utf8
from app.signals import on_stop_signal
from model.errors import GestaltError

COMMANDS = (
    "view",
    "perceive",
    "render",
    "stimulus",
    "convert",
    "label",
    "train",
    "task",
    "experiment",
    "sweep",
)


class _ViewByDefault(TyperGroup):
    """Reads `gestalt [FILE]` as `gestalt view [FILE]`. A mistyped command stays one, and gets a hint."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        first = args[0] if args else ""
        known = first in (*COMMANDS, "--version", *ctx.help_option_names)
        mistyped = get_close_matches(first, COMMANDS, cutoff=0.75) and not Path(first).suffix
        if not (known or mistyped):
            args = ["view", *args]
        return super().parse_args(ctx, args)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"Gestalt Viewer {version('gestalt-viewer')}")
        raise typer.Exit


def _gestalt(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_print_version)
    ] = False,
) -> None:
    """Watch a brain-like model make sense of a few moving dots.

    With no command, or with just a FILE, opens the window.
    """


def build() -> typer.Typer:
    gestalt = typer.Typer(
        cls=_ViewByDefault,
        callback=_gestalt,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in COMMANDS:
        module = import_module(f"app.cli.{name}")
        gestalt.command()(getattr(module, name))
    return gestalt


def use_one_thread() -> None:
    """The matrices are small, so more threads only wait for each other. Call before importing numpy."""
    for variable in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")


def main(args: Sequence[str] | None = None) -> int:
    """Runs one command, and returns its exit status."""
    use_one_thread()
    use_utf8()
    try:
        with on_stop_signal(_stop):
            return build()(args, prog_name="gestalt", standalone_mode=False) or 0
    except _Stopped as stopped:
        return stopped.args[0]
    except typer.TyperException as error:
        complain(error.format_message())
        return error.exit_code
    except (GestaltError, OSError) as error:
        complain(error)
        return 1


class _Stopped(BaseException):
    """Carries the exit status past every handler of errors, and through every `finally`."""


def _stop(status: int) -> None:
    raise _Stopped(status)
