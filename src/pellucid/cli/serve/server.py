"""The page, and a route for each verb."""

from pathlib import Path
from threading import Lock
from typing import Any

from flask import Flask, Response, request
from pydantic import BaseModel, ConfigDict, ValidationError
from werkzeug.exceptions import HTTPException, NotFound

from pellucid import PostHocClassifier
from pellucid.cli.inputs import split_candidates
from pellucid.cli.serve.models import KINDS, Models
from pellucid.display.evidence import templates
from pellucid.errors import InputError, PellucidError
from pellucid.files import describe
from pellucid.parsing.backends import show_parses
from pellucid.text.escaping import json_line
from pellucid.text.spans import Span
from pellucid.text.subwords import require_text

PAGE = Path(__file__).with_name("page")
MAX_BYTES = 2_000_000
POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


class Form(BaseModel):
    """Each verb reads its own fields. An optional one that is empty counts as not given."""

    model_config = ConfigDict(extra="forbid")

    model: str
    text: str = ""
    text_pair: str = ""
    label: str = ""
    a: str = ""
    b: str = ""
    source: str = ""
    target: str = ""
    question: str = ""
    prompt: str = ""
    highlights: list[tuple[int, int]] | None = None
    """The start and end of each highlight, counted in code points."""
    strength: float = 1
    document: str = ""
    query: str = ""
    candidates: str = ""


def create_app(models: Models) -> Flask:
    app, one_at_a_time = Flask(__name__, static_folder=None), Lock()
    # Another site can neither post JSON here nor, by a name of its own that points here, read the answers.
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=MAX_BYTES)

    def rendered(names: list[str], kind: str, **values: object) -> Response:
        return Response("\n".join(templates(PAGE).get_template(name).render(**values) for name in names), mimetype=kind)

    app.get("/", endpoint="page")(lambda: rendered(["index.html"], "text/html", models=models.find()))
    app.get("/page.css", endpoint="style")(lambda: rendered(["page.css", "evidence.css"], "text/css"))
    app.get("/page.js", endpoint="script")(lambda: rendered(["page.js", "links.js"], "text/javascript"))

    @app.post("/api/<verb>")
    def call(verb: str) -> Response:
        if verb not in KINDS:
            raise NotFound
        try:
            form = Form.model_validate(request.get_json())
        except ValidationError as error:
            raise InputError(f"{describe(error)}.") from None
        with one_at_a_time:
            result = _run(verb, models.get(verb, form.model), form)
        return Response(json_line({"result": result, "html": result.__html__()}), mimetype="application/json")

    app.register_error_handler(PellucidError, lambda error: ({"error": str(error)}, 400))
    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update({"Content-Security-Policy": POLICY, "X-Content-Type-Options": "nosniff"})
        return response

    return app


def _run(verb: str, model: Any, form: Form) -> Any:
    prompt, question = form.prompt.strip() or None, form.question.strip()
    match verb:
        case "classify":
            label, text_pair = form.label.strip() or None, form.text_pair.strip() or None
            if isinstance(model, PostHocClassifier):
                return model.classify(form.text, text_pair, label=label)
            if text_pair:
                raise InputError("This classifier reads one text. Leave the paired text empty.")
            return model.classify(form.text, verify_shown=True, label=label)
        case "compare":
            return model.compare(form.a, form.b)
        case "attribute":
            return model.attribute(form.source, form.target.strip() or None, question=question, prompt=prompt)
        case "steer":
            spans = [Span.of(form.source, *offsets) for offsets in form.highlights or []]
            return model.steer(form.source, spans or None, question=question, strength=form.strength, prompt=prompt)
        case "answer":
            return model.answer(form.document, form.query, split_candidates(form.candidates) or None)
    require_text(form.text, "text")
    return show_parses(model, form.model, [form.text])[0]
