"""Calling a user's function, and checking what it gives. Every message names the system and what was expected."""

import inspect
import logging
import random
import reprlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from pellucid.errors import InputError
from pellucid.pipeline.own_systems import OwnSystem

logger = logging.getLogger(__name__)


class OwnFunction:
    def __init__(self, name: str, system: OwnSystem, arguments: str, seed: int, model: object = None) -> None:
        """`arguments` names the positional ones that it will get, such as "a, b"."""
        self._name = f"The own system {name} ({system.function})"
        self._keywords = system.settings | ({"model": model} if system.with_model else {})
        sys.path.insert(0, str(Path.cwd()))
        with self._users_code("while it was imported"):
            module = import_module(system.module)
        if Path(getattr(module, "__file__", None) or "").resolve() != system.source().resolve():
            raise InputError(f"{self._name} is hidden by an installed module of that name. Rename your file.")
        self._function: Any = getattr(module, system.function.partition(":")[2], None)
        if not callable(self._function):
            raise InputError(f"{self._name} does not exist: {system.source().name} has no such function.")
        signature = inspect.signature(self._function)
        try:
            signature.bind(*arguments.split(", "), **self._keywords)
        except TypeError as error:
            call = ", ".join([arguments, *(f"{keyword}=..." for keyword in self._keywords)])
            hint = " Add `with_model: true` for the model." * ("model" in signature.parameters.keys() - self._keywords)
            raise InputError(
                f"{self._name} takes ({', '.join(signature.parameters)}), but is called with ({call}): {error}.{hint}"
            ) from None
        random.seed(seed)
        np.random.seed(seed)
        if "torch" in sys.modules:
            sys.modules["torch"].manual_seed(seed)

    def call(self, item: int, *arguments: object) -> Any:
        with self._users_code(f"on item {item}"):
            result = self._function(*arguments, **self._keywords)
            return list(result) if isinstance(result, Iterator) else result

    def number(self, item: int, *arguments: object) -> float:
        return float(self._finite(item, self.call(item, *arguments), (), "one finite number"))

    def numbers(self, item: int, count: int, each: str, *arguments: object) -> list[float]:
        expected = f"a list of {count} finite numbers, one for each {each}"
        values: list[float] = self._finite(item, self.call(item, *arguments), (count,), expected).tolist()
        return values

    def wrong_result(self, item: int, result: object, expected: str) -> InputError:
        return InputError(f"{self._name} returned {reprlib.repr(result)} for item {item}. It should return {expected}.")

    def _finite(self, item: int, result: Any, shape: tuple[int, ...], expected: str) -> Any:
        try:
            values = np.asarray(result.tolist() if hasattr(result, "tolist") else result)  # A tensor, on any device
        except (ValueError, TypeError, RuntimeError):
            raise self.wrong_result(item, result, expected) from None
        if values.shape != shape or values.dtype.kind not in "biuf" or not np.isfinite(values).all():
            raise self.wrong_result(item, result, expected)
        return values.astype(np.float64)

    @contextmanager
    def _users_code(self, when: str) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            logger.exception("The traceback of your code:")
            raise InputError(f"{self._name} failed {when}: {type(error).__name__}: {error}") from None
