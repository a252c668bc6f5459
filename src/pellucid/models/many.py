"""The arguments of a verb for many inputs."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from pellucid.display.progress import track
from pellucid.errors import InputError
from pellucid.text.subwords import as_list

R = TypeVar("R")


def one_each(value: Any, count: int, name: str) -> list[Any]:
    """An argument is None or one text for all the inputs, or else a list with an item for each."""
    if value is None or isinstance(value, str):
        return [value] * count
    if not isinstance(value, Iterable) or len(listed := as_list(value, name)) != count:
        raise InputError(f"{name} must be a list with one item for each of the {count} inputs.")
    return listed


def call_for_each(verb: Callable[..., R], first: str, **arguments: Any) -> list[R]:
    """The argument called `first` is a list, and says how many inputs there are. An error names its input."""
    if isinstance(arguments[first], str) or not isinstance(arguments[first], Iterable):
        raise InputError(f"Give a list for {first}, and not one {type(arguments[first]).__name__}.")
    arguments[first] = as_list(arguments[first], first)
    count, results = len(arguments[first]), []
    columns = {name: one_each(value, count, name) for name, value in arguments.items()}
    for number in track(range(count), "inputs"):
        try:
            results.append(verb(**{name: column[number] for name, column in columns.items()}))
        except InputError as error:
            raise InputError(f"Input {number + 1}: {error}") from None
    return results
