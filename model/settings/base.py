"""The one way to declare a setting. Controls, options, files and the reference page read it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from model.errors import GestaltError


def setting(
    default: Any,
    meaning: str,
    low: float | None = None,
    high: float | None = None,
    *,
    unit: str = "",
    label: str | None = None,
    log: bool = False,
) -> Any:
    """Declares a field of a Settings class. `log` asks for a logarithmic slider."""
    hints: dict[str, Any] = {"unit": unit, "log": log, "low": low, "high": high}
    return Field(default, title=label, description=meaning, ge=low, le=high, json_schema_extra=hints)


@dataclass(frozen=True)
class Declaration:
    path: str  # dotted, as in stimulus.rotation_x
    kind: Any  # the annotation
    default: Any
    label: str
    meaning: str
    unit: str = ""
    log: bool = False
    low: float | None = None
    high: float | None = None

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.kind) if get_origin(self.kind) is Literal else ()


class Settings(BaseModel):
    """An immutable group of settings, which may hold further groups."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def declarations(cls, prefix: str = "") -> Iterator[Declaration]:
        for name, field in cls.model_fields.items():
            if isinstance(field.annotation, type) and issubclass(field.annotation, Settings):
                for inner in field.annotation.declarations():  # a group may have defaults of its own here
                    yield replace(
                        inner, path=f"{prefix}{name}.{inner.path}", default=field.default.value(inner.path)
                    )
            else:
                label = field.title or name.replace("_", " ").capitalize()
                hints: Any = field.json_schema_extra or {}
                meaning = field.description or ""
                yield Declaration(prefix + name, field.annotation, field.default, label, meaning, **hints)

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Validates nested values, and names the first one at fault."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = "no such setting" if fault["type"] == "extra_forbidden" else fault["msg"]
            raise GestaltError(f"{'.'.join(map(str, fault['loc'])) or 'settings'}: {cause}") from None

    def value(self, path: str) -> Any:
        value: Any = self
        for name in path.split("."):
            value = getattr(value, name)
        return value

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A validated copy with other values at the given dotted paths."""
        values = self.model_dump()
        for path, value in changes.items():
            *groups, name = path.split(".")
            group = values
            for key in groups:
                group = group.get(key)  # type: ignore[assignment]
                if not isinstance(group, dict):
                    raise GestaltError(f"{path}: no such setting")
            group[name] = value
        return self.parse(values)
