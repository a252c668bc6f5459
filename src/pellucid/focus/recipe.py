"""A generator with focus vectors, from pairs of sources and targets."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from pellucid.corpora.examples import hold_out
from pellucid.errors import InputError
from pellucid.focus import train as stages
from pellucid.focus.api import FocusGenerator
from pellucid.focus.chat.recipe import fit_chat_vectors
from pellucid.focus.evaluate import surprisals
from pellucid.focus.examples import FocusExample, read_marks
from pellucid.focus.leave_one_out import score_for_highlights
from pellucid.focus.measures import perplexity
from pellucid.focus.settings import HighlightSettings
from pellucid.focus.sources import checked_question
from pellucid.focus.steering import Vectors
from pellucid.focus.tokens import read_source, read_target
from pellucid.models.backbones import SMALL_GENERATOR
from pellucid.models.many import one_each
from pellucid.resuming import map_in_blocks
from pellucid.text.sentences import split_sentences
from pellucid.text.spans import ScoredSpan, Span
from pellucid.text.subwords import require_texts
from pellucid.training.trained import DEV_SHARE, SEED, DevScore, Trained, require_enough, require_parallel, schedule

logger = logging.getLogger(__name__)

MAX_DEV = 100
BLOCK_ROWS = 20
OFFSETS = (0.25, 0.5, 1.0, 2.0, 3.0)


def fit_generator(
    sources: Sequence[str],
    targets: Sequence[str] | None = None,
    *,
    question: str | Sequence[str | None] | None = None,
    backbone: str = SMALL_GENERATOR,
    fine_tune: bool | None = None,
    prompt: str | None = None,
    epochs: int | None = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    seed: int = SEED,
) -> Trained[FocusGenerator]:
    """Train vectors on the frozen model. A source with no [[marks]] is highlighted by leave-one-out.

    `fine_tune` first trains the whole model on the task, for an epoch. By default only the default backbone is,
    since it knows no task. `epochs` and `learning_rate` are the vectors'.

    A chat model needs no `targets`: it writes its own. `question` is one for all the sources, or one for each.

    Example:
        fit_generator(articles, headlines).model.save("model")
    """
    require_parallel(sources=sources, targets=targets)
    marked = list(map(read_marks, require_texts(sources, "source")))
    written = [""] * len(marked) if targets is None else require_texts(targets, "target")
    rows = [
        FocusExample(source, target, split_sentences(source), spans, question=checked_question(asked))
        for (source, spans), target, asked in zip(
            marked, written, one_each(question, len(marked), "question"), strict=True
        )
    ]
    require_enough(len({row.source for row in rows}), "sources")
    generator, histories = FocusGenerator.load(backbone), {}
    if prompt is not None:
        generator.settings = generator.settings.model_copy(update={"prompt": prompt})
    if generator.is_chat:
        if fine_tune:
            raise InputError("A chat model is never fine-tuned. Only its focus vectors are trained.")
        return fit_chat_vectors(
            generator, rows, epochs=epochs, batch_size=batch_size, learning_rate=learning_rate, seed=seed
        )
    if targets is None:
        raise InputError(
            f"{backbone} is an encoder-decoder, and needs a target for each source. A chat model does not."
        )
    batch_size, learning_rate = (
        8 if batch_size is None else batch_size,
        3e-3 if learning_rate is None else learning_rate,
    )
    train, dev = hold_out(rows, DEV_SHARE, seed, text=lambda row: row.source, at_most=MAX_DEV)
    training = schedule(len(train), epochs, range(1, 3), batch_size, learning_rate, warmup=0)
    for name, read in [("sources", read_source), ("targets", read_target)]:
        if cut := sum(bool(read(generator.backbone, row, generator.settings).unread) for row in rows):
            logger.warning("%d of %d %s pass the model's window, and their ends are not read.", cut, len(rows), name)

    if backbone == SMALL_GENERATOR if fine_tune is None else fine_tune:
        logger.info("Fine-tuning on %d pairs, with %d held out.", len(train), len(dev))
        rate = 5e-4 if "t5" in generator.backbone.model.config.model_type else 3e-5
        tuning = schedule(len(train), 1, range(1, 2), batch_size, rate, evaluations=2)
        histories["fine_tuning"] = stages.fine_tune(generator, train, dev, training=tuning, seed=seed)
    logger.info("Finding the sentences behind each target.")
    train, dev = _highlighted(generator, train), _highlighted(generator, dev)
    logger.info("Training the vectors for %d epochs.", training.epochs)
    histories["vectors"] = stages.train_vectors(generator, train, dev, training=training, seed=seed)

    offsets = stages.tune_offset(generator, dev, OFFSETS)
    assert generator.vectors is not None
    values = {
        "unsteered": perplexity(surprisals(generator, dev)),
        "attention_offset": min(offsets.values()),
        "focus_vectors": perplexity(surprisals(generator, dev, Vectors(generator.vectors))),
    }
    settings = {"backbone": generator.backbone.origin, "seed": seed, "train_size": len(train)}
    return Trained(
        generator,
        [DevScore(system, "perplexity", value, len(dev)) for system, value in values.items()],
        histories,
        settings | {"fine_tune": "fine_tuning" in histories, "model": generator.settings, "training": training},
    )


def _highlighted(generator: FocusGenerator, rows: Sequence[FocusExample]) -> list[FocusExample]:
    """No more sentences than the target has."""

    def best(row: FocusExample, scored: list[ScoredSpan]) -> FocusExample:
        settings = HighlightSettings(max_sentences=len(split_sentences(row.target)))
        chosen = [scored[place] for place in settings.choose([sentence.score for sentence in scored])]
        return replace(row, highlights=[Span(span.text, span.start, span.end) for span in chosen])

    def highlight(block: Sequence[FocusExample]) -> list[FocusExample]:
        scored = iter(score_for_highlights(generator, [row for row in block if not row.highlights]))
        return [row if row.highlights else best(row, next(scored)) for row in block]

    return list(map_in_blocks(highlight, rows, FocusExample, block=BLOCK_ROWS, description="leave-one-out"))
