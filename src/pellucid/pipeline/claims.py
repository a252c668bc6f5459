"""What each paper claims, and what the tables' intervals say of it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pellucid.pipeline.outcome import Score

Verdict = Literal["holds", "fails", "can't be told"]


@dataclass(frozen=True)
class Claim:
    text: str
    systems: str
    """A pattern. The claim must hold for all that match, but each value of its group `encoder` is judged apart."""
    metric: str
    """One that is zero if there is no effect."""
    sign: Literal[1, -1] = 1
    """The side of zero that the paper expects."""
    published: Mapping[str, str] = field(default_factory=dict)
    """By the end of a data set's name. Only figures that could be checked against a source."""


@dataclass(frozen=True)
class Finding:
    claim: Claim
    score: Score
    """The row that is least in the claim's favour."""
    verdict: Verdict
    published: str | None


def _on_cbt(named_entities: tuple[float, float], common_nouns: tuple[float, float], split: str = "") -> dict[str, str]:
    pairs = {"named_entities": named_entities, "common_nouns": common_nouns}
    return {name: f"{a - b:+.1f} ({a} against {b}{split})" for name, (a, b) in pairs.items()}


_ENCODER = r"(?P<encoder>\w+_)?"
_AGAINST = "focus_vectors_against_"

CLAIMS = {
    "selfexplain": [
        Claim("The explaining layers cost no accuracy", "selfexplain", "accuracy_minus_plain"),
        Claim("LIL's relevance, as written, ranks phrases by their effect", "lil_paper", "deletion_spearman"),
        Claim("LIL's phrases tell the label better than random ones", "fresh_lil", "accuracy_on_evidence_minus_random"),
        Claim("So do GIL's concepts", "fresh_gil", "accuracy_on_evidence_minus_random"),
    ],
    "rcmd": [
        Claim(
            "CLRCMD scores similarity better than SimCSE",
            f"{_ENCODER}clrcmd",
            "spearman_minus_simcse_avg",
            published={"mean": "+0.54 (82.11 against 81.57)"},
        ),
        Claim("CLRCMD aligns chunks better than SimCSE", f"{_ENCODER}clrcmd", "alignment_f1_minus_simcse_avg"),
        Claim("Untrained, RCMD aligns better than pooling", f"{_ENCODER}mean_pooling", "alignment_f1_minus_rcmd", -1),
    ],
    "focus": [
        Claim("Leave-one-out is the best of four attributions", r"attention|gradient_\w+", "precision_minus_loo", -1),
        Claim("Focus vectors lower perplexity", f"{_AGAINST}unsteered", "perplexity_minus_rival_in_percent", -1),
        Claim(
            "They beat padding, keywords and the attention offset",
            f"{_AGAINST}(padding|keywords|attention_offset)",
            "perplexity_minus_rival_in_percent",
            -1,
        ),
        Claim("They raise ROUGE-1", f"{_AGAINST}unsteered", "rouge1_minus_rival"),
    ],
    "aoa": [
        Claim(
            "The reader beats the most frequent candidate",
            "reader",
            "accuracy_minus_most_frequent",
            published=_on_cbt((77.8, 29.9), (72.2, 27.3), ", on dev"),
        ),
        Claim("The second attention beats a plain average", "reader_without_beta", "accuracy_minus_reader", -1),
        Claim("Re-ranking helps", "reranked", "accuracy_minus_reader", published=_on_cbt((74.0, 72.0), (73.1, 69.4))),
        Claim("An ensemble helps", "ensemble", "accuracy_minus_reader", published=_on_cbt((74.5, 72.0), (70.8, 69.4))),
    ],
}


def judge(claim: Claim, scores: Sequence[Score]) -> list[Finding]:
    """On each test set, or on their mean where the table has one."""
    rows: dict[tuple[str, str | None], list[Score]] = defaultdict(list)
    for score in scores:
        found = re.fullmatch(claim.systems, score.system)
        if found and score.metric == claim.metric and not score.dataset.endswith(("_dev", "/unseen_dialogues")):
            rows[score.dataset, found.groupdict().get("encoder")].append(score)
    rows = {key: own for key, own in rows.items() if key[0] == "mean"} or rows
    return [_finding(claim, own) for own in rows.values()]


def _finding(claim: Claim, rows: Sequence[Score]) -> Finding:
    def ends(score: Score) -> list[float]:
        return sorted(claim.sign * (end or 0) for end in (score.low, score.high))

    verdict: Verdict
    if refuting := [score for score in rows if ends(score)[1] < 0]:
        verdict, shown = "fails", min(refuting, key=lambda score: claim.sign * score.value)
    else:
        shown = min(rows, key=lambda score: ends(score)[0])
        verdict = "holds" if ends(shown)[0] > 0 else "can't be told"
    real = shown.dataset == "mean" or shown.dataset.startswith("cbt")
    return Finding(claim, shown, verdict, claim.published.get(shown.dataset.rpartition("/")[2]) if real else None)
