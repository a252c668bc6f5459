"""Choose the attention offset by its perplexity on the dev set."""

import logging
from pathlib import Path

from pellucid.files import read_jsonl, write_json
from pellucid.focus.evaluate import surprisals
from pellucid.focus.examples import FocusExample
from pellucid.focus.measures import perplexity
from pellucid.focus.steering import AttentionOffset
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.steps.focus.loading import load_generator

logger = logging.getLogger(__name__)


def run(*, base: Path, dev: Path, attention_offsets: list[float], memory_mb: float, offset: Path) -> Outcome:
    generator, examples = load_generator(base, memory_mb), read_jsonl(dev, FocusExample)
    tried = {size: perplexity(surprisals(generator, examples, AttentionOffset(size))) for size in attention_offsets}
    best = min(tried, key=tried.__getitem__)
    write_json(offset, best)
    if len(tried) > 2 and best in (min(tried), max(tried)):
        logger.warning("The best offset, %g, is at the end of focus.attention_offsets. Add values past it.", best)
    notes = {f"dev_perplexity_at_{size:g}": round(own, 3) for size, own in tried.items()}
    return Outcome(notes={"offset": best} | notes)
