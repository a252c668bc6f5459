"""Whether both copies of a repeated fact are credited, by a chat model's default method and by exact leave-one-out.

The paragraph that answers one of XQuAD's questions is given with two others. The sentence with the answer is added to
one of those too, and the answer to explain is the one that people marked.
"""

from collections.abc import Iterator
from statistics import fmean

from benchmarks.inputs import SEED, corpus_file
from benchmarks.timing import Figure
from pellucid import FocusGenerator, Span
from pellucid.corpora.examples import seeded_subset
from pellucid.corpora.xquad import read_xquad
from pellucid.models.backbones import SMALL_CHAT_MODEL
from pellucid.text.sentences import split_sentences

QUESTIONS = 20


def run() -> Iterator[Figure]:
    generator, articles = FocusGenerator.load(SMALL_CHAT_MODEL), read_xquad(corpus_file("xquad/xquad.en.json"))[1::2]
    both: dict[str, list[bool]] = {"cached_loo": [], "loo": []}
    traced: dict[str, list[bool]] = {"cached_loo": [], "loo": []}
    for article in seeded_subset(articles, QUESTIONS, SEED):
        first, second, third, *_ = article.paragraphs
        asked, (answer, *_) = first.qas[0], first.qas[0].answers
        marked = Span.of(first.context, answer.answer_start, answer.answer_start + len(answer.text))
        fact = next(filter(marked.overlaps, split_sentences(first.context))).text
        passages = [second.context, first.context, f"{fact}\n\n{third.context}"]
        for method in both:
            result = generator.attribute(passages=passages, target=answer.text, question=asked.question, method=method)
            both[method].append([sentence.text for sentence in result.sentences[:2]] == [fact, fact])
            traced[method].append(result.traced)
    for metric, found in {"percent_with_both_copies_first": both, "percent_traced": traced}.items():
        for method, hits in found.items():
            yield Figure(f"{QUESTIONS} XQuAD questions", method, metric, 100 * fmean(hits))
