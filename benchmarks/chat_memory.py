"""The time and peak memory of `pellucid attribute` with a chat model, as the source grows."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from transformers import AutoTokenizer

from benchmarks.inputs import hotpot_questions
from benchmarks.timing import Figure
from pellucid.models.backbones import SMALL_CHAT_MODEL


def run() -> Iterator[Figure]:
    questions, tokenizer = hotpot_questions(10), AutoTokenizer.from_pretrained(SMALL_CHAT_MODEL)
    passages = [text for asked in questions for text in asked.context.texts()]
    totals = list(accumulate(len(tokenizer(f"{text}\n\n")["input_ids"]) for text in passages))
    for most in (2000, 4000, 8100):
        count = sum(total <= most for total in totals)
        row = {"passages": passages[:count], "question": questions[0].question, "target": questions[0].answer}
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "row.jsonl")).write_text(json.dumps(row))
            command = [sys.executable, "-m", "pellucid", "attribute", "--model", SMALL_CHAT_MODEL, "--input", str(file)]
            started = time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        if status:
            raise SystemExit(f"Error: attribute failed on {totals[count - 1]} tokens.")
        yield Figure(f"{totals[count - 1]} tokens", "cached_loo", "seconds", time.perf_counter() - started)
        yield Figure(f"{totals[count - 1]} tokens", "cached_loo", "peak_mb", usage.ru_maxrss / 1024)
