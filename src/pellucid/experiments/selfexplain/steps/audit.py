"""Rank the audit's phrases in every built-in way, and test each ranking by real deletion."""

from pathlib import Path

from pellucid.experiments.selfexplain.steps.auditing import Audit
from pellucid.files import write_jsonl
from pellucid.pipeline.outcome import Outcome
from pellucid.selfexplain.audit.rankings import rank_every_way
from pellucid.selfexplain.settings import AuditSettings


def run(
    *,
    classifier: Path,
    parsed: Path,
    treebank: list[Path],
    audit: AuditSettings,
    data_seed: int,
    rankings: Path,
    predictions: Path,
) -> Outcome:
    tested = Audit(classifier, parsed, treebank, audit, data_seed)
    ranked = rank_every_way(tested.model, tested.parses, audit, data_seed)
    write_jsonl(
        rankings,
        (
            {"text": parse.text} | {name: ranking.phrases[row] for name, ranking in ranked.items()}
            for row, parse in enumerate(tested.parses)
        ),
    )
    exhaustive = ranked["exhaustive_deletion"].phrases
    write_jsonl(predictions, [tested.measure(name, ranking, exhaustive) for name, ranking in ranked.items()])
    return Outcome(notes={f"{name}_ms": round(ranking.milliseconds, 2) for name, ranking in ranked.items()})
