"""A function of the user's own, as params.yaml describes it, and the system that it becomes."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from pellucid.errors import InputError
from pellucid.files import hash_folder, sha256
from pellucid.pipeline.declarations import Built, Rival, System
from pellucid.pipeline.fingerprint import code_digest, digest, module_path
from pellucid.training.settings import Settings


def _module_and_function(value: str) -> str:
    if not re.fullmatch(r"\w+(\.\w+)*:\w+", value) or value.partition(":")[0].endswith(".py"):
        raise ValueError("it should be module:function, such as my_methods:longest_first for my_methods.py")
    return value


class OwnSystem(Settings):
    function: Annotated[str, AfterValidator(_module_and_function)]
    settings: dict[str, Any] = Field(default_factory=dict)
    """Its keyword arguments."""
    with_model: bool = False
    """Whether it is also given the paper's trained model, as `model`."""
    files: list[str] = Field(default_factory=list)
    """Files or folders that it reads. It runs again when they change."""

    @model_validator(mode="before")
    @classmethod
    def _function_alone(cls, given: Any) -> Any:
        return {"function": given} if isinstance(given, str) else given

    @classmethod
    def of(cls, described: Mapping[str, Any]) -> Self:
        """From a step's settings, which may hold a paper's own keys too."""
        return cls(**{key: described[key] for key in cls.model_fields})

    @property
    def module(self) -> str:
        return self.function.partition(":")[0]

    def source(self) -> Path:
        if (path := module_path(self.module, Path.cwd())) is None:
            raise InputError(
                f"own_systems names {self.function}, but the project has no file {self.module.replace('.', '/')}.py."
            )
        return path

    def declare(self, name: str, paper: str, rivals: Sequence[Rival], model: Built | None, dataset: str = "") -> System:
        """`model` is the one that it is given, or that it explains. It is run under each of that one's seeds."""
        settings, parts = model or ({}, {None: {}})
        about = f"Your own function, `{self.function}`."
        return System(name, name, about, "user", {**settings, **self.as_setting(paper)}, parts, rivals, dataset)

    def folder(self, parent: str, name: str) -> str:
        """Of its predictions. It has a place for the `seed` if the function is given a model."""
        return f"{parent}/own_systems/{name}/seed_{{seed}}" if self.with_model else f"{parent}/own_systems/{name}"

    def as_setting(self, paper: str) -> dict[str, Any]:
        """Every own system has the same key, so that MLflow sets two of them side by side."""
        return {f"{paper}.own_system": self.model_dump(mode="json")}

    def fingerprint(self) -> str:
        """Of its file, of what that imports from the project and from Pellucid, and of its `files`."""
        self.source()
        if missing := [name for name in self.files if not Path(name).exists()]:
            raise InputError(f"own_systems lists {missing[0]} in the files of {self.function}, but it does not exist.")
        contents = [hash_folder(path) if path.is_dir() else sha256(path) for path in map(Path, self.files)]
        return digest([code_digest(self.module, project=Path.cwd()), contents])
