"""The chat model's systems, metrics, tasks and claims."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from pellucid.experiments.focus import metrics
from pellucid.experiments.focus.chat.cases import Case, says
from pellucid.experiments.focus.systems import FocusSetup
from pellucid.files import read_jsonl
from pellucid.focus.examples import write_marks
from pellucid.pipeline.captions import Caption
from pellucid.pipeline.declarations import (
    Claim,
    Entry,
    Item,
    Metric,
    Rival,
    Role,
    System,
    Task,
    minus,
    per_seed,
    split_name,
)
from pellucid.pipeline.statistics import PERCENT, PERCENT_OF, percentage

TASKS = {
    "sample_questions": ["chat_attribution", "chat_following", "chat_conflicts", "chat_answers"],
    "xquad": ["chat_attribution", "chat_following", "chat_conflicts"],
    "hotpotqa": ["chat_attribution", "chat_answers"],
}
"""By data set. Only HotpotQA's answers need more than the highlighted sentence."""

FALLS = [
    Metric(
        f"fall_at_{count}",
        f"Fall without the best {words}",
        f"What really deleting the best {words} costs the log probability of the model's own answer, in nats.",
        statistic=lambda terms, counts: percentage(terms, counts) / 100,
    )
    for count, words in [(1, "sentence"), (3, "three")]
]
SUPPORTING = Metric(
    "supporting",
    "Supporting sentence",
    "How often the best sentence is one that the data set marks, in percent.",
    limits=PERCENT,
)
SAYS_HIGHLIGHTED = Metric(
    "says_highlighted",
    "Says the highlighted number",
    "The percentage of answers with the highlighted sentence's number, and without the other's.",
    limits=PERCENT,
)
HAS_ANSWER = Metric(
    "has_answer", "Has the answer", "The percentage of outputs that hold the right answer.", limits=PERCENT
)
MEASURED = {
    "chat_attribution": ("Chat model: the sentence behind an answer", [*FALLS, SUPPORTING]),
    "chat_following": ("Chat model: following a highlight", metrics.DIAL_METRICS),
    "chat_conflicts": ("Chat model: two sentences that conflict", [SAYS_HIGHLIGHTED]),
    "chat_answers": ("Chat model: answers, with one supporting sentence highlighted", [HAS_ANSWER]),
}

Described = dict[str, tuple[Role, str, str]]
ATTRIBUTIONS: Described = {
    "random": ("baseline", "Random", "Any sentence."),
    "word_overlap": ("baseline", "Word overlap", "The sentences that share most words with the answer."),
    "attention": ("baseline", "Mean attention", "The answer's attention on the sentence, over all heads and layers."),
    "context_cite": ("baseline", "ContextCite's method", "A Lasso, fitted to 64 random halves of the source."),
    "loo": ("addition", "Exact leave-one-out", "Each sentence is really deleted."),
    "cached_loo": (
        "addition",
        "Cached leave-one-out",
        "Sentences are hidden from the answer, and repeats share credit.",
    ),
}
STEERED: Described = {
    "unsteered": ("baseline", "Unsteered", "The chat model, which is shown no highlight."),
    "marks_in_prompt": ("baseline", "Marks in the prompt", "The highlight is in brackets, and an instruction says so."),
    "highlight_alone": ("baseline", "The highlight alone", "The rest of the source is deleted."),
    "attention_offset": ("baseline", "Fixed offset", "A constant is added to the highlight's attention logits."),
    "adaptive_offset": (
        "addition",
        "Adaptive offset",
        "The offset sets itself from the highlight's share of attention.",
    ),
    "focus_vectors": ("addition", "Self-taught vectors", "Vectors on the cache, trained on the model's own writing."),
}
ELSEWHERE = "answer_elsewhere"
OURS = ("adaptive_offset", "focus_vectors")


def folder_of(setup: FocusSetup, dataset: str) -> str:
    return f"{setup.folder}/chat/{dataset}"


def chat_tasks(setup: FocusSetup) -> list[Task]:
    split, tasks = setup.params.split, []
    for dataset in dict.fromkeys(setup.params.chat.datasets):
        for name in TASKS[dataset]:
            (title, measured), attributing = MEASURED[name], name == "chat_attribution"
            size = "chat.attribution_size" if attributing else "chat.steering_size"
            task = Task(
                name,
                title,
                split_name(dataset, split),
                measured,
                _attributions(setup, dataset) if attributing else _steered(setup, dataset, name),
                f"{folder_of(setup, dataset)}/{name}/cases.jsonl",
                _read_items,
                setup.settings(size, "split", "data_seed"),
            )
            tasks.append(replace(task, data=setup.caption(dataset).of_split(split), dev=split == "dev"))
            if name == "chat_answers":
                caption = Caption(
                    f"{setup.caption(dataset).title}, answer elsewhere",
                    "The rows whose answer is in neither the highlight nor the question, so that copying them fails.",
                )
                tasks.append(replace(tasks[-1], dataset=f"{task.dataset}/{ELSEWHERE}", subset=ELSEWHERE, data=caption))
    return tasks


def chat_claims(setup: FocusSetup) -> list[Claim]:
    tested = setup.params.chat.datasets if setup.params.split == "test" else []
    answered = [dataset for dataset in tested if "chat_answers" in TASKS[dataset]]
    claims = [
        Claim(
            "cached leave-one-out traces a chat model's answer better than word overlap",
            "Tracing a chat model",
            "cached_loo",
            ["word_overlap"],
            FALLS[:1],
            tested,
        ),
        Claim(
            "steering a chat model gives better answers than no highlight and than deleting the rest",
            "Steering beats deleting",
            "adaptive_offset",
            ["unsteered", "highlight_alone"],
            [HAS_ANSWER],
            answered,
        ),
    ]
    return [claim for claim in claims if claim.datasets]


def _attributions(setup: FocusSetup, dataset: str) -> list[Entry]:
    rivals = [Rival("loo", FALLS[0], "fall_at_1_in_percent_of_loo", PERCENT_OF)]
    rivals += [rival for metric in FALLS for rival in minus(metric, "context_cite", "word_overlap")]
    file = f"{folder_of(setup, dataset)}/attribution.jsonl"
    return [
        Entry(_system(setup, dataset, name, described, rivals=rivals if name == "cached_loo" else []), file)
        for name, described in ATTRIBUTIONS.items()
    ]


def _steered(setup: FocusSetup, dataset: str, task: str) -> list[Entry]:
    folder, entries = folder_of(setup, dataset), []
    rivals = [*minus(HAS_ANSWER, "unsteered", "highlight_alone"), *minus(SAYS_HIGHLIGHTED, "unsteered")]
    for method, (role, title, about) in STEERED.items():
        trained = method == "focus_vectors"
        keys = ["chat.train_size", "chat.dev_size", "chat.training"] * trained
        keys += ["chat.attention_offset"] * (method == "attention_offset")
        vectors = per_seed(
            setup.seeds[:1], model=f"{folder}/seed_{{seed}}/vectors.safetensors"
        )  # No claim rests on them
        parts = {"parts": vectors} if trained else {}
        file = f"{folder}/{task}{'/seed_{seed}' * trained}/outputs.jsonl"
        for strength in dict.fromkeys([1, *setup.params.chat.strengths] if method in OURS else [1]):
            named = (
                (method, title) if strength == 1 else (f"{method}_at_{strength:g}", f"{title} at strength {strength:g}")
            )
            compared = rivals if method in OURS and strength == 1 else []
            system = _system(setup, dataset, named[0], (role, named[1], about), *keys, rivals=compared, **parts)
            entries.append(Entry(system, file))
    return entries


def _system(
    setup: FocusSetup, dataset: str, name: str, described: tuple[Role, str, str], *keys: str, **rest: Any
) -> System:
    (role, title, about), settings = described, setup.settings("chat.backbone", "chat.answer_tokens", *keys)
    return System(name, title, about, role, settings, dataset=dataset, **rest)


def _read_items(path: Path) -> list[Item]:
    items = []
    for case in read_jsonl(path, Case):
        given = any(says(text, case.target) for text in [case.question, *(span.text for span in case.highlights)])
        marked = write_marks(case.source, case.highlights)
        items.append(Item(case.group, case.question, case.target, marked, [] if given else [ELSEWHERE]))
    return items
