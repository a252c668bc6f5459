"""Each command on one row, on a file of the usual size, and on ten times that: its time and its peak memory."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

import psutil

from benchmarks import inputs
from benchmarks.timing import Figure
from pellucid.files import write_jsonl
from pellucid.focus.examples import write_marks
from pellucid.models.backbones import SMALL_ENCODER
from pellucid.text.words import plain_text


def run() -> Iterator[Figure]:
    reviews = [{"text": text} for text in inputs.reviews(1000)]
    dialogues = [example for example in inputs.dialogues(40) if example.highlights][:20]
    cloze = [
        {"document": plain_text(question.words()), "query": plain_text(question.query)}
        for question in inputs.questions(100)
    ]
    for verb, model, rows in [
        ("parse", None, reviews),
        ("classify", inputs.CLASSIFIER, reviews),
        ("compare", SMALL_ENCODER, [{"a": a, "b": b} for a, b in inputs.sts_pairs()[:1024]]),
        (
            "attribute",
            inputs.GENERATOR,
            [{"source": example.source, "target": example.target} for example in dialogues],
        ),
        (
            "steer",
            inputs.GENERATOR,
            [{"source": write_marks(example.source, example.highlights)} for example in dialogues],
        ),
        ("answer", inputs.READER, cloze),
    ]:
        command = [verb, *(["--model", str(model)] if model else [])]
        # The long file repeats the usual one, so it is exactly ten times the work. No copy shares a batch with another.
        for count in (1, len(rows), 10 * len(rows)):
            seconds, megabytes = _measure(command, list(islice(cycle(rows), count)))
            yield Figure(f"{count} rows", verb, "seconds", seconds)
            yield Figure(f"{count} rows", verb, "peak_mb", megabytes)


def _measure(command: Sequence[str], rows: Sequence[dict[str, str]]) -> tuple[float, float]:
    """Memory is sampled, since the kernel's own peak would start at that of this process."""
    with tempfile.TemporaryDirectory() as folder, Path(folder, "results").open("w+b") as results:
        write_jsonl(source := Path(folder, "rows.jsonl"), rows)
        started, peak = time.perf_counter(), 0
        with psutil.Popen(
            [sys.executable, "-m", "pellucid", *command, "--input", source, "--json"], stdout=results
        ) as process:
            while process.poll() is None:
                peak = max(peak, process.memory_info().rss)
                time.sleep(0.02)
        seconds = time.perf_counter() - started
        results.seek(0)
        if process.returncode or sum(1 for _ in results) != len(rows):
            raise subprocess.CalledProcessError(process.returncode, command)
    return seconds, peak / 1e6
