"""The rows of the focus table. Each data set has its own, since each has its own generator and settings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from pellucid.experiments.focus import metrics
from pellucid.experiments.focus.params import FocusParams, Recipe
from pellucid.pipeline.captions import backbone_title
from pellucid.pipeline.declarations import Entry, Parts, Rival, Role, System, minus, per_seed, split_name
from pellucid.pipeline.schema import Setup
from pellucid.pipeline.statistics import PERCENT_CHANGE, PERCENT_LOWER

FocusSetup = Setup[FocusParams]

MODEL_FREE = {
    "random": ("Random", "Any sentence."),
    "first_sentence": ("First sentence", "Always the source's first sentence."),
    "last_sentence": ("Last sentence", "Always the source's last sentence."),
    "word_overlap": ("Word overlap", "The sentence that shares most words with the target."),
}
ATTRIBUTIONS: dict[str, tuple[Role, str, str]] = {
    "loo": ("paper", "Leave-one-out", "The fall in the target's log probability without the sentence."),
    "attention": ("baseline", "Attention", "The cross-attention on the sentence, over all heads and layers."),
    "gradient_norm": ("baseline", "Gradient norm", "The norms of the gradient at the sentence's embeddings."),
    "gradient_x_input": ("baseline", "Gradient × input", "The products of that gradient with the embeddings."),
}
"""Each is a method of `focus/attribution.py`."""

VECTORS, NO_HIGHLIGHT, SIBLING = "focus_vectors", "vectors_without_highlights", "focus_vectors_sibling_highlight"
STEERED: dict[str, tuple[Role, str, str]] = {
    "unsteered": ("baseline", "Unsteered", "The fine-tuned generator, which is shown no highlight."),
    "padding": ("baseline", "Padding", "All but the highlights is replaced by padding."),
    "keywords": ("baseline", "Keywords", "A copy that is fine-tuned further gets the highlights' rarest words first."),
    "attention_offset": ("baseline", "Attention offset", "A constant is added to the highlights' attention logits."),
    NO_HIGHLIGHT: ("control", "Vectors without highlights", "The same vectors, trained with nothing highlighted."),
    SIBLING: ("control", "Vectors on the sibling's highlight", "The highlight is that of the source's other target."),
    VECTORS: ("paper", "Focus vectors", "Trained vectors scale and shift the highlights' states in a frozen model."),
}
CONTROLS = (NO_HIGHLIGHT, SIBLING)
"""No claim rests on these, so they have the main backbone and the first seed alone."""


@dataclass(frozen=True)
class Systems:
    setup: FocusSetup
    dataset: str
    other: str = ""
    """One of `other_backbones`, or empty for the data set's main one."""

    @property
    def folder(self) -> str:
        return f"{self.setup.folder}/{self.dataset}"

    @property
    def seed_folder(self) -> str:
        """The folder of all that is trained under one `seed`."""
        return f"{self.folder}{f'/backbones/{self.other}' if self.other else ''}/seed_{{seed}}"

    @property
    def backbone_title(self) -> str:
        """With its name in params.yaml, if two of the data set's backbones are the same model."""
        titles = {each.other: backbone_title(*each.settings("backbone").values()) for each in self.on_every_backbone()}
        title = titles.pop(self.other)
        return f"{title}, {self.other}" if self.other and title in titles.values() else title

    @property
    def label(self) -> str:
        """The table's name for the data."""
        return split_name(self.dataset, self.setup.params.split)

    def on_every_backbone(self) -> list["Systems"]:
        return [replace(self, other=name) for name in ["", *self.setup.params.backbones_on(self.dataset)]]

    def row(self, name: str) -> str:
        """Another backbone's name is put before those of its systems."""
        return f"{self.other}_{name}" if self.other else name

    def settings(self, *keys: str) -> dict[str, Any]:
        """A news set has its own values, under the same keys, and so has another backbone."""
        params = self.setup.params
        variant = params.news if params.is_news(self.dataset) else None
        if self.other:
            changes = {key: getattr(params.other_backbones[self.other], key) for key in Recipe.model_fields}
            variant = (variant or params).model_copy(update=changes)
        return self.setup.settings(*keys, variant=variant)

    def data_keys(self) -> list[str]:
        """Those that the data set's reader takes. A user's own texts are never cut."""
        params, sizes = self.setup.params, ["train_size", "dev_contexts", "test_contexts", "data_seed"]
        if self.dataset in params.own_data:
            return sizes
        return [*sizes, "article_words" if params.is_news(self.dataset) else "utterances"]

    def attributions(self) -> list[Entry]:
        entries = [
            Entry(
                self._system(name, "baseline", title, about, rivals=_against_in_precision("loo")),
                f"{self.folder}/model_free.jsonl",
            )
            for name, (title, about) in MODEL_FREE.items()
        ]
        entries += [entry for systems in self.on_every_backbone() for entry in systems._by_the_generator()]
        for name, function in self.setup.params.own_systems.items():
            model = self._built("unsteered") if function.with_model else None
            rivals = _against_in_precision("word_overlap", "loo")
            system = function.declare(name, self.setup.paper, rivals, model, self.dataset)
            entries.append(Entry(system, f"{function.folder(self.folder, name)}/attribution.jsonl"))
        return entries

    def _by_the_generator(self) -> Iterator[Entry]:
        """Word overlap's own row compares it with the main backbone's leave-one-out alone."""
        settings, parts = self._built("unsteered")
        for name, described in ATTRIBUTIONS.items():
            if name == "loo":
                rivals = _against_in_precision("word_overlap") if self.other else []
            else:
                rivals = [
                    replace(rival, system=self.row("loo"), called="leave-one-out")
                    for rival in _against_in_precision("loo")
                ]
            system = self._system(name, *described, settings=settings | {"method": name}, parts=parts, rivals=rivals)
            yield Entry(system, f"{self.seed_folder}/attribution.jsonl", name)

    def cut_off(self) -> Entry:
        about = (
            "The highlights that no method can find, since they lie past the window or in a dropped turn of the chat."
        )
        settings = self.settings("backbone", "model.max_source_tokens", "model.prompt")
        system = self._system("cut_off", "control", "Highlights cut off", about, settings=settings)
        return Entry(system, f"{self.seed_folder}/attribution.jsonl".format(seed=self.setup.shared.seed))

    def steered(self) -> list[Entry]:
        about, settings = "Token counts of the training targets.", self.settings("backbone", "model.max_target_tokens")
        unigram = self._system("unigram", "baseline", "Unigram", about, settings=settings)
        entries = [entry for systems in self.on_every_backbone() for entry in systems._steered()]
        return [Entry(unigram, f"{self.folder}/unigram.jsonl"), *entries]

    def _steered(self) -> Iterator[Entry]:
        names = [name for name in STEERED if not (self.other and name in CONTROLS)]
        for name in names:
            settings, parts = self._built(name)
            others = [other for other in names if other != name] if name == VECTORS else []
            rivals = [
                replace(rival, system=self.row(other), row=self.row(rival.row))
                for other in others
                for rival in _against(other)
            ]
            system = self._system(name, *STEERED[name], settings=settings, parts=parts, rivals=rivals)
            yield Entry(system, f"{self.seed_folder}/predictions/{name}.jsonl", name)

    def dial(self) -> dict[str, dict[float, Entry]]:
        """Two methods at each strength. No claim rests on the dial, so it has the first seed alone."""
        curves: dict[str, dict[float, Entry]] = {}
        for method in (VECTORS, "attention_offset"):
            (role, title, about), (settings, parts), seed = STEERED[method], self._built(method), self.setup.shared.seed
            for strength in self.setup.params.dial.strengths:
                name, defined = f"{method}_at_{strength:g}", settings | {"strength": strength}
                system = self._system(
                    name, role, f"{title} at strength {strength:g}", about, settings=defined, parts={seed: parts[seed]}
                )
                curves.setdefault(method, {})[strength] = Entry(system, f"{self.folder}/dial.jsonl")
        return curves

    def targets(self) -> Entry:
        system = self._system(
            "targets", "control", "The data's own targets", "Each target, judged as if it were an output."
        )
        return Entry(system, f"{self.folder}/dial.jsonl")

    def _built(self, name: str) -> tuple[dict[str, Any], Parts]:
        """The settings and parts of a steered system."""
        keys = ["backbone", "model", "fine_tuning", "devices", "memory_mb"]
        generator = f"{self.seed_folder}/fine_tuned/pellucid.json"
        highlight_keys = ["highlight_size", "highlight_mixed_precision", "highlights"]
        shards = {
            f"highlights_{n}": f"{self.seed_folder}/attributions/{n}.jsonl" for n in range(self.setup.shared.shards)
        }
        if name in ("unsteered", "padding"):
            files = {"model": generator}
        elif name == "attention_offset":
            keys += ["attention_offsets"]
            files = {"model": generator, "offset": f"{self.seed_folder}/attention_offset.json"}
        elif name == "keywords":
            keys += [*highlight_keys, "keywords", "keyword_training"]
            files = {"fine_tuning": generator, **shards, "model": f"{self.seed_folder}/keyword_model/pellucid.json"}
        else:
            keys += [*highlight_keys, "training"]
            vectors = f"{self.seed_folder}/{NO_HIGHLIGHT if name == NO_HIGHLIGHT else VECTORS}.safetensors"
            files = {"fine_tuning": generator, **shards, "model": vectors}
        once = name in CONTROLS or (self.other and not self.setup.params.other_backbones[self.other].repeated)
        return self.settings(*keys), per_seed(self.setup.seeds[:1] if once else self.setup.seeds, **files)

    def _system(self, name: str, role: Role, title: str, about: str, **rest: Any) -> System:
        title = f"{title} ({self.backbone_title})" if self.other else title
        return System(self.row(name), title, about, role, dataset=self.dataset, **rest)


def _against_in_precision(*rivals: str) -> list[Rival]:
    return minus(metrics.PRECISION, *rivals) + minus(metrics.PERSONA_PRECISION, *rivals)


def _against(rival: str) -> list[Rival]:
    """The table has a row for the focus vectors' lead over each rival."""
    row, subset = f"{VECTORS}_against_{rival}", metrics.SIBLING_DIFFERS if rival == SIBLING else ""
    return [
        Rival(rival, metrics.PERPLEXITY, "perplexity_minus_rival_in_percent", PERCENT_CHANGE, row, subset),
        Rival(rival, metrics.PERPLEXITY, "percent_of_rows_won", PERCENT_LOWER, row, subset),
        *(Rival(rival, metric, f"{metric.name}_minus_rival", row=row, subset=subset) for metric in metrics.OVERLAPS),
    ]
