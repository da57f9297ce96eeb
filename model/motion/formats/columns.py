"""What the columns of a table hold, by their names."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from model.motion.formats.capture import marker_names
from model.motion.formats.spelling import METRE, length_cm, words
from model.output import unescape

_CONFIDENCE = r"(?i:likelihood|confidence|conf|score|visibility|vis|probability|prob)"
_PART = rf"(?P<part>[xyzXYZc]|{_CONFIDENCE})"  # OpenPose has x, y and c
_SUFFIX = rf"(?P<suffix>m|(?i:mm|cm|px|pixels?|inch(?:es)?|(?:milli|centi)?{METRE}))"
_UNIT = rf"(?:\s*[(\[](?P<unit>[^()\[\]]+)[)\]]|[_ /](?:in[_ ])?{_SUFFIX})?"
_UNIT_IN_NAME = re.compile(r"(?P<name>.+?)(?:\s*[(\[](?P<unit>[^()\[\]]+)[)\]]|_(?P<suffix>mm|cm))")
# Of these tiers, only the first that finds a point counts: beside head_x, a column maxX is something else.
_TIERS = [
    [re.compile(pattern + _UNIT) for pattern in tier]
    for tier in (
        [
            rf"(?P<name>.+)[_.:/ -]{_PART}",  # head_x
            rf"(?P<name>.+?)\s*[(\[]{_PART}[)\]]",  # head[x]
        ],
        [
            rf"{_PART}(?P<name>)",  # x
            rf"{_PART}_?(?P<name>\d+)",  # x1
            rf"{_PART}[_.: -](?P<name>.+?)",  # x_head
            r"(?P<part>[xyz])(?P<name>[A-Z].*?)",  # xHead
            r"(?P<name>.+)(?P<part>[XYZ]|Confidence|Score|Visibility)",  # HeadX
            rf"(?P<name>.+)_{_PART}(?P<number>_\d+)",  # pose_x_1
        ],
        [r"(?P<name>.{2,})(?P<part>[xyz])"],  # LKNEx
    )
]
_PLAIN_X = re.compile(r"(.+[_.: ][xX]|[xX]_?\d*|.*[a-z\d]X)" + _UNIT)  # head_x, x1 and HeadX
_BARE = _TIERS[1][0]
_DERIVED = re.compile(
    r"\b(rot(ation)?|quat(ernion)?|orientation|euler|angles?|angular|vel(ocity)?|speed|acc(el|eleration)?"
    r"|gyro|force|moment|error|std|v|q)\b"
)
_POSITION = re.compile(r"\b(pos|position|translation|location|linear)\b")
_IDENTITY = re.compile(
    r"(marker|joint|key ?point|body ?part|landmark|point|node|dot|part|person|individual|subject|agent|actor"
    r"|track|body|object|animal|instance|skeleton|particle|hand|side|bone|segment|sensor)s?"
    r"( ?(id|idx|index|name|no|number|type))?|id|name|label"
)
_TRIAL = re.compile(r"\b(trial|take|rep|run|session|block|cond|record|seq|clip|video|file|cycle|stride)")


@dataclass
class PointColumns:
    name: str
    axes: dict[str, int] = field(default_factory=dict)  # x, y and z -> column
    confidence: int | None = None
    units: set[str] = field(default_factory=set)
    repeated: str = ""  # a column name that comes twice

    @property
    def is_whole(self) -> bool:
        return "x" in self.axes and "y" in self.axes


def find_points(header: Sequence[str]) -> list[PointColumns]:
    """The points in the order of their columns. Rotations, velocities and the like are none."""
    cells = {column: unescape(cell.strip()) for column, cell in enumerate(header)}
    tiers = []
    for patterns in _TIERS:
        tiers.append(_group(cells, patterns))
        taken = {column for point in tiers[-1] if point.is_whole for column in point.axes.values()}
        cells = {column: cell for column, cell in cells.items() if column not in taken}
    stems = {_stem(point) for tier in tiers for point in tier if point.is_whole and not _is_derived(point)}
    measured = any(length_cm(unit) for tier in tiers for point in tier for unit in point.units)

    def is_position(point: PointColumns) -> bool:
        other_unit = measured and point.units and not any(map(length_cm, point.units))
        return not (other_unit or (_is_derived(point) and _stem(point) in stems))

    for tier in tiers:
        points = list(filter(is_position, tier))
        if any(point.is_whole for point in points):
            # A lone x_offset is some other column, but a lone head_x has lost its y.
            return [point for point in points if point.is_whole or tier is tiers[0] or len(point.axes) > 1]
    return []


def is_plainly_named(header: Sequence[str]) -> bool:
    columns = [point.axes["x"] for point in find_points(header) if point.is_whole]
    return all(_PLAIN_X.fullmatch(header[column].strip()) for column in columns)


def is_identity(name: str) -> bool:
    """Whether such a column may say which point or person a row is of."""
    return bool(_IDENTITY.fullmatch(words(name)))


def is_trial(name: str) -> bool:
    """Whether such a column tells recordings apart that were made one after another."""
    return bool(_TRIAL.search(words(name)))


def are_bare_axes(cells: Sequence[str]) -> bool:
    """Whether it is a row like X, Y, Z, X, Y, Z, whose points are named in another row."""
    return sum(cell.strip()[:1] in ("x", "X") and bool(_BARE.fullmatch(cell.strip())) for cell in cells) > 1


def joined_header(names: Sequence[str], axes: Sequence[str]) -> list[str]:
    """One header from two rows. A name may stand over each of its columns, or over the first alone."""
    header = []
    owners: dict[int, tuple[str, int]] = {}  # column -> the name, and how many namesakes came before
    seen = Counter[tuple[str, str]]()
    name = ""
    for column, cell in enumerate(map(str.strip, axes)):
        above = names[column].strip() if column < len(names) else ""
        if match := _BARE.fullmatch(cell):
            part = match["part"].lower()
            name = above or ("" if part == "x" else name)
            owners[column] = name, seen[name, part]
            seen[name, part] += 1
        header.append(cell or ("" if owners else above))
    points = list(dict.fromkeys(owners.values()))
    labels = dict(zip(points, marker_names([name for name, _ in points]), strict=True))
    for column, owner in owners.items():
        header[column] = f"{labels[owner]}_{header[column]}"
    return header


def with_units(header: Sequence[str], units: Sequence[str]) -> list[str]:
    """The header, with a row of units worked in."""
    below = [unit.strip("()[]- ") for unit in units] + [""] * len(header)
    return [f"{cell} ({unit})" if cell and unit else cell for cell, unit in zip(header, below, strict=False)]


def _group(cells: dict[int, str], patterns: list[re.Pattern[str]]) -> list[PointColumns]:
    points: dict[str, PointColumns] = {}
    for column, cell in cells.items():
        if not (match := next(filter(None, (pattern.fullmatch(cell) for pattern in patterns)), None)):
            continue
        name = match["name"] + match.groupdict().get("number", "")
        point = points.setdefault(name, PointColumns(name))
        part = match["part"].lower()
        if part not in ("x", "y", "z"):
            if part != "c" or "z" not in point.axes:  # after z it is more likely an angle
                point.confidence = column
        elif point.axes.setdefault(part, column) != column:
            point.repeated = point.repeated or cell
        elif unit := match["unit"] or match["suffix"]:
            point.units.add(unit.lower())
    return _with_units_from_names([point for point in points.values() if point.axes])


def _with_units_from_names(points: list[PointColumns]) -> list[PointColumns]:
    """As in head_mm_x and "head (mm) x", if every name ends so."""
    matches = [match for point in points if (match := _UNIT_IN_NAME.fullmatch(point.name))]
    units = {match["unit"] or match["suffix"] for match in matches}
    if len(matches) < len(points) or len(units) != 1 or not length_cm(*units):
        return points
    named = zip(points, matches, strict=True)
    return [replace(point, name=match["name"], units=point.units | units) for point, match in named]


def _is_derived(point: PointColumns) -> bool:
    return bool(_DERIVED.search(words(point.name)))


def _stem(point: PointColumns) -> tuple[str, ...]:
    """What head, head_pos and head_rot have in common."""
    return tuple(_POSITION.sub("", _DERIVED.sub("", words(point.name))).split())
