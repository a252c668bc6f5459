"""When the results were made, from which code and under how many seeds, in words."""

from collections.abc import Sequence

from pellucid.pipeline.captions import counted, listed
from pellucid.pipeline.claims import Finding
from pellucid.report.sections import Section


def dates(sections: Sequence[Section]) -> str:
    days = sorted({job.started[:10] for section in sections for job in section.results.record.jobs.values()})
    return days[0] if len(days) == 1 else f"{days[0]} to {days[-1]}"


def commits(sections: Sequence[Section]) -> str:
    """A job is not run again for a commit that leaves its code alone, so there can be several. The latest is first."""
    jobs = [job for section in sections for job in section.results.record.jobs.values()]
    jobs.sort(key=lambda job: job.started, reverse=True)
    names = list(dict.fromkeys(job.commit[:7] for job in jobs if job.commit))
    if not names:
        return "none recorded"
    shown = listed(names if len(names) <= 3 else [*names[:2], f"{len(names) - 2} earlier ones"])
    return f"{shown}, with uncommitted changes" if any(job.uncommitted_changes for job in jobs) else shown


def seeds(sections: Sequence[Section]) -> str:
    """Those behind the claims, as the tables count them."""
    papers: dict[str, list[str]] = {}
    backbones: list[str] = []
    datasets: list[str] = []
    for section in sections:
        counts = [effect.score.seeds or 0 for finding in section.findings for effect in finding.effects]
        single_backbones, single_datasets = _unrepeated(section.findings)
        backbones += single_backbones
        datasets += single_datasets
        setup = section.results.setup
        declared = dict.fromkeys(
            [*setup.seeds, *(seed for cell in section.results.experiment.cells() for seed in cell.seeds)]
        )
        used = list(map(str, declared))[: max([1, *counts])]
        papers.setdefault(f"{len(used) if used[1:] else 'one'} ({', '.join(used)})", []).append(section.paper.title)
    parts = list(papers) if len(papers) == 1 else [f"{used} for {listed(titles)}" for used, titles in papers.items()]
    single = {"with": backbones, "on": datasets}
    if places := [f"{word} {listed(list(dict.fromkeys(names)))}" for word, names in single.items() if names]:
        parts.append(f"only the first {', and '.join(places)}")
    return "; ".join(parts)


def _unrepeated(findings: Sequence[Finding]) -> tuple[list[str], list[str]]:
    """Where some of a paper's verdicts rest on several seeds, the backbones and then the data sets that have one."""
    counts = [(finding, max(effect.score.seeds or 0 for effect in finding.effects)) for finding in findings]
    repeated = [finding for finding, count in counts if count > 1]
    single = [finding for finding, count in counts if count == 1 and repeated]
    backbones = {finding.claim.backbone for finding in repeated}
    datasets = {finding.task.dataset for finding in repeated}
    return (
        [finding.claim.backbone for finding in single if finding.claim.backbone not in backbones],
        [
            finding.task.data.title
            for finding in single
            if finding.claim.backbone in backbones and finding.task.dataset not in datasets
        ],
    )


def effort(section: Section) -> str:
    record = section.results.record
    minutes = sum(job.seconds for job in record.jobs.values()) / 60
    machines = listed(sorted({job.hardware for job in record.jobs.values()}))
    return f"{counted(max(round(minutes), 1), 'minute')} of jobs, on {machines}."
