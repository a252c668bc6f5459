"""Whether both copies of a repeated fact are credited, by a chat model's default method and by exact leave-one-out.

The paragraph that answers one of XQuAD's questions is given with two others. The sentence with the answer is added to
one of those too. The model's own answer is explained, where it holds the one that people marked.
"""

from collections.abc import Iterator
from statistics import fmean

from benchmarks.inputs import corpus_file
from benchmarks.timing import Figure
from pellucid import FocusGenerator, Span
from pellucid.corpora.xquad import read_xquad
from pellucid.experiments.focus.chat.cases import says
from pellucid.experiments.focus.steps.chat.hotpotqa import ASKING
from pellucid.models.backbones import SMALL_CHAT_MODEL
from pellucid.text.sentences import split_sentences

TEST_ARTICLES = slice(24, None)
ANSWER_TOKENS = 32


def run() -> Iterator[Figure]:
    generator, articles = (
        FocusGenerator.load(SMALL_CHAT_MODEL),
        read_xquad(corpus_file("xquad/xquad.en.json"))[TEST_ARTICLES],
    )
    generator.settings = generator.settings.model_copy(update={"max_target_tokens": ANSWER_TOKENS})
    both: dict[str, list[bool]] = {"cached_loo": [], "loo": []}
    traced: dict[str, list[bool]] = {"cached_loo": [], "loo": []}
    cases = [(article.paragraphs, asked) for article in articles for asked in article.paragraphs[0].qas[:2]]
    for (first, second, third, *_), asked in cases:
        answer, question = asked.answers[0], ASKING.format(asked.question)
        marked = Span.of(first.context, answer.answer_start, answer.answer_start + len(answer.text))
        fact = next(filter(marked.overlaps, split_sentences(first.context))).text
        passages = [second.context, first.context, f"{fact}\n\n{third.context}"]
        output = generator.steer(passages=passages, highlights=[], question=question).output
        for method in both if says(output, answer.text) else ():
            result = generator.attribute(passages=passages, target=output, question=question, method=method)
            both[method].append([sentence.text for sentence in result.sentences[:2]] == [fact, fact])
            traced[method].append(result.traced)
    for metric, found in {"percent_with_both_copies_first": both, "percent_traced": traced}.items():
        for method, hits in found.items():
            yield Figure(f"{len(hits)} right answers on XQuAD", method, metric, 100 * fmean(hits))
