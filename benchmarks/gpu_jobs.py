"""The time and GPU memory of the paper preset's longest jobs, on random models and made-up texts of the real sizes.

Each job's own function works through some of its rows, and the time is scaled to all its rows and epochs. Dev
scoring is left out. `python -m benchmarks.gpu_jobs 0.001` tries that share of the timed rows, on any device.
"""

import gc
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import torch

from benchmarks.generated_corpora import Writer
from benchmarks.random_models import save_random_model
from benchmarks.timing import OURS, Figure
from pellucid.aoa.train import train_reader
from pellucid.corpora.cloze import BLANK, Question
from pellucid.corpora.examples import LabelledText, ScoredPair, Triplet
from pellucid.experiments.focus.params import Variant
from pellucid.experiments.focus.steps.attribute import BLOCK_SOURCES
from pellucid.experiments.params import Params
from pellucid.focus.examples import FocusExample
from pellucid.focus.generator import Generator
from pellucid.focus.leave_one_out import score_for_highlights
from pellucid.focus.settings import FocusSettings
from pellucid.focus.train import fine_tune, train_vectors
from pellucid.models.backbones import load_encoder, load_encoder_decoder
from pellucid.models.devices import precision_for
from pellucid.parsing.parser import Parse
from pellucid.pipeline.params import load_params
from pellucid.rcmd.api import RCMDScorer
from pellucid.rcmd.train import train_scorer
from pellucid.selfexplain.phrases import ParsedExample
from pellucid.selfexplain.plain import train_plain
from pellucid.selfexplain.train import first_store, train_classifier
from pellucid.text.sentences import split_sentences
from pellucid.text.spans import LabelledSpan
from pellucid.text.words import split_words
from pellucid.training.settings import TrainingSettings

T = TypeVar("T")

CLASSIFICATION_ROWS = {"sst2_glue": 67_349, "sst5": 8544, "subj": 8000, "trec*": 5000}
FEWEST_ROWS = 4


class Bench:
    def __init__(self, share: float, folder: Path) -> None:
        self.folder, self.writer = folder, Writer(share)
        self.params = load_params(Path("params.yaml"), Params, {"preset": "paper"})

    def selfexplain(self) -> Iterator[Figure]:
        """It trains from one refresh of the concepts to the next, with a store as large as SST-5's."""
        own, folder = self.params.selfexplain, self.model("roberta")
        texts = [LabelledText(self.text(22), str(n % 2)) for n in self.rows(own.training, own.model.refresh_steps)]
        parsed = [ParsedExample(_in_three_phrases(row.text), row.label) for row in texts]
        shared: dict[str, Any] = {"training": _one_epoch(own.training), "seed": 0}
        layer = own.model.model_dump(include={"max_tokens", "dropout", "layer_rate_factor"})

        def jobs(step: str) -> dict[str, float]:
            return {f"selfexplain/{name}/*/{step}": n * own.training.epochs for name, n in CLASSIFICATION_ROWS.items()}

        backbone = load_encoder(folder)
        fresh = {"selfexplain/*/fresh": CLASSIFICATION_ROWS["sst2_glue"] * own.sufficiency.training.epochs}
        yield from _scaled(
            lambda rows: train_plain(backbone, rows, texts[:2], **layer, **shared), texts[::3], jobs("plain") | fresh
        )
        store = first_store(backbone, parsed, own.concepts, own.model.max_tokens)
        train = partial(train_classifier, backbone, store, parser=self.params.parser, settings=own.model, **shared)
        yield from _scaled(lambda rows: train(rows, parsed[:2]), parsed, jobs("train"))

    def rcmd(self) -> Iterator[Figure]:
        own = self.params.rcmd
        scorer = RCMDScorer(load_encoder(self.model("bert")), own.model, "rcmd")
        triplets = [Triplet(self.text(18), self.text(11), self.text(11)) for _ in self.rows(own.training, 80)]
        dev = [ScoredPair(row.a, row.b, n) for n, row in enumerate(triplets[:FEWEST_ROWS])]
        train = partial(train_scorer, temperature=own.temperature, max_tokens=own.train_tokens, seed=0)
        yield from _scaled(
            lambda rows: train(scorer, rows, dev, training=_one_epoch(own.training)),
            triplets,
            {"rcmd/*/train": 275_601 * own.training.epochs},
        )

    def dialogue(self) -> Iterator[Figure]:
        return self.focus("personachat_full", self.params.focus, "blenderbot", rows=65_719, sentences=8, target=16)

    def news(self) -> Iterator[Figure]:
        return self.focus("cnn_dailymail_full", self.params.focus.news, "bart", rows=287_113, sentences=32, target=70)

    def focus(
        self, name: str, own: Variant, family: str, *, rows: int, sentences: int, target: int
    ) -> Iterator[Figure]:
        """The sources nearly fill the window, so they take as much memory as any will."""
        generator = Generator(load_encoder_decoder(self.model(family)), FocusSettings(**own.model.model_dump()))
        generator.memory_mb, words = self.params.focus.memory_mb, own.model.max_source_tokens // sentences - 2

        def example() -> FocusExample:
            source = " ".join(f"A {sentence}." for sentence in self.writer.sentences(sentences, words - 1))
            spans = split_sentences(source)
            return FocusExample(source, self.text(target), spans, spans[:2])

        def attribute(examples: Sequence[FocusExample]) -> None:
            with precision_for(generator.backbone.model, mixed=self.params.focus.highlight_mixed_precision)():
                for start in range(0, len(examples), BLOCK_SOURCES):
                    score_for_highlights(generator, examples[start : start + BLOCK_SOURCES])

        examples, job = [example() for _ in self.rows(own.training, 200)], f"focus/{name}/*"
        tuning = {f"{job}/fine_tune": rows * own.fine_tuning.epochs}
        tuning[f"{job}/keywords"] = rows * own.keyword_training.epochs
        tune = partial(fine_tune, generator, dev=examples[:2], training=_one_epoch(own.fine_tuning), seed=0)
        yield from _scaled(tune, examples, tuning)
        yield from _scaled(
            attribute, examples[: len(examples) // 6 + 1], {f"{job}/attribute": rows / self.params.shards}
        )
        train = partial(train_vectors, generator, dev=examples[:2], training=_one_epoch(own.training), seed=0)
        yield from _scaled(train, examples, {f"{job}/train": rows * own.training.epochs})

    def aoa(self) -> Iterator[Figure]:
        own = self.params.aoa
        for name, documents, words, asked in [("cbt", 115_000, 470, 1), ("cnn", 95_000, 760, 4)]:
            contexts = [self.text(words).split() for _ in self.rows(own.training, 100)]
            queries = [[BLANK, *sentence.split()] for sentence in self.writer.sentences(asked)]
            passages = [[Question([text], query, text[0], text[:10]) for query in queries] for text in contexts]

            def train(rows: Sequence[list[Question]]) -> None:
                questions = [question for passage in rows for question in passage]
                train_reader(questions, rows[0], settings=own.model, training=_one_epoch(own.training), seed=0)

            yield from _scaled(train, passages, {f"aoa/{name}/*/train": documents * own.training.epochs})

    def model(self, family: str) -> Path:
        return save_random_model(family, ["A", ".", *self.writer.words], self.folder / family)

    def rows(self, training: TrainingSettings, steps: int) -> range:
        return self.writer.rows(steps * training.batch_size)

    def text(self, mean_words: int) -> str:
        """Lengths vary as those of real texts do, with a long tail."""
        return self.writer.sentences(1, max(round(self.writer.generator.gamma(5, mean_words / 5)), 3))[0]


def run(share: float = 1) -> Iterator[Figure]:
    if share == 1 and not torch.cuda.is_available():
        raise SystemExit("Error: the benchmark gpu_jobs needs an NVIDIA GPU.")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(share, Path(folder))
        for paper in (bench.selfexplain, bench.rcmd, bench.dialogue, bench.news, bench.aoa):
            yield from paper()


def _scaled(work: Callable[[Sequence[T]], object], rows: Sequence[T], jobs: Mapping[str, float]) -> Iterator[Figure]:
    """`jobs` has the rows that each whole job works through, by a pattern of job names."""
    work(rows[: max(len(rows) // 20, FEWEST_ROWS)])  # A GPU loads each kernel at its first use
    gc.collect()
    if on_gpu := torch.cuda.is_available():
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()
    started = time.perf_counter()
    work(rows)
    seconds_a_row = (time.perf_counter() - started) / len(rows)
    for pattern, count in jobs.items():
        yield Figure(pattern, OURS, "seconds", count * seconds_a_row)
        if on_gpu:
            yield Figure(pattern, OURS, "gpu_memory_mb", torch.cuda.max_memory_allocated() / 2**20)


def _one_epoch(training: TrainingSettings) -> TrainingSettings:
    return training.model_copy(update={"epochs": 1, "evaluations": 1})


def _in_three_phrases(text: str) -> Parse:
    words = [LabelledSpan(word.text, word.start, word.end, "NN") for word in split_words(text)]
    ends = [(first.start, last.end) for first, last in zip(words[:12:4], words[3::4], strict=False)]
    return Parse(text, words, [LabelledSpan(text[start:end], start, end, "NP") for start, end in ends])


if __name__ == "__main__":
    for figure in run(float(sys.argv[1])):
        print(f"{figure.work}: {figure.metric} {figure.value:.0f}", flush=True)
