"""Where a data set comes from: Pellucid's own list, or a user's description in params.yaml."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from pellucid.training.settings import Settings

Location = Annotated[str, Field(min_length=1)]


@dataclass(frozen=True)
class DataSet:
    step: str
    """The step that reads it. Each format has its own, so that adding or mending one reruns no other."""
    corpora: tuple[str, ...] = ()
    """Those of the catalogue that it needs."""
    bundled: str = ""
    """Or its folder in data/sample."""
    title: str = ""
    about: str = ""


class OwnData(Settings):
    path: Location
    """A table, or a folder of books."""
    dev: Location | None = None
    test: Location | None = None
    """Each of these two that is not given is held out of `path`."""
    columns: dict[str, str] = Field(default_factory=dict)
    """The file's own name for a field, where it differs."""
    sheet: str | None = None
