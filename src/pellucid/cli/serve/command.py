"""Starting the server."""

import logging
import socket
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pellucid.cli.loading import quieten_libraries
from pellucid.cli.options import Precision
from pellucid.errors import SetupError

HOST = "127.0.0.1"


def serve(
    folders: Annotated[
        list[Path] | None, Argument(metavar="DIR", help="Where to look for saved models. The default is here.")
    ] = None,
    model: Annotated[
        list[str] | None, Option(metavar="VERB=NAME", help="Also offer this Hugging Face model. It can be repeated.")
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 is any free one.")] = 8000,
    precision: Precision = "exact",
) -> None:
    """Try the models on a page, which only this machine can open.

    \b
    Examples:
      pellucid serve
      pellucid serve results/cpu --model attribute=facebook/bart-large-cnn --port 8001
    """
    from werkzeug.serving import make_server

    from pellucid.cli.serve.models import Models
    from pellucid.cli.serve.server import create_app

    app = create_app(Models(folders or [Path()], model or [], precision))
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise SetupError(f"Cannot listen on port {port} ({error.strerror}). Choose another with --port.") from None
    quieten_libraries()
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    print(f"Open http://{HOST}:{listener.getsockname()[1]}/ in a browser. Ctrl+C stops it.", flush=True)
    make_server(HOST, port, app, threaded=True, fd=listener.fileno()).serve_forever()
