"""Reading params.yaml: choosing each value for the preset, and refusing what is wrong."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from pellucid.errors import InputError
from pellucid.files import read_text
from pellucid.pipeline.nesting import merge
from pellucid.pipeline.schema import Params, Preset

PRESETS: tuple[str, ...] = get_args(Preset)


def load_params(path: Path, overrides: Mapping[str, Any] | None = None) -> Params:
    """The settings of the chosen preset. The other presets are checked too, so that no typo lies in wait."""
    try:
        # DVC's own parser: it reads 1e-4 as a number, and refuses a key that is given twice.
        written = YAML(typ="safe", pure=True).load(read_text(path))
    except YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {str(error).partition('To suppress')[0].strip()}") from None
    if not isinstance(written, dict):
        raise InputError(f"{path} must hold keys and values.")
    written = merge(written, overrides or {})
    chosen = written.get("preset")
    if chosen not in PRESETS:
        raise InputError(f"{path}: preset is {chosen!r}. Valid choices: {', '.join(PRESETS)}.")

    problems: dict[str, None] = {}
    valid = {}
    for preset in PRESETS:
        try:
            values, per_preset = _choose(written, preset)
            valid[preset] = Params.model_validate(values)
        except ValidationError as error:
            problems |= dict.fromkeys(_explain(details, preset, per_preset) for details in error.errors())
        except InputError as error:
            problems[str(error)] = None
    if problems:
        raise InputError("\n".join(f"{path}: {problem}" for problem in problems))
    return valid[chosen]


def _choose(written: Mapping[str, Any], preset: str) -> tuple[dict[str, Any], set[str]]:
    """Replace each {sample: ..., cpu: ..., paper: ...} by one value. Also returns the keys that had one."""
    per_preset = set()

    def choose(value: Any, key: str) -> Any:
        if not isinstance(value, dict):
            return value
        if value.keys().isdisjoint(PRESETS):
            return {name: choose(inner, f"{key}.{name}") for name, inner in value.items()}
        if set(value) != set(PRESETS):
            raise InputError(
                f"{key} has the keys {', '.join(map(str, value))}. Give it one value, or one for each of: "
                f"{', '.join(PRESETS)}."
            )
        per_preset.add(key)
        return choose(value[preset], key)

    return {name: choose(value, name) for name, value in written.items()}, per_preset


def _explain(details: ErrorDetails, preset: str, per_preset: set[str]) -> str:
    names = [part for part in details["loc"] if isinstance(part, str)]
    if details["type"] == "invalid_key":
        names.append(str(details["input"]))
    key = ".".join(names)
    if details["type"] == "missing":
        return f"{key} is missing."
    if details["type"] in ("extra_forbidden", "invalid_key"):
        group: Any = Params
        for name in names[:-1]:  # In a dict, such as the ablations, the user chose the name
            group = get_args(group)[1] if get_origin(group) is dict else group.model_fields[name].annotation
        guess = "".join(f" Did you mean {name}?" for name in get_close_matches(names[-1], group.model_fields, 1))
        return f"{key} is not a setting.{guess} Valid keys there: {', '.join(group.model_fields)}."
    message = details["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if details["type"] in ("model_type", "dict_type"):
        message = "it should be a group of keys"
    return f"{key}{f'.{preset}' * (key in per_preset)} is {details['input']!r}, but {message}."
