"""Focus vectors in one small safetensors file, which names the model that they were trained on."""

import hashlib
import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from pellucid.errors import InputError
from pellucid.files import atomic
from pellucid.focus.model import FocusVectors
from pellucid.models.backbones import Backbone

KIND = "focus_vectors"
FORMAT_VERSION = 1


def weights_digest(backbone: Backbone) -> str:
    """Of the distinct tensors' values alone, since their names and ties can change with the library's version."""
    tensors = (parameter.detach().cpu().contiguous().numpy() for parameter in backbone.model.parameters())
    return hashlib.sha256(b"".join(sorted({hashlib.sha256(tensor).digest() for tensor in tensors}))).hexdigest()


def write_vectors(path: Path, vectors: FocusVectors, backbone: Backbone) -> None:
    if path.exists():
        _metadata(path)  # Only earlier vectors may be replaced
    about = {
        "kind": KIND,
        "format_version": FORMAT_VERSION,
        "base": backbone.origin,
        "sha256": weights_digest(backbone),
    }
    with atomic(path) as staged:
        # One entry, because safetensors writes several in a random order.
        save_file(vectors.state_dict(), staged, metadata={"pellucid": json.dumps(about)})


def read_vectors(path: Path, backbone: Backbone) -> FocusVectors:
    about = _metadata(path)
    if about["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{path} has format_version {about['format_version']}, and this Pellucid reads up to {FORMAT_VERSION}. "
            "Upgrade Pellucid."
        )
    if about["sha256"] != weights_digest(backbone):
        raise InputError(
            f"The vectors in {path} were trained on other weights than this model's: those of {about['base']}, or of "
            "a fine-tuned copy of it. Load the generator that they were trained with."
        )
    vectors = FocusVectors.for_model(backbone.model)
    vectors.load_state_dict(load_file(path))
    return vectors


def _metadata(path: Path) -> dict[str, Any]:
    try:
        with safe_open(path, "pt") as file:
            about: dict[str, Any] = json.loads((file.metadata() or {}).get("pellucid", "{}"))
    except (OSError, SafetensorError) as error:
        raise InputError(f"{path} is not a file of focus vectors: {error}.") from None
    if about.get("kind") != KIND:
        raise InputError(f"{path} is not a file of focus vectors.")
    return about
