"""The page, and a route for each verb."""

from collections.abc import Callable, Iterator
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from typing import Any

from flask import Flask, Response, request
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from werkzeug.exceptions import HTTPException, NotFound

from pellucid.calls import KINDS, call, call_many, checked
from pellucid.cli.serve.models import Models
from pellucid.cli.serve.work import Work
from pellucid.display.evidence import templates
from pellucid.errors import InputError, PellucidError
from pellucid.files import describe
from pellucid.text.escaping import json_line

PAGE = Path(__file__).with_name("page")
STYLES = ["theme.css", "page.css", "evidence.css"]
SCRIPTS = ["tabs.js", "forms.js", "highlights.js", "links.js"]
MAX_BYTES, MAX_INPUTS = 2_000_000, 1000
POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
LINES = "application/x-ndjson"


class Body(BaseModel):
    """Its other keys are a verb's fields. With `inputs`, they hold for each input that does not have its own."""

    model_config = ConfigDict(extra="allow")

    model: str
    inputs: list[dict[str, Any]] | None = Field(None, max_length=MAX_INPUTS)


def create_app(models: Models) -> Flask:
    app = Flask(__name__, static_folder=None)
    # Another site can neither post JSON here nor, by a name of its own that points here, read the answers.
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=MAX_BYTES)

    def rendered(names: list[str], kind: str, **values: object) -> Response:
        return Response("\n".join(templates(PAGE).get_template(name).render(**values) for name in names), mimetype=kind)

    app.get("/", endpoint="page")(lambda: rendered(["index.html"], "text/html", models=models.find()))
    app.get("/page.css", endpoint="style")(lambda: rendered(STYLES, "text/css"))
    app.get("/page.js", endpoint="script")(lambda: rendered(SCRIPTS, "text/javascript"))
    app.get("/health", endpoint="health")(lambda: {"status": "ok", "version": version("pellucid")})
    app.get("/api/models", endpoint="models")(models.find)

    @app.post("/api/<verb>")
    def run(verb: str) -> Response:
        if verb not in KINDS:
            raise NotFound
        load, use = _task(verb, models, request.get_json())
        if request.accept_mimetypes.best == LINES:
            return Response(_progress_and_reply(Work(load, use)), mimetype=LINES)
        return Response(json_line(use(load())), mimetype="application/json")

    app.register_error_handler(PellucidError, lambda error: ({"error": str(error)}, 400))
    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update({"Content-Security-Policy": POLICY, "X-Content-Type-Options": "nosniff"})
        return response

    return app


def _task(verb: str, models: Models, given: object) -> tuple[Callable[[], Any], Callable[[Any], object]]:
    """How to load a request's model, and how to make the reply with it."""
    try:
        body = Body.model_validate(given)
    except ValidationError as error:
        raise InputError(f"{describe(error)}.") from None
    shared = body.model_extra or {}
    fields = checked(shared)

    def reply(model: Any) -> dict[str, Any]:
        if body.inputs is not None:
            return {"results": call_many(verb, model, [shared | row for row in body.inputs])}
        result = call(verb, model, fields)
        return {"result": result, "html": result.__html__()}

    return lambda: models.get(verb, body.model), reply


def _progress_and_reply(work: Work) -> Iterator[str]:
    """Once the client has left, a line cannot be sent. The server then closes this, which stops the work."""
    with closing(work.stages()) as stages:
        for stage in stages:
            yield json_line({"progress": stage}) + "\n"
    try:
        yield json_line(work.outcome.result()) + "\n"
    except PellucidError as error:
        yield json_line({"error": str(error)}) + "\n"
