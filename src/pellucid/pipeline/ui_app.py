"""MLflow's own server, with a first page that opens on the latest runs. pyproject.toml names it as an MLflow app.

Left alone, a new browser opens on MLflow's pages for LLM traces, and no setting of the server changes that.
"""

import json
from pathlib import Path

from mlflow.server import app as pages
from mlflow.server.fastapi_app import app as app

OPEN_ON_RUNS = """<script>
localStorage["mlflow.workflowType_v1"] ??= '"machine_learning"';
if (!location.hash) location.hash = %s;
</script>"""


def _first_page() -> str:
    from mlflow.server.handlers import _get_tracking_store

    store = _get_tracking_store()
    latest = store.search_runs([found.experiment_id for found in store.search_experiments()], "", 1, max_results=1)
    route = f"/experiments/{latest[0].info.experiment_id}/runs" if latest else "/experiments"
    page = Path(str(pages.static_folder), "index.html").read_text(encoding="utf-8")
    return page.replace("<head>", "<head>" + OPEN_ON_RUNS % json.dumps(route), 1)


pages.view_functions["serve"] = _first_page
