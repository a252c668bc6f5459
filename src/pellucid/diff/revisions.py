"""A paper's params and results, as they are in the workspace, in a commit or in a DVC experiment."""

import json
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pellucid.errors import InputError
from pellucid.experiments.params import Params
from pellucid.pipeline import estimate_files
from pellucid.pipeline.declarations import Direction
from pellucid.pipeline.estimates import Estimates
from pellucid.pipeline.nesting import flatten
from pellucid.pipeline.params import check_params, choose_preset, parse_params
from pellucid.pipeline.tables import Score, parse_scores

logger = logging.getLogger(__name__)

WORKSPACE = "workspace"
Key = tuple[str, str, str]
"""A row's data set, system and metric."""


@dataclass(frozen=True)
class Results:
    params: Mapping[str, Any]
    """Those that the table was made with, by dotted key."""
    defaults: Mapping[str, Any]
    """The values of the keys that its params.yaml leaves out."""
    recorded: bool
    """Whether the table came with its params. The first release's did not, so they are taken from params.yaml."""
    scores: Mapping[Key, Score]
    estimates: Estimates
    """Empty for a table of the first release, and where DVC does not have them."""
    directions: Mapping[Key, Direction]


class Revision:
    def __init__(self, name: str, project: Path) -> None:
        self.name = name
        self._read = (lambda path: (project / path).read_bytes()) if name == WORKSPACE else _reader(name, project)
        if (text := self._text("params.yaml")) is None:
            raise InputError(f"{name} has no params.yaml.")
        self.written = parse_params(text, f"params.yaml of {name}")

    def results(self, preset: str, paper: str) -> Results | None:
        path = f"reports/{preset}/{paper}.csv"
        if (table := self._text(path)) is None:
            return None
        scores = {score.key: score for score in parse_scores(table, f"{path} of {self.name}")}
        stored = self._bytes(f"results/{preset}/{paper}/{estimate_files.NAME}")
        estimates, directions = estimate_files.parse_estimates(stored, table) if stored else ({}, {})
        made_with = flatten(json.loads(self._text(f"reports/{preset}/{paper}.run.json") or "{}").get("params", {}))
        return Results(*self._params(preset, paper, made_with), bool(made_with), scores, estimates, directions)

    def _params(self, preset: str, paper: str, made_with: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """As params.yaml has them, except where the table was made with other values. Also returns the defaults."""
        setup = check_params(self.written | {"preset": preset}, Params, f"params.yaml of {self.name}").setups()[paper]
        shared = setup.shared.model_dump(mode="json")
        complete = flatten(shared | {paper: setup.params.model_dump(mode="json")})
        # An ablation repeats every value that it does not change. As it is written, it has only its changes.
        params = flatten(shared | {paper: choose_preset(self.written, preset)[0][paper]})
        differing = [key for key in {**made_with, **complete} if made_with and made_with.get(key) != complete.get(key)]
        if differing:
            logger.warning(
                "In %s, the %s table was not made with params.yaml's %s. The table's own values are shown.%s",
                self.name,
                paper,
                f"{differing[0]} and {len(differing) - 1} more" if differing[1:] else differing[0],
                " Run `dvc repro` to bring it up to date." if self.name == WORKSPACE else "",
            )
        kept = {key: value for key, value in params.items() if key not in differing}
        return kept | {key: made_with[key] for key in differing if key in made_with}, dict(made_with or complete)

    def _text(self, path: str) -> str | None:
        return None if (content := self._bytes(path)) is None else content.decode("utf-8-sig").replace("\r\n", "\n")

    def _bytes(self, path: str) -> bytes | None:
        try:
            return self._read(path)
        except FileNotFoundError:
            return None


def _reader(name: str, project: Path) -> Callable[[str], bytes]:
    """DVC finds a file in git, in its cache or in its remote, and knows its experiments by name."""
    from dvc.api import DVCFileSystem
    from dvc.exceptions import DvcException
    from dvc.repo import Repo
    from dvc.scm import Git, resolve_rev

    try:
        git = Repo(str(project)).scm
        if not isinstance(git, Git) or git.no_commits:
            raise InputError("The project has no commit to compare with. Commit a run's results first.")
        files = DVCFileSystem(repo=Repo(str(project), rev=resolve_rev(git, name)))
    except DvcException as error:
        raise InputError(
            f"Cannot open {name!r}: {error}. Name a commit, branch or tag, one of `dvc exp list`, or {WORKSPACE}."
        ) from None

    def read(path: str) -> bytes:
        try:
            content: bytes = files.read_bytes(f"/{path}")
        except Exception as error:  # DVC has many errors for a file that is neither in the cache nor in a remote
            raise FileNotFoundError(path) from error
        return content

    return read
