"""How long the paper preset's longest jobs would take on this GPU, and how much of its memory.

Each runs under that preset's settings on a few batches of made-up text, with a model of the real shape and random
weights, so it needs no network. Its rate is then scaled to the real number of rows.
"""

import re
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from benchmarks.generated_corpora import Writer
from benchmarks.timing import OURS, Figure
from pellucid.aoa.train import train_reader
from pellucid.corpora.cloze import BLANK, Question
from pellucid.corpora.examples import LabelledText, ScoredPair, Triplet
from pellucid.experiments.focus.params import Variant
from pellucid.experiments.params import Params
from pellucid.focus.evaluate import outputs
from pellucid.focus.examples import FocusExample
from pellucid.focus.generator import Generator
from pellucid.focus.leave_one_out import score_for_highlights
from pellucid.focus.settings import FocusSettings
from pellucid.focus.train import fine_tune, train_vectors
from pellucid.models.backbones import Backbone
from pellucid.models.devices import default_device, precision_for
from pellucid.parsing.parser import Parse
from pellucid.pipeline.params import load_params
from pellucid.rcmd.api import RCMDScorer
from pellucid.rcmd.train import train_scorer
from pellucid.selfexplain.phrases import ParsedExample
from pellucid.selfexplain.plain import train_plain
from pellucid.selfexplain.train import first_store, train_classifier
from pellucid.text.spans import LabelledSpan, Span
from pellucid.training.settings import TrainingSettings

SPECIAL = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
TOKEN_IDS = {"bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 0}
PARAMS = load_params(Path("params.yaml"), Params, {"preset": "paper"})
WRITER = Writer(1)

Job = Callable[[int], Callable[[], object]]
"""Given a number of rows, it prepares them and returns the work to time."""


def sides(heads: int, width: int, encoder_layers: int, decoder_layers: int) -> dict[str, int]:
    shape = {"d_model": width, "encoder_layers": encoder_layers, "decoder_layers": decoder_layers}
    for side in ("encoder", "decoder"):
        shape |= {f"{side}_attention_heads": heads, f"{side}_ffn_dim": 4 * width}
    return shape


SHAPES = {
    "roberta": {"vocab_size": 50_265},
    "bert": {"vocab_size": 30_522},
    "bart": {"vocab_size": 50_265, **sides(12, 768, 6, 6)},
    "blenderbot": {"vocab_size": 8008, **sides(32, 1280, 2, 12)},
}
BEAMS = {"bart": 4, "blenderbot": 10}


def backbone(family: str) -> Backbone:
    """Each made-up word is one token."""
    config = transformers.AutoConfig.for_model(family, **SHAPES[family], **TOKEN_IDS)
    words = [*SPECIAL.values(), *WRITER.words][: config.vocab_size]
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)])
    kind = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModel
    with default_device():
        model = kind.from_config(config).eval()
    return Backbone(model, transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **SPECIAL), family)


def once(training: TrainingSettings) -> dict[str, object]:
    return {"training": training.model_copy(update={"epochs": 1, "evaluations": 1}), "seed": 0}


def plain(rows: int) -> Callable[[], object]:
    params = PARAMS.selfexplain
    texts = [LabelledText(text, str(n % 2)) for n, text in enumerate(WRITER.sentences(rows, 12))]
    layer = params.model.model_dump(include={"max_tokens", "dropout", "layer_rate_factor"})
    return partial(train_plain, backbone("roberta"), texts, texts[:8], **layer, **once(params.training))


def selfexplain(rows: int) -> Callable[[], object]:
    params, encoder, examples = PARAMS.selfexplain, backbone("roberta"), []
    for n, text in enumerate(WRITER.sentences(rows, 12)):
        words, pairs = (
            [LabelledSpan(found[0], *found.span(), "NP") for found in re.finditer(pattern, text)]
            for pattern in (r"\w+", r"\w+ \w+")
        )
        examples.append(ParsedExample(Parse(text, words, pairs), str(n % 2)))
    store = first_store(encoder, examples, params.concepts, params.model.max_tokens)
    settings = {"parser": PARAMS.parser, "settings": params.model, **once(params.training)}
    return partial(train_classifier, encoder, store, examples, examples[:8], **settings)


def clrcmd(rows: int) -> Callable[[], object]:
    params, triplets = PARAMS.rcmd, [Triplet(*WRITER.sentences(3, 24)) for _ in range(rows)]
    dev = [ScoredPair(row.a, row.b, n) for n, row in enumerate(triplets[:8])]
    settings = {"temperature": params.temperature, "max_tokens": params.train_tokens, **once(params.training)}
    return partial(train_scorer, RCMDScorer(backbone("bert"), params.model), triplets, dev, **settings)


def focus(work: str, family: str, sentences: int, words: int, target_words: int, rows: int) -> Callable[[], object]:
    params: Variant = PARAMS.focus.news if family == "bart" else PARAMS.focus
    generator = Generator(backbone(family), FocusSettings(**params.model.model_dump() | {"beams": BEAMS[family]}))
    generator.memory_mb, examples = PARAMS.focus.memory_mb, []
    for target in WRITER.sentences(rows, target_words):
        source = "\n".join(WRITER.sentences(sentences, words))
        spans = [Span.of(source, *line.span()) for line in re.finditer(".+", source)]
        examples.append(FocusExample(source, target, spans, spans[:1]))
    return {
        "fine_tune": partial(fine_tune, generator, examples, examples[:8], **once(params.fine_tuning)),
        "attribute": precision_for(generator.backbone.model, mixed=PARAMS.focus.highlight_mixed_precision)()(
            partial(score_for_highlights, generator, examples)
        ),
        "train": partial(train_vectors, generator, examples, examples[:8], **once(params.training)),
        "predict": partial(outputs, generator, examples),
    }[work]


def reader(sentences: int, per_document: int, rows: int) -> Callable[[], object]:
    questions = []
    for _ in range(rows // per_document):
        context = [sentence.split() for sentence in WRITER.sentences(sentences, 23)]
        candidates = list(dict.fromkeys(context[0]))[:10]
        questions += [Question(context, [BLANK, *query], candidates[0], candidates) for query in context[:per_document]]
    return partial(train_reader, questions, questions[:8], settings=PARAMS.aoa.model, **once(PARAMS.aoa.training))


def jobs() -> Iterator[tuple[str, Job, int, int]]:
    """Each with the rows to time, and the rows that the real job goes through over all its epochs."""
    sst2 = 67_349 * PARAMS.selfexplain.training.epochs
    yield "selfexplain/sst2_glue/plain", plain, 2400, sst2
    yield "selfexplain/sst2_glue/train", selfexplain, 2400, sst2
    yield "rcmd/train", clrcmd, 6400, 275_601 * PARAMS.rcmd.training.epochs
    for name, params, shape, train, test, timed in [
        ("personachat_full", PARAMS.focus, ("blenderbot", 7, 14, 16), 65_719, 2894, 1280),
        ("cnn_dailymail_full", PARAMS.focus.news, ("bart", 28, 30, 70), 287_113, 3000, 640),
    ]:
        yield f"focus/{name}/fine_tune", partial(focus, "fine_tune", *shape), timed, train * params.fine_tuning.epochs
        yield f"focus/{name}/attribute", partial(focus, "attribute", *shape), timed // 5, train
        yield f"focus/{name}/train", partial(focus, "train", *shape), timed, train * params.training.epochs
        yield f"focus/{name}/predict", partial(focus, "predict", *shape), timed // 10, test
    yield "aoa/cbt/train", partial(reader, 20, 1), 3200, 120_769 * PARAMS.aoa.training.epochs
    yield "aoa/cnn/train", partial(reader, 33, 4), 6400, 380_298 * PARAMS.aoa.training.epochs


def run() -> Iterator[Figure]:
    if default_device().type != "cuda":
        raise SystemExit("Error: paper_jobs needs an NVIDIA GPU.")
    for name, job, rows, real_rows in jobs():
        job(max(rows // 10, 16))()  # The first batches compile kernels
        work = job(rows)
        torch.cuda.reset_peak_memory_stats()
        started = time.perf_counter()
        work()
        torch.cuda.synchronize()
        rate = rows / (time.perf_counter() - started)
        yield Figure(name, OURS, "rows_per_second", rate)
        yield Figure(name, OURS, "hours", real_rows / rate / 3600)
        yield Figure(name, OURS, "gpu_memory_gb", torch.cuda.max_memory_allocated() / 2**30)
        del work
