"""What a sentence-transformers folder says about its encoder: the prompt, the pooling, and the layers after it."""

import json
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError
from transformers.modeling_utils import load_state_dict

from pellucid.errors import InputError
from pellucid.files import describe, read_text
from pellucid.models.backbones import file_of
from pellucid.rcmd.pooling import Pooling
from pellucid.rcmd.settings import PoolingSettings

OLDER_MODES = {
    "cls_token": "cls",
    "max_tokens": "max",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "weightedmean_tokens": "weightedmean",
    "lasttoken": "lasttoken",
}
"""Older versions of the library saved a flag for each mode, and joined the modes in this order."""


@dataclass(frozen=True)
class SentenceModel:
    pooling: Pooling = field(default_factory=Pooling)
    prompt: str = ""
    lower_case: bool = False
    window: int | None = None


def read_sentence_model(name: str) -> SentenceModel:
    """`name` is a folder or a model on the hub. A plain encoder has none of these files, and is pooled by its mean."""
    modules = _json(name, "modules.json") or []
    kinds = [module["type"].rpartition(".")[2] for module in modules]
    if kinds in ([], ["Transformer"]):
        return SentenceModel()
    if kinds[:2] != ["Transformer", "Pooling"] or not set(kinds[2:]) <= {"Dense", "Normalize", "Dropout"}:
        raise InputError(
            f"{name} is made of the modules {', '.join(kinds)}. Pellucid can run a Transformer with Pooling, Dense "
            "and Normalize as sentence-transformers does, and no others."
        )
    pooling = _json(name, f"{modules[1]['path']}/config.json")
    modes = pooling.get("pooling_mode") or [
        OLDER_MODES[key] for key in OLDER_MODES if pooling.get(f"pooling_mode_{key}")
    ]
    layers: list[str] = []
    weights: dict[str, Any] = {}
    for kind, module in zip(kinds[2:], modules[2:], strict=True):
        if kind == "Dense":
            activation, tensors = _dense(name, module["path"])
            weights |= {f"{len(layers)}.{key.removeprefix('linear.')}": value.float() for key, value in tensors.items()}
            layers.append(activation)
        elif kind == "Normalize" and module is not modules[-1]:  # At the end, it changes no cosine
            layers.append(kind)
    given: dict[str, Any] = {"modes": [modes] if isinstance(modes, str) else modes or ["mean"], "layers": layers}
    config, encoder = _json(name, "config_sentence_transformers.json"), _json(name, "sentence_bert_config.json")
    given |= {"include_prompt": pooling.get("include_prompt", True), "truncate_dim": config.get("truncate_dim")}
    try:
        settings = PoolingSettings.model_validate(given)
    except ValidationError as error:
        raise InputError(f"Pellucid cannot pool as {name} does. {describe(error)}.") from None
    prompt = (config.get("prompts") or {}).get(config.get("default_prompt_name")) or ""
    return SentenceModel(
        Pooling(settings, weights), prompt, bool(encoder.get("do_lower_case")), encoder.get("max_seq_length")
    )


def _dense(name: str, folder: str) -> tuple[str, dict[str, Any]]:
    config = _json(name, f"{folder}/config.json")
    weights = file_of(name, f"{folder}/model.safetensors") or file_of(name, f"{folder}/pytorch_model.bin")
    if weights is None:
        raise InputError(f"{name} has no weights for its layer {folder}.")
    if config.get("use_residual"):
        raise InputError(f"The layer {folder} of {name} is residual, which Pellucid cannot run.")
    return config.get("activation_function", "Tanh").rpartition(".")[2], load_state_dict(str(weights))


def _json(name: str, path: str) -> Any:
    """Empty if there is no such file."""
    if (file := file_of(name, path)) is None:
        return {}
    try:
        return json.loads(read_text(file))
    except json.JSONDecodeError as error:
        raise InputError(f"{file} is not JSON: {error}.") from None
