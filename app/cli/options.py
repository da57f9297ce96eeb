"""Options that several commands share. Those for settings are made from the declarations."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import typer

from model.errors import FileError
from model.settings.base import Declaration, Settings

Command = Callable[..., None]
Changes = dict[str, Any]  # dotted path -> value, for Settings.changed

Force = Annotated[bool, typer.Option("--force", help="Replace outputs that exist.")]
Data = Annotated[
    Path | None,
    typer.Option(envvar="GESTALT_DATA", help="The folder of recordings, with cmu/ and hdm05/ in it."),
]


def check_outputs(outputs: Iterable[Path], force: bool, inputs: Iterable[Path | str] = ()) -> None:
    """Refuses, before any work is done, to replace an input, or any other file unasked."""
    read = {_identity(Path(path)) for path in inputs if Path(path).is_file()}
    for path in filter(Path.exists, outputs):
        if path.is_dir():
            raise FileError(path, "is a folder; name a file")
        if _identity(path) in read:
            raise FileError(path, "is an input, and is never replaced; choose another output")
        if not force:
            raise FileError(path, "exists already; --force replaces it")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def option_name(path: str) -> str:
    """stimulus.rotation_y is --rotation-y, observer.kind is --observer, and camera.zoom is --camera-zoom."""
    short = path.removesuffix(".kind").removeprefix("stimulus.").removeprefix("observer.")
    return "--" + short.removeprefix("behaviour.").replace(".", "-").replace("_", "-")


def setting_options(
    parameter: str, group: type[Settings], only: Sequence[str] = ("",), panel: str = "Settings"
) -> Callable[[Command], Command]:
    """Replaces a command's `parameter` by one option for each setting whose path starts with one of `only`.

    The command receives there the Changes that the user asked for, and no others.
    """
    declared = {
        f"{parameter}_{declaration.path.replace('.', '_')}": declaration
        for declaration in group.declarations()
        if declaration.path.startswith(tuple(only)) and _option_type(declaration)
    }

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_changes(**values: Any) -> None:
            given = {declaration.path: values.pop(name) for name, declaration in declared.items()}
            command(**values, **{parameter: {path: v for path, v in given.items() if v is not None}})

        kept = [p for p in inspect.signature(command).parameters.values() if p.name != parameter]
        parameters = kept + [
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_option(d, panel)
            )
            for name, d in declared.items()
        ]
        with_changes.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_changes.__annotations__ = {p.name: p.annotation for p in parameters}
        return with_changes

    return decorate


def _option_type(declaration: Declaration) -> Any:
    """None for nested values, which only a settings file can hold."""
    kind = declaration.kind
    if get_origin(kind) is tuple and get_args(kind) in [(item, ...) for item in (str, int, float)]:
        return list[get_args(kind)[0]]  # type: ignore[misc]
    return kind if declaration.choices or kind in (bool, int, float, str) else None


def _option(declaration: Declaration, panel: str) -> Any:
    name = option_name(declaration.path)
    if declaration.kind is bool:
        name = f"{name}/--no-{name[2:]}"
    *groups, _ = declaration.path.split(".")
    default = f"{declaration.default} {declaration.unit}".strip()
    option = typer.Option(
        name,
        help=declaration.meaning,
        min=declaration.low,
        max=declaration.high,
        show_default=declaration.default not in ("", ()) and default,
        rich_help_panel=groups[-1].capitalize() if groups else panel,
    )
    return Annotated[_option_type(declaration) | None, option]
