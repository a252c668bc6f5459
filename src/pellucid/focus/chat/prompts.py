"""A source, a question and an answer, as a chat model reads them."""

from dataclasses import dataclass, replace
from typing import Any

from jinja2 import TemplateError

from pellucid.errors import InputError
from pellucid.focus.examples import FocusExample
from pellucid.focus.settings import FocusSettings
from pellucid.models.backbones import Backbone
from pellucid.text.spans import Span, merged
from pellucid.text.subwords import Subwords, as_prefix, trimmed

TEMPLATE = "{source}\n\n{question}"
PLAIN = "Text: {}\nAnswer:"
"""Around the message, for a model that has no chat template."""

_PLACE = "\ue000{}\ue000"
"""Stands for a user's text while the templates are filled in, so that nothing in it is taken for a part of one."""

Token = tuple[int, int, int]
"""Its id, and its start and end in a text."""


@dataclass(frozen=True)
class Prompt:
    source: Subwords
    """Everything up to the source's last token, with offsets into the source."""
    question: list[int]
    """The rest of the prompt."""
    answer: Subwords


def build_prompt(backbone: Backbone, example: FocusExample, settings: FocusSettings) -> Prompt:
    """The end of a source is cut off until the question and the answer fit too. Room is left for one to be written."""
    tokenizer, window = backbone.tokenizer, backbone.conventions.window()
    space = "" if tokenizer.chat_template or not example.target else " "
    tokens = _tokenise(tokenizer, [(space, False), (example.target, True)], special=False)
    kept = min(len(tokens), window // 2)
    end = tokens[kept][1] - len(space) if tokens[kept:] else len(example.target)
    answer = _subwords(tokenizer, tokens[:kept], example.target, len(space), end)
    room = min(window - (kept or settings.max_target_tokens), settings.max_source_tokens)

    before, after = _frame(tokenizer, example, settings)
    start, end = sum(len(text) for text, _ in before), len(example.source)
    while True:
        parts = [*before, (example.source[:end], True), *after]
        tokens = _tokenise(tokenizer, parts, special=not tokenizer.chat_template)
        inside = [n for n, (_, first, last) in enumerate(tokens) if last > start and first < start + end]
        if (excess := len(tokens) - room) <= 0:
            break
        if excess >= len(inside):
            raise InputError(f"The question and the prompt leave no room for the source in {room} tokens.")
        end = len(example.source[: tokens[inside[-excess]][1] - start].rstrip())
    split = min(inside[-1] + 1 if inside else len(tokens), len(tokens) - 1)
    source = _subwords(tokenizer, tokens[:split], example.source, start, end)
    return Prompt(source, [token for token, *_ in tokens[split:]], answer)


def without(example: FocusExample, spans: list[Span]) -> FocusExample:
    """Delete the spans from the source. Of the white space on the two sides of each, the wider break stays."""
    source = example.source
    for span in reversed(merged(source, spans)):
        before, after = source[: span.start], source[span.end :]
        gaps = before[len(before.rstrip()) :], after[: len(after) - len(after.lstrip())]
        gap = max(gaps, key=lambda gap: (gap.count("\n"), len(gap))) if before.strip() and after.strip() else ""
        source = before.rstrip() + gap + after.lstrip()
    return replace(example, source=source, sentences=[], highlights=[])


def _frame(tokenizer: Any, example: FocusExample, settings: FocusSettings) -> list[list[tuple[str, bool]]]:
    """What comes before the source, and what after it, in parts that each say whether they are a user's text."""
    prompt = as_prefix(settings.prompt if example.prompt is None else example.prompt)
    texts = {"prompt": prompt, "question": example.question, "system": settings.system_prompt}
    template = settings.template or TEMPLATE
    if example.question and "{question}" not in template:
        raise InputError("There is a question, and the template has no {question} to put it in.")
    message = template.replace("{source}", _PLACE.format("prompt") + _PLACE.format("source"))
    message = message.replace("{question}", _PLACE.format("question") * bool(example.question)).strip()
    system = _PLACE.format("system") * bool(settings.system_prompt)
    sides = _render(tokenizer, system, message).split(_PLACE.format("source"))
    if len(sides) != 2:
        raise InputError("The model's chat template does not repeat a user's message once and as it is.")
    return [
        [(texts[part], True) if n % 2 else (part, False) for n, part in enumerate(side.split("\ue000"))]
        for side in sides
    ]


def _render(tokenizer: Any, system: str, message: str) -> str:
    if not tokenizer.chat_template:
        return f"{system}\n\n".lstrip() + PLAIN.format(message)
    turns = [*[{"role": "system", "content": system}] * bool(system), {"role": "user", "content": message}]
    try:
        return str(
            tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True, enable_thinking=False)
        )
    except TemplateError as error:
        if not system:
            raise InputError(f"The model's chat template fails: {error}") from None
        return _render(tokenizer, "", f"{system}\n\n{message}")  # Some, such as Gemma 2's, have no system turn


def _tokenise(tokenizer: Any, parts: list[tuple[str, bool]], *, special: bool) -> list[Token]:
    """The parts are tokenised as one text, as the model's makers do. A template's token in a user's part is split."""
    text = "".join(part for part, _ in parts)
    from_user = [users for part, users in parts for _ in part]
    template = str(tokenizer.chat_template or "")
    reserved = {
        number
        for number, token in tokenizer.added_tokens_decoder.items()
        if token.special or (token.content.strip() and token.content in template)
    } - ({tokenizer.unk_token_id} - {tokenizer.eos_token_id})

    def tokens(start: int, end: int, *, special: bool = False) -> list[Token]:
        options = {"add_special_tokens": special, "split_special_tokens": False, "verbose": False}
        encoding = tokenizer([text[start:end]], **options).encodings[0]
        found = []
        for token, (first, last) in zip(encoding.ids, encoding.offsets, strict=True):
            first, last = start + first, start + last
            middle = last - len(text[first:last].lstrip()) + 1
            if token in reserved and middle < last and from_user[middle]:
                found += [*tokens(first, middle), *tokens(middle, last)]
            else:
                found.append((token, first, last))
        return found

    return tokens(0, len(text), special=special)


def _subwords(tokenizer: Any, tokens: list[Token], text: str, start: int, read: int) -> Subwords:
    """`text` begins at the offset `start`, and its first `read` characters are among the tokens."""
    offsets = [(min(max(first - start, 0), read), min(max(last - start, 0), read)) for _, first, last in tokens]
    ids, unknown_id = [token for token, *_ in tokens], tokenizer.unk_token_id
    unknown = [Span.of(text, *at) for token, at in zip(ids, offsets, strict=True) if token == unknown_id and at[1]]
    return Subwords(ids, offsets, unknown, trimmed(text, read))
