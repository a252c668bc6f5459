"""A paper's findings in sentences, and as tables."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pellucid.pipeline.captions import Caption, in_sentence, listed
from pellucid.pipeline.claims import Effect, Finding, Verdict
from pellucid.pipeline.declarations import Claim, System
from pellucid.report.layout import MARKS, metric_caption
from pellucid.report.tables import Block, Figure, Row, Table

OPENINGS: dict[tuple[bool, Verdict], tuple[str, str]] = {
    (False, "holds"): ("We reproduced", "that"),
    (False, "fails"): ("We did not reproduce", "that"),
    (False, "can't be told"): ("We could not tell", "whether"),
    (True, "holds"): ("Of Pellucid’s additions, we found", "that"),
    (True, "fails"): ("Of Pellucid’s additions, it is not so", "that"),
    (True, "can't be told"): ("Of Pellucid’s additions, we could not tell", "whether"),
}
"""By whether the claim is about an addition, and by its verdict."""

COLUMNS = [
    Caption("Effect", "The system's lead, signed so that more favours the claim. For perplexity, it is in percent."),
    Caption(
        "Verdict",
        "It holds if the whole interval is above zero, or above minus the claim's margin. It fails if all is below.",
    ),
]
UNPAIRED = "A † marks an unpaired interval, made from the two systems' own, which is wider."


def by_claim(findings: Sequence[Finding]) -> list[list[Finding]]:
    """One claim may be made for several backbones and data sets."""
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.claim.text].append(finding)
    return list(groups.values())


def sentences(findings: Sequence[Finding], claims: Sequence[Claim]) -> Iterator[tuple[Verdict | None, str, str]]:
    """Each one's verdict, its opening words and its rest. The last names any claims that got no verdict."""
    for (addition, verdict), (opening, conjunction) in OPENINGS.items():
        clauses = []
        for group in by_claim([finding for finding in findings if finding.is_addition == addition]):
            if chosen := [finding for finding in group if finding.verdict == verdict]:
                where = _qualification(chosen, group)
                clauses.append(f"{conjunction} {group[0].claim.text}{f' ({where})' if where else ''}")
        if clauses:
            yield verdict, opening, _joined(clauses)
    judged = {finding.claim.text for finding in findings}
    if untested := list(dict.fromkeys(claim.text for claim in claims if claim.text not in judged)):
        yield None, "This run has no test scores to say", _joined([f"whether {text}" for text in untested])


def _joined(clauses: Sequence[str], separator: str = "; ", end: str = ".") -> str:
    return separator.join([*clauses[:-1], f"and {clauses[-1]}"] if clauses[1:] else clauses) + end


def _qualification(chosen: Sequence[Finding], group: Sequence[Finding]) -> str:
    """Where the verdict is this one, if not everywhere, and what refutes a claim that has several parts."""
    first = chosen[0].weakest
    if first.verdict == "fails" and chosen[0].effects[1:]:
        refuted = defaultdict(list)
        for finding in chosen:
            refuted[_refutation(finding)].append(finding)
        return "; ".join(f"{_on(findings, group)}, {refutation}" for refutation, findings in refuted.items())
    if first.margin and first.score.low == first.score.high:
        return f"the two are right on just the same items, but {first.score.n:,} may be too few to show a gap"
    others = [finding for finding in group if finding.verdict != first.verdict]
    backbones = list(dict.fromkeys(finding.claim.backbone for finding in chosen))
    if not others:
        return ""
    if not any(finding.claim.backbone in backbones for finding in others):
        everywhere = {finding.task.dataset for finding in chosen} == {finding.task.dataset for finding in group}
        return f"with {listed(backbones)}" if everywhere else _on(chosen, group)
    if len(others) < len(_places(chosen, group)):
        return f"in {len(chosen)} of {len(group)} settings"
    return _on(chosen, group)


def _on(chosen: Sequence[Finding], group: Sequence[Finding]) -> str:
    return f"on {listed(_places(chosen, group))}"


def _places(chosen: Sequence[Finding], group: Sequence[Finding]) -> list[str]:
    """A data set is named alone if it was chosen with every one of the claim's backbones."""
    backbones = {finding.claim.backbone for finding in group}
    counts = Counter(finding.task.dataset for finding in chosen)
    names = []
    for finding in chosen:
        name = finding.task.data.title if counts[finding.task.dataset] == len(backbones) else place(finding, group)
        names.append(("the " if finding.task.mean_of else "") + in_sentence(name))
    return list(dict.fromkeys(names))


def _refutation(finding: Finding) -> str:
    """Such as "behind padding in ROUGE-1 and ROUGE-L"."""
    metrics = defaultdict(list)
    for effect in finding.effects:
        if effect.verdict == "fails" and effect.rival:
            metrics[_rival_title(effect.rival, finding)].append(in_sentence(effect.metric.title))
    return "behind " + _joined([f"{rival} in {listed(titles)}" for rival, titles in metrics.items()], ", ", end="")


def _rival_title(rival: System, finding: Finding) -> str:
    """The place already names the backbone, so the rival's title need not end with it."""
    return in_sentence(rival.title.removesuffix(f" ({finding.claim.backbone})"))


def place(finding: Finding, group: Sequence[Finding]) -> str:
    """The data set, and the backbone if the claim is made for several."""
    several = len({other.claim.backbone for other in group}) > 1
    return f"{finding.task.data.title} with {finding.claim.backbone}" if several else finding.task.data.title


def comparison(effect: Effect, finding: Finding) -> str:
    """Such as "ROUGE-1 against padding"."""
    rival = f"against {_rival_title(effect.rival, finding)}" if effect.rival else "against zero"
    unit = ", percent lower" if effect.in_percent else ""
    return f"{effect.metric.title} {rival}{unit}{'' if effect.paired else ' †'}"


def effect_figure(effect: Effect) -> Figure:
    score = effect.score
    return Figure(score.value, score.low, score.high, score.n, score.seeds, score.sd, signed=True)


def verdict_table(paper: str, findings: Sequence[Finding], *, every_effect: bool) -> Table:
    """A block for each claim. Without `every_effect`, a data set has only the effect that is least in its favour."""
    blocks, shown = [], []
    for group in by_claim(findings):
        rows = []
        for finding in group:
            for effect in finding.effects if every_effect else [finding.weakest]:
                title = f"{place(finding, group)}: {in_sentence(comparison(effect, finding))}"
                rows.append(Row(Caption(title), [effect_figure(effect), effect.verdict.capitalize()]))
                shown.append(effect)
        whose = MARKS["addition"] if group[0].is_addition else "The paper"
        blocks.append(Block(rows, Caption(f"{whose}: {group[0].claim.text}"), counted=False))
    title = "Every comparison behind the verdicts" if every_effect else "Each claim, by its least favourable comparison"
    name, terms = (
        f"{paper}.{'effects' if every_effect else 'verdicts'}",
        [metric_caption(effect.metric) for effect in shown],
    )
    footnotes = ["More favours the claim."] + ([] if all(effect.paired for effect in shown) else [UNPAIRED])
    return Table(name, title, COLUMNS, blocks, terms, "Comparison", footnotes)
