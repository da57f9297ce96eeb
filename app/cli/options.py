"""Options that several commands share. Those for settings are made from the declarations."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import wraps
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import typer

from app.cli.console import complain
from model.errors import FileError
from model.settings.base import Declaration, Settings
from model.settings.behaviour import UnknownAction, check_action
from model.settings.files import SUFFIX, load_settings
from model.settings.run import RunSettings
from model.settings.source import ClipSettings

Command = Callable[..., None]
Changes = dict[str, Any]  # dotted path -> value, for Settings.changed

IMAGINE = "observer.behaviour.imagine"
READING = tuple(name for name in ClipSettings.model_fields if name not in ("file", "action", "joints"))

Force = Annotated[bool, typer.Option("--force", help="Replace outputs that exist.")]
Jobs = Annotated[int, typer.Option(min=0, help="Processes to use. 0 is one for each core, up to 8.")]
Sources = Annotated[
    list[str] | None,
    typer.Argument(help="Recordings or built-in motions, to play one after another; or a settings file."),
]
SettingsFile = Annotated[
    Path | None, typer.Option("--settings", help="A settings file to start from. Other options override it.")
]
Data = Annotated[
    Path | None,
    typer.Option(
        envvar="GESTALT_DATA",
        help="The folder of recordings. Put HDM05_cut_amc.zip there; CMU's trials are downloaded into it.",
    ),
]


def check_outputs(
    outputs: Iterable[Path],
    force: bool,
    inputs: Iterable[Path | str | None] = (),
    clips: Iterable[ClipSettings] = (),
) -> None:
    """Refuses, before any work is done, to replace an input, a clip's file, or any other file unasked."""
    from model.output import check_targets

    def all_inputs() -> Iterator[Path | str]:
        from model.motion.inputs import clip_inputs  # slow, and needed only if an output exists

        yield from (Path(name).expanduser() for name in inputs if name)
        yield from clip_inputs(clips)

    check_targets(outputs, force, all_inputs())


def run_settings(
    files: Sequence[str],
    settings: Path | None,
    changes: Changes,
    reading: Changes,
    base: RunSettings | None = None,
) -> RunSettings:
    """A settings file, or else `base` or the defaults, then the recordings, then the options."""
    recordings = [file for file in files if not is_settings(file)]
    named = [Path(file) for file in files if is_settings(file)]
    if settings:
        named.append(settings)
    named = list(dict.fromkeys(named))
    if len(named) > 1:
        raise FileError(named[0], f"a run takes one settings file, and {named[1]} is named too")
    base = load_settings(named[0]) if named else base or RunSettings()
    clips = [ClipSettings(file=file) for file in recordings] or base.clips
    clips = [clip.changed(reading) for clip in clips]
    if changes.get("observer.bodies", 1) > 1 and "search" not in base.observer.kinds:
        changes = {"observer.kind": "search", **changes}  # no other sees several
    wanted = base.changed({**changes, "clips": clips})
    try:
        _check_imagined(wanted)
    except UnknownAction as error:
        if IMAGINE in changes:
            raise
        complain(f"{named[0]}: {error}")  # the window could save such a file, and it must still open
    return wanted


def _check_imagined(settings: RunSettings) -> None:
    if action := settings.observer.behaviour.imagine:
        from model.gestalt.files import load_model

        check_action(action, load_model(settings.model).actions)


def is_settings(file: str) -> bool:
    return file.lower().endswith(SUFFIX)


def option_name(path: str) -> str:
    """stimulus.rotation_y is --rotation-y, observer.kind is --observer, and camera.zoom is --camera-zoom."""
    short = re.sub(r"^(stimulus|observer(\.behaviour)?)\.", "", path.removesuffix(".kind"))
    return "--" + re.sub(r"[._]", "-", short)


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
            values[parameter] = {path: value for path, value in given.items() if value is not None}
            command(**values)

        parameters = dict(inspect.signature(command).parameters)
        del parameters[parameter]
        for name, declaration in declared.items():
            option = _option(declaration, panel)
            parameters[name] = Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=option)
        with_changes.__signature__ = inspect.Signature(list(parameters.values()))  # type: ignore[attr-defined]
        with_changes.__annotations__ = {name: each.annotation for name, each in parameters.items()}
        return with_changes

    return decorate


def run_options(*groups: str) -> Callable[[Command], Command]:
    """Fills the parameters `changes`, for model, seed and these groups, and `reading`, for the recordings."""
    run = setting_options("changes", RunSettings, ("model", "seed", *groups), "Run")
    reading = setting_options("reading", ClipSettings, READING, "Recording")
    return lambda command: run(reading(command))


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
    option = typer.Option(
        name,
        help=f"{declaration.meaning} {_range_and_default(declaration)}",
        metavar="<choice>" if declaration.choices else None,
        show_default=False,
        rich_help_panel=groups[-1].capitalize() if groups else panel,
    )
    return Annotated[_option_type(declaration) | None, option]


def _range_and_default(declaration: Declaration) -> str:
    default = declaration.default
    if default in ("", ()):
        return ""
    if isinstance(default, bool):
        return f"(Default {'on' if default else 'off'}.)"
    values = ", ".join(declaration.choices) or value_range(declaration)
    return f"({values}; default {default}.)" if values else f"(Default {default}.)"


def value_range(declaration: Declaration) -> str:
    limits = [f"{limit:.10g}" for limit in (declaration.low, declaration.high) if limit is not None]
    span = f"from {limits[0]}" if len(limits) == 1 else " to ".join(limits)
    return f"{span} {declaration.unit}".replace(" °", "°").strip()
