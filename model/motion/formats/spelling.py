"""Units, times and rates, as people spell them."""

import re
from collections.abc import Iterable

METRE = r"m[eè]t(?:er|re|ro)s?"
_LENGTHS_CM = {
    rf"[uµμ]m|microns?|mi[ck]ro{METRE}": 1e-4,
    rf"mm|mill?[ií]{METRE}": 0.1,
    rf"cm|[cz]ent[ií]{METRE}": 1.0,
    rf"dm|de[cz]i{METRE}": 10.0,
    rf"m|{METRE}": 100.0,
    r"in|inch(es)?": 2.54,
    r"ft|foot|feet": 30.48,
}
_SECOND = r"(s|secs?|seconds?|sek|sekunden?)"
_SECONDS = {
    rf"n ?{_SECOND}|nanos?( ?{_SECOND})?": 1e-9,
    rf"[uµμ] ?{_SECOND}|micros?( ?{_SECOND})?": 1e-6,
    rf"m ?{_SECOND}|millis?( ?{_SECOND})?": 1e-3,
    r"mins?|minutes?": 60.0,
    _SECOND: 1.0,
    r"h|hours?": 3600.0,
}
_TIME = (
    r"(?:time ?)?stamps?|(?:date ?|unix|real|run|sim|sys)?times?|elapsed|clock"
    r"|zeit(?:stempel|punkt)?|temps|tiempo|tempo|tijd|tid|czas|aika|время|時間|时间|시간"
)
_NO_CLOCK = r"\b(delta|diff|duration|reaction|response|exposure|inference|processing|code)\b"
_NUMBER = r"\d+(?:\.\d+|,(?!\d{3}\b)\d+)?"
_RATE = r"(?:frame|sampl(?:e|ing))[ _]?(?:rate|frequency)|frames per second|frequency|rate|fps"


def words(name: str) -> str:
    """Lower case between single spaces: "ElapsedTime_[ms]" is "elapsed time ms"."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", parted.lower()))


def length_cm(unit: str) -> float | None:
    """Of "mm", "Meters" or "2.54 cm". None for anything else."""
    factor, _, word = unit.strip("()[] ").lower().rpartition(" ")
    if not re.fullmatch(rf"({_NUMBER}(e-?\d\d?)?)?", factor):
        return None
    size = next((size for name, size in _LENGTHS_CM.items() if re.fullmatch(name, word)), 0)
    return size * float(factor.replace(",", ".") or 1) or None


def is_arbitrary(unit: str) -> bool:
    """Whether it is a unit that has no size in the world."""
    return bool(re.fullmatch(r"px|pix(els?)?|a ?u|arb.*|norm.*|rel.*|\d*", words(unit)))


def is_time(name: str) -> bool:
    spoken = words(name)
    named = re.search(rf"\b({_TIME})(ms|us|ns|s|sec)?\b", spoken) and not re.search(_NO_CLOCK, spoken)
    units = "|".join(_SECONDS)
    brief = re.fullmatch(rf"ts?( in)?( ({units}))?|{units}", spoken) and spoken not in ("s", "min", "h")
    return bool(named or brief) and not is_frame_number(name)


def time_seconds(name: str) -> float | None:
    """The unit in the name of a column of times. None for a multiple, such as "1/100 s"."""
    if re.search(rf"\b\d*0 ?({'|'.join(_SECONDS)})\b", words(name)):
        return None
    spoken = re.sub(_TIME, " ", words(name).replace("times", "time ").replace("time tamp", "time"))
    return next((size for unit, size in _SECONDS.items() if re.search(rf"\b({unit})\b", spoken)), None)


def is_frame_number(name: str) -> bool:
    counting = r"( ?(id|idx|index|no|nr|num|number|count))?"
    return bool(re.fullmatch(rf"(time |video )?(frames?|field|fnum){counting}", words(name)))


def is_rate(name: str) -> bool:
    return bool(re.fullmatch(rf"(?!rate|frequency)({_RATE})( hz)?", words(name)))


def stated_rate(titles: Iterable[str]) -> float | None:
    """From lines such as "# fps: 30", "Frame rate (Hz),100" or "120 Hz", but not "filtered at 6 Hz"."""
    number = _stated(titles, rf"(?:{_RATE})\W+(?:hz\W+)?({_NUMBER})(?! ?k)|({_NUMBER})\W*(?:hz|fps)\W*$")
    return float(number.replace(",", ".") or 0) or None


def stated_length_cm(titles: Iterable[str]) -> float | None:
    """From a line such as "Units: mm"."""
    return length_cm(_stated(titles, r"(?:length[ _])?units?\W+(?:in )?([a-z]+)"))


def _stated(titles: Iterable[str], pattern: str) -> str:
    """The value in a phrase that begins a line or a cell."""
    for title in titles:
        if match := re.search(rf"(?:^|[,;\t|])[\s#%/\"]*(?:{pattern})", title[:1000].lower()):
            return match[match.lastindex or 0]
    return ""
