"""Reading params.yaml: choosing each value for the preset, and refusing what is wrong."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from pellucid.errors import InputError
from pellucid.files import read_text
from pellucid.pipeline.nesting import merge
from pellucid.pipeline.schema import Preset, ProjectParams

PRESETS: tuple[str, ...] = get_args(Preset)


Schema = TypeVar("Schema", bound=ProjectParams)


def load_params(path: Path, schema: type[Schema], overrides: Mapping[str, Any] | None = None) -> Schema:
    return check_params(merge(parse_params(read_text(path), str(path)), overrides or {}), schema, str(path))


def parse_params(text: str, path: str) -> dict[str, Any]:
    try:
        # DVC's own parser: it reads 1e-4 as a number, and refuses a key that is given twice.
        written = YAML(typ="safe", pure=True).load(text)
    except YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {str(error).partition('To suppress')[0].strip()}") from None
    if not isinstance(written, dict):
        raise InputError(f"{path} must hold keys and values.")
    return written


def check_params(written: Mapping[str, Any], schema: type[Schema], path: str) -> Schema:
    """The settings of the chosen preset. The other presets are checked too, so that no typo lies in wait."""
    chosen = written.get("preset")
    if chosen not in PRESETS:
        raise InputError(f"{path}: preset is {chosen!r}. Valid choices: {', '.join(PRESETS)}.")

    problems: dict[str, None] = {}
    valid = {}
    for preset in PRESETS:
        try:
            values, per_preset = choose_preset(written, preset)
            valid[preset] = schema.model_validate(values)
            valid[preset].all_datasets()
        except ValidationError as error:
            problems |= dict.fromkeys(_explain(details, schema, preset, per_preset) for details in error.errors())
        except InputError as error:
            problems[str(error)] = None
    if problems:
        raise InputError("\n".join(f"{path}: {problem}" for problem in problems))
    return valid[chosen]


def choose_preset(written: Mapping[str, Any], preset: str) -> tuple[dict[str, Any], set[str]]:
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


def _explain(details: ErrorDetails, schema: type[ProjectParams], preset: str, per_preset: set[str]) -> str:
    names = [part for part in details["loc"] if isinstance(part, str)]
    if details["type"] == "invalid_key":
        names.append(str(details["input"]))
    # One list of extra seeds is checked once for each paper, and a mistake in it is reported once.
    key = "extra_seeds" if names[:1] == ["extra_seeds"] else ".".join(names)
    if details["type"] == "missing":
        return f"{key} is missing."
    if details["type"] in ("extra_forbidden", "invalid_key"):
        group: Any = schema
        for name in names[:-1]:  # In a dict, such as the ablations, the user chose the name
            group = get_args(group)[1] if get_origin(group) is dict else group.model_fields[name].annotation
        guess = "".join(f" Did you mean {name}?" for name in get_close_matches(names[-1], group.model_fields, 1))
        return f"{key} is not a setting.{guess} Valid keys there: {', '.join(group.model_fields)}."
    message = details["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if details["type"] in ("model_type", "dict_type"):
        message = "it should be a group of keys"
    return f"{key}{f'.{preset}' * (key in per_preset)} is {details['input']!r}, but {message}."
