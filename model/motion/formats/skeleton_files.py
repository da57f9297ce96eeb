"""Which ASF file belongs to an AMC file."""

import re
from pathlib import Path

from model.motion.questions import Question

# As in HDM_bd_walk, 35_07, subject12_run, S01 and cmu_35_07.
_SUBJECT = re.compile(r"^hdm_([a-z]{2})(?![a-z])|^(?:subject|subj|sub|actor|s|p)?[ _-]?(\d+)|(\d+)_\d")


def find_skeleton(amc: Path) -> Path:
    """The ASF whose name the AMC's begins with; else the only one in the folder, if it may be its own."""
    skeletons = _skeletons_beside(amc)
    if namesake := named_skeleton(amc):
        return namesake
    if len(skeletons) == 1 and not _is_anothers(amc, skeletons[0]):
        return skeletons[0]
    if len(skeletons) == 1:
        doubt = f"the only ASF file in its folder, {skeletons[0].name}, is another subject's by its name"
    elif skeletons:
        doubt = f"none of the {len(skeletons)} ASF files in its folder has its name"
    else:
        doubt = "there is no ASF file in its folder"
    raise Question(amc, doubt, "name its skeleton with --skeleton", {"skeleton": ""})


def named_skeleton(amc: Path) -> Path | None:
    """The ASF in its folder with the longest name that its own begins with."""
    skeletons = {path.stem.lower(): path for path in reversed(_skeletons_beside(amc))}
    stem = amc.stem.lower()
    beginnings = (stem[:end] for end in range(len(stem), 0, -1) if not stem[end : end + 1].isalnum())
    return next((skeletons[name] for name in beginnings if name in skeletons), None)


def are_different_subjects(amc: Path, asf: Path) -> bool:
    subjects = [_subject(path) for path in (amc, asf)]
    return None not in subjects and subjects[0] != subjects[1]


def _is_anothers(amc: Path, asf: Path) -> bool:
    """By their subjects' numbers, or as ann_walk.amc lies beside bob.asf and bob_walk.amc."""
    if are_different_subjects(amc, asf):
        return True
    names = (path.name.lower() for path in amc.parent.iterdir())
    own = re.compile(rf"{re.escape(asf.stem.lower())}[ _-].+\.amc")
    return any(map(own.fullmatch, names))


def _subject(path: Path) -> str | None:
    match = _SUBJECT.search(path.stem.lower())
    return match[match.lastindex or 0].lstrip("0") if match else None


def _skeletons_beside(amc: Path) -> list[Path]:
    skeletons = sorted(path for path in amc.parent.iterdir() if path.suffix.lower() == ".asf")
    return [path for path in skeletons if not path.name.startswith("._")]  # macOS leaves these beside
