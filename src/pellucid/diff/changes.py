"""The params and the rows that differ between revisions. Each is set against the first."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic_core import to_json

from pellucid.diff.revisions import WORKSPACE, Key, Results, Revision
from pellucid.errors import InputError
from pellucid.pipeline.estimates import Interval, paired_difference, unpaired_difference
from pellucid.pipeline.plan import PAPERS
from pellucid.pipeline.tables import Score

ABSENT = "(none)"
NO_RESULTS = Results({}, {}, False, {}, {}, {})


@dataclass(frozen=True)
class Change:
    interval: Interval
    paired: bool
    verdict: str
    """Better or worse; higher or lower where neither is better; and nothing if the interval includes zero."""

    def __str__(self) -> str:
        value, low, high = self.interval
        if low is None or high is None:
            return f"{value:+z.2f}"
        return f"{value:+z.2f} [{low:+z.2f}, {high:+z.2f}]{'†' * (not self.paired)} {self.verdict}".rstrip()


@dataclass(frozen=True)
class Row:
    key: Key
    scores: Sequence[Score | None]
    """In each revision."""
    changes: Sequence[Change | None]
    """In each revision after the first."""


@dataclass(frozen=True)
class PaperDiff:
    paper: str
    params: dict[str, list[str]]
    """Each changed key's value in each revision."""
    rows: list[Row]
    unchanged: int
    maybe_stale: bool
    """The params differ, and two tables that cannot vouch for theirs do not."""


@dataclass(frozen=True)
class Diff:
    preset: str
    revisions: list[str]
    papers: list[PaperDiff]
    """Those in which anything differs."""

    def notes(self) -> list[str]:
        rows = [row for paper in self.papers for row in paper.rows]
        changes = [change for row in rows for change in row.changes if change and change.interval.low is not None]
        notes = [f"A change is from {self.revisions[0]}, with its 95% interval."]
        if any(change.paired for change in changes):
            notes[0] += " Both runs are scored on the same resamples of the items, except where a † says otherwise."
        if not all(change.paired for change in changes):
            notes.append(
                "† Unpaired, and so wider: the items differ, or a revision's estimates are not at hand. The first "
                "release made none, and DVC has them only for runs that dvc.lock records."
            )
        if any(score and score.seeds in (1, None) for row in rows for score in row.scores):
            notes.append("Some rows have one seed, so a change may be the luck of training. Set extra_seeds to tell.")
        return notes if changes else []


def compare(
    project: Path, names: Sequence[str], preset: str | None, systems: Sequence[str], metrics: Sequence[str]
) -> Diff:
    """With no name, HEAD is compared with the workspace, and with one name, that revision is."""
    revisions = [Revision(name, project) for name in (names if len(names) > 1 else [*(names or ["HEAD"]), WORKSPACE])]
    preset = preset or str(revisions[-1].written.get("preset"))
    results = {
        paper: [revision.results(preset, paper) for revision in revisions] for paper in (*PAPERS, "chart_parser")
    }
    for place, revision in enumerate(revisions):
        if not any(found[place] for found in results.values()):
            advice = (
                "Run `dvc repro`"
                if revision.name == WORKSPACE
                else f"Commit reports/{preset} with dvc.lock after a run"
            )
            raise InputError(
                f"{revision.name} has no tables in reports/{preset}. {advice}, or choose another --preset."
            )

    keys = {key for found in results.values() for one in found if one for key in one.scores}
    for kind, asked, known in [
        ("system", systems, {key[1] for key in keys}),
        ("metric", metrics, {key[2] for key in keys}),
    ]:
        if unknown := [name for name in asked if name not in known]:
            raise InputError(f"No table has the {kind} {unknown[0]!r}. Choose from: {', '.join(sorted(known))}.")
    chosen = {
        (dataset, system, metric)
        for dataset, system, metric in keys
        if (not systems or system in systems) and (not metrics or metric in metrics)
    }
    papers = [_paper_diff(paper, found, chosen) for paper, found in results.items()]
    return Diff(
        preset, [revision.name for revision in revisions], [paper for paper in papers if paper.params or paper.rows]
    )


def _paper_diff(paper: str, found: Sequence[Results | None], chosen: set[Key]) -> PaperDiff:
    first, *others = everyone = [results or NO_RESULTS for results in found]
    keys = [key for key in dict.fromkeys(key for results in everyone for key in results.scores) if key in chosen]
    rows = [
        Row(key, [results.scores.get(key) for results in everyone], [_change(key, other, first) for other in others])
        for key in keys
        if any(_differs(key, other, first) for other in others)
    ]
    ran, params = [results for results in found if results], {}
    for key in dict.fromkeys(key for results in ran for key in results.params) if keys else []:
        if any(_value(key, results) != _value(key, ran[0]) for results in ran):
            params[key] = [_shown(_value(key, results)) for results in everyone]
    maybe_stale = bool(params) and any(not other.recorded and other.scores == first.scores for other in others)
    return PaperDiff(paper, params, rows, len(keys) - len(rows), maybe_stale)


def _value(key: str, results: Results) -> object:
    return results.params.get(key, results.defaults.get(key, ABSENT))


def _differs(key: Key, new: Results, old: Results) -> bool:
    """Two runs can reach the same figure while they differ on many items."""
    if key not in new.scores or key not in old.scores:
        return (key in new.scores) != (key in old.scores)
    if new.scores[key].value != old.scores[key].value or new.scores[key].n != old.scores[key].n:
        return True
    change = _change(key, new, old)
    return bool(change and change.paired and np.round([end or 0 for end in change.interval], 2).any())


def _change(key: Key, new: Results, old: Results) -> Change | None:
    if key not in new.scores or key not in old.scores:
        return None
    ours, theirs = new.estimates.get(key), old.estimates.get(key)
    if ours and theirs and ours.draws == theirs.draws:
        interval, paired = paired_difference(ours, theirs), True
    else:
        interval, paired = unpaired_difference(new.scores[key], old.scores[key]), False
    # Rounded as it is shown, so that an interval that seems to touch zero is never called a change.
    low, high = (round(end or 0, 2) for end in interval[1:])
    moved = "higher" if low > 0 else "lower" if high < 0 else ""
    better = new.directions.get(key) or old.directions.get(key) or "neither"
    return Change(
        interval, paired, moved if not moved or better == "neither" else "better" if moved == better else "worse"
    )


def _shown(value: object) -> str:
    return value if isinstance(value, str) and value else to_json(value).decode().replace(",", ", ")
