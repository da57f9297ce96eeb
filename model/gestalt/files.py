"""Model files: safetensors, with a JSON description in the header. Opening one runs no code."""

import json
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from pydantic import BaseModel
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from model.assets import ASSETS
from model.errors import FileError, GestaltError
from model.gestalt.behaviour.network import Behaviour
from model.gestalt.body.density import BodyModel
from model.gestalt.codes import Codes
from model.gestalt.model import GestaltModel, blank_vaes
from model.gestalt.points import MOST_POINTS
from model.gestalt.proposer.network import Proposer
from model.motion.joints import JOINTS
from model.output import write_bytes
from model.settings.files import MODEL_SUFFIX
from model.settings.training import TrainingSettings

FORMAT = 2  # 1 lacks only the optional parts that came later, and is read as it is
SUFFIX = MODEL_SUFFIX
FOLDER = ASSETS / "models"
MOST_BYTES = 500_000_000
# Release 1.0.0 wrote no header checksum. For its built-in models: that of the tensors -> that of the header.
RELEASED_HEADERS = {
    0xD48D7F86: 0x0585C884,  # actions
    0xAE622617: 0x8C6693B3,  # chase
    0xEC8C67A7: 0x176D4C31,  # digits
    0xF341A501: 0xF6476BAE,  # pendulum
    0xE1A47017: 0xC7CD2DB6,  # walking
    0x23EEE9D9: 0xBFE0798E,  # walking_raw
}


class Description(BaseModel):
    format: int
    points: tuple[str, ...]
    dims: int
    bones: tuple[tuple[str, str], ...]
    actions: tuple[str, ...]
    settings: dict[str, Any]
    checksum: int | None = None  # CRC-32 of the tensors, in the order of their names
    header_checksum: int | None = None


def built_in_models() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob(f"*{SUFFIX}"))


def save_model(model: GestaltModel, path: Path | str) -> None:
    """Writes the whole file or nothing."""
    parts: dict[str, dict[str, Any]] = {
        "behaviour": model.behaviour.tensors() if model.behaviour else {},
        "body": model.body.tensors() if model.body else {},
        "proposer": model.proposer.tensors() if model.proposer else {},
        "losses": model.losses,
    }
    tensors = model.networks.state_dict() | {
        f"{part}.{name}": torch.as_tensor(value).clone(memory_format=torch.contiguous_format)
        for part, values in parts.items()
        for name, value in values.items()
    }
    description = Description(
        format=FORMAT,
        points=model.points,
        dims=model.dims,
        bones=model.bones,
        actions=model.actions,
        settings=model.settings.model_dump(),
        checksum=_checksum(tensors),
    )
    description.header_checksum = _header_checksum(json.loads(description.model_dump_json()), tensors)
    write_bytes(Path(path), save(tensors, {"gestalt": description.model_dump_json()}))


def load_model(name: Path | str) -> GestaltModel:
    """A built-in model by its name, or a file."""
    path = FOLDER / f"{name}{SUFFIX}" if name in built_in_models() else Path(name).expanduser()
    if not path.is_file():
        raise FileError(path, f"no such model file; the built-in models are {', '.join(built_in_models())}")
    if path.stat().st_size > MOST_BYTES:
        raise FileError(path, f"larger than the {MOST_BYTES // 10**6} MB that a model file may have")
    try:
        with safe_open(path, "pt", backend="pread") as file:
            text = (file.metadata() or {}).get("gestalt", "")
            description = _described(text)
            tensors = file.get_tensors()
        model = _assembled(description, dict(tensors))
        _verify(json.loads(text), tensors)
        return model
    except SafetensorError as error:
        raise FileError(path, f"not a model file, or one that is cut short or damaged ({error})") from None
    except OSError as error:
        raise FileError(path, error.strerror or "cannot be read") from None
    except GestaltError as error:
        raise FileError(path, str(error)) from None


def _checksum(tensors: dict[str, Tensor]) -> int:
    checksum = 0
    for name in sorted(tensors):
        checksum = zlib.crc32(tensors[name].flatten().view(torch.uint8).numpy().data, checksum)
    return checksum


def _header_checksum(values: dict[str, Any], tensors: dict[str, Tensor]) -> int:
    """Of the description's other values as the file has them, and of each tensor's name, type and shape."""
    others = {key: value for key, value in values.items() if key != "header_checksum"}
    layout = {name: [str(tensor.dtype), *tensor.shape] for name, tensor in tensors.items()}
    return zlib.crc32(json.dumps([others, layout], sort_keys=True).encode())


def _verify(values: dict[str, Any], tensors: dict[str, Tensor]) -> None:
    checksum = _checksum(tensors)
    if values.get("checksum") not in (None, checksum):
        raise GestaltError("damaged: its tensors do not match their checksum")
    expected = values.get("header_checksum")
    if expected is None and checksum in RELEASED_HEADERS:
        # A rebuild under settings that have no effect gives the same tensors, so only the codes' count.
        values = values | {"settings": values["settings"].get("codes")}
        expected = RELEASED_HEADERS[checksum]
    if expected not in (None, _header_checksum(values, tensors)):
        raise GestaltError("damaged: its header does not match its checksum")


def _described(text: str) -> Description:
    if not text:
        raise GestaltError("a safetensors file, but no Gestalt model")
    try:
        if (version := json.loads(text)["format"]) > FORMAT:
            raise GestaltError(f"has format {version}, but this release reads up to {FORMAT}; please update")
        description = Description.model_validate_json(text)
    except (ValueError, TypeError, KeyError, RecursionError):
        raise GestaltError("damaged: its description cannot be read") from None
    points = set(description.points)
    if not 0 < len(points) == len(description.points) <= MOST_POINTS or description.dims not in (2, 3):
        raise GestaltError(f"damaged: a model has 1 to {MOST_POINTS} distinct points, in 2D or 3D")
    if not points.issuperset(end for bone in description.bones for end in bone):
        raise GestaltError("damaged: a bone ends at no point of the model")
    return description


def _assembled(description: Description, tensors: dict[str, Tensor]) -> GestaltModel:
    for name, values in tensors.items():
        if not values.isfinite().all():
            raise GestaltError(f"damaged: {name!r} holds values that are not finite")

    def part(prefix: str) -> dict[str, Tensor]:
        return {
            name.removeprefix(prefix): tensors.pop(name) for name in list(tensors) if name.startswith(prefix)
        }

    settings = TrainingSettings.parse(description.settings)
    codes = Codes(description.dims, settings.codes)
    with torch.device("meta"):  # takes no memory, whatever sizes the description claims
        vaes = blank_vaes(len(description.points), codes, settings)
    behaviour, body, losses = part("behaviour."), part("body."), part("losses.")
    proposer = part("proposer.")
    with suppress(KeyError, IndexError, RuntimeError, TypeError, ValueError):
        model = GestaltModel(
            description.points,
            description.bones,
            description.actions,
            settings,
            codes,
            vaes,
            Behaviour.from_tensors(behaviour) if behaviour else None,
            BodyModel(**{name: values.numpy() for name, values in body.items()}) if body else None,
            {name: values.tolist() for name, values in losses.items()},
            Proposer.from_tensors(proposer) if proposer else None,
        )
        model.networks.requires_grad_(False)
        model.networks.load_state_dict(
            {name: values.float() for name, values in tensors.items()}, assign=True
        )
        if _parts_agree(model):
            return model
    raise GestaltError("damaged: its tensors do not fit its description")


def _parts_agree(model: GestaltModel) -> bool:
    shape, behaviour = (len(model.points), model.dims), model.behaviour
    if model.body and model.body.template.shape != shape:
        return False
    if model.proposer and model.points != JOINTS:
        return False
    if behaviour is None:
        return not model.actions
    return (
        behaviour.body_mean.shape == shape
        and behaviour.vae.shape[1] == sum(model.codes.cells.values())
        and behaviour.hypotheses == len(model.actions) + 1
    )
