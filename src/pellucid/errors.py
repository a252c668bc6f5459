"""Errors that a user can act on. Their messages name the cause and need no traceback."""

from typing import Any, get_args


class PellucidError(Exception):
    """The base of all errors that Pellucid raises on purpose."""


class InputError(PellucidError, ValueError):
    """A text, file, saved model or setting is not what it should be."""


class SetupError(PellucidError, RuntimeError):
    """A program, package, model or download is not available."""


def require_choice(value: object, choices: Any, name: str) -> None:
    """`choices` is a `Literal` type."""
    if value not in get_args(choices):
        raise InputError(f"Unknown {name} {value!r}. Choose from: {', '.join(get_args(choices))}.")
