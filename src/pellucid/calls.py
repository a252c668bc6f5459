"""A verb's inputs as named fields, as the HTTP routes and MLflow's models take them."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from pellucid import AoAReader, FocusGenerator, PostHocClassifier, RCMDScorer, SelfExplainClassifier
from pellucid.aoa.asking import split_candidates
from pellucid.errors import InputError
from pellucid.files import describe
from pellucid.focus.sources import join_passages
from pellucid.models.many import call_for_each
from pellucid.models.saving import is_saved
from pellucid.parsing.backends import load_parser, show_parses
from pellucid.text.results import Precision
from pellucid.text.spans import Span
from pellucid.text.subwords import require_text

KINDS = {
    "classify": "selfexplain",
    "compare": "rcmd",
    "attribute": "focus",
    "steer": "focus",
    "answer": "aoa",
    "parse": "parser",
}
"""The kind of model that each verb takes."""


def load_classifier(name: str, precision: Precision = "exact") -> SelfExplainClassifier | PostHocClassifier:
    return (SelfExplainClassifier if is_saved(Path(name)) else PostHocClassifier).load(name, precision=precision)


LOADERS: dict[str, Callable[..., Any]] = {
    "selfexplain": load_classifier,
    "rcmd": RCMDScorer.load,
    "focus": FocusGenerator.load,
    "aoa": AoAReader.load,
    "parser": lambda _, **options: load_parser(**options),
}


class Fields(BaseModel):
    """Each verb reads its own. An optional one that is empty counts as not given."""

    model_config = ConfigDict(extra="forbid")

    text: str = ""
    text_pair: str = ""
    label: str = ""
    exhaustive: bool = False
    a: str = ""
    b: str = ""
    source: str = ""
    passages: list[Any] | None = None
    target: str = ""
    question: str = ""
    prompt: str = ""
    verify: int = 0
    highlights: list[tuple[int, int]] | None = None
    """The start and end of each highlight, counted in code points."""
    strength: float = 1
    with_unsteered: bool = False
    document: str = ""
    query: str = ""
    candidates: str | list[str] = ""


def checked(given: Mapping[str, Any]) -> Fields:
    try:
        return Fields.model_validate(given)
    except ValidationError as error:
        raise InputError(f"{describe(error)}.") from None


def call_many(verb: str, model: Any, inputs: Sequence[Mapping[str, Any]]) -> list[Any]:
    """All the inputs' fields are checked before any work. An error names its input."""
    rows = call_for_each(checked, "given", given=inputs)
    only_texts = all(fields == Fields(text=fields.text) for fields in rows)
    if isinstance(model, SelfExplainClassifier) and only_texts:  # In batches, which is several times as fast
        return list(model.classify_many([fields.text for fields in rows], verify_shown=True))
    return call_for_each(lambda fields: call(verb, model, fields), "fields", fields=rows)


def call(verb: str, model: Any, fields: Fields) -> Any:
    source = None if fields.passages and not fields.source else fields.source
    context = {
        "passages": fields.passages,
        "prompt": fields.prompt.strip() or None,
        "question": fields.question.strip(),
    }
    match verb:
        case "classify":
            label, text_pair = fields.label.strip() or None, fields.text_pair.strip() or None
            if isinstance(model, PostHocClassifier):
                return model.classify(fields.text, text_pair, label=label, exhaustive=fields.exhaustive)
            if text_pair:
                raise InputError("This classifier reads one text. Leave the paired text empty.")
            return model.classify(fields.text, verify=fields.verify, verify_shown=True, label=label)
        case "compare":
            return model.compare(fields.a, fields.b)
        case "attribute":
            return model.attribute(source, fields.target.strip() or None, verify=fields.verify, **context)
        case "steer":
            whole, _ = join_passages(source, fields.passages)
            spans = [Span.of(whole, *offsets) for offsets in fields.highlights or []]
            options = {"strength": fields.strength, "with_unsteered": fields.with_unsteered}
            return model.steer(source, spans or None, **options, **context)
        case "answer":
            words = split_candidates(fields.candidates) if isinstance(fields.candidates, str) else fields.candidates
            return model.answer(fields.document, fields.query, words or None)
    require_text(fields.text, "text")
    return show_parses(model, "chart", [fields.text])[0]
