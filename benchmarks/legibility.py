"""How often the warning that a model can read little of a text is given, for English and multilingual models."""

from collections.abc import Iterator
from statistics import fmean

from transformers import AutoTokenizer

from benchmarks.inputs import LANGUAGES, paragraphs
from benchmarks.timing import Figure
from pellucid.text.legibility import legibility_warning
from pellucid.text.sentences import split_sentences
from pellucid.text.subwords import split_subwords

MODELS = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "FacebookAI/roberta-base",
    "google/flan-t5-small",
    "google-bert/bert-base-multilingual-cased",
    "FacebookAI/xlm-roberta-base",
)


def run() -> Iterator[Figure]:
    for model in MODELS:
        tokenizer = AutoTokenizer.from_pretrained(model)
        for language in LANGUAGES:
            texts = [span.text for paragraph in paragraphs(language) for span in split_sentences(paragraph)]
            read = zip(texts, split_subwords(tokenizer, texts, 512), strict=True)
            warned = fmean(bool(legibility_warning(tokenizer, {"text": text}, found.unknown)) for text, found in read)
            yield Figure(f"XQuAD's sentences, {language}", model, "percent_warned", 100 * warned)
