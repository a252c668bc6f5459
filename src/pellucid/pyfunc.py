"""A saved model as one of MLflow's. Every logged model names this module, so it must keep its name."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas

from pellucid.calls import LOADERS, call_many
from pellucid.errors import InputError
from pellucid.models.saving import saved_kind
from pellucid.text.escaping import json_line
from pellucid.text.subwords import as_list

VERBS = {"selfexplain": "classify", "rcmd": "compare", "focus": "steer", "aoa": "answer"}
FIELDS = {
    "classify": ["text"],
    "compare": ["a", "b"],
    "steer": ["source", "question", "passages", "highlights", "strength", "prompt"],
    "attribute": ["source", "target", "question", "passages", "prompt", "verify"],
    "answer": ["document", "query", "candidates"],
}
"""The columns that each verb reads. Others, such as an id or a true label, are passed over."""


class LoggedModel:
    def __init__(self, folder: str) -> None:
        kind = saved_kind(Path(folder))
        self.verb, self.model = VERBS[kind], LOADERS[kind](folder)

    def get_raw_model(self) -> Any:
        return self.model

    def predict(self, model_input: Any) -> pandas.DataFrame:
        """A row for each input, with the fields of its result. A generator attributes if there is a column `target`."""
        if isinstance(model_input, Mapping) and any(isinstance(value, str) for value in model_input.values()):
            model_input = [model_input]  # One input, and not columns
        is_table = isinstance(model_input, pandas.DataFrame | Mapping)
        table = pandas.DataFrame(model_input if is_table else as_list(model_input, "inputs"))
        verb = "attribute" if self.verb == "steer" and "target" in table else self.verb
        table = table.rename(columns=dict(enumerate(FIELDS[verb])))  # A plain list's columns have no names
        if len(table) and FIELDS[verb][0] not in table and "passages" not in table:
            raise InputError(f"There is no column {FIELDS[verb][0]!r}. This model reads: {', '.join(FIELDS[verb])}.")
        columns = {name: as_list(table[name], name) for name in FIELDS[verb] if name in table}
        inputs = [
            {name: cells[n] for name, cells in columns.items() if cells[n] is not None} for n in range(len(table))
        ]
        return pandas.DataFrame(json.loads(json_line(call_many(verb, self.model, inputs))), index=table.index)


def _load_pyfunc(data_path: str) -> LoggedModel:
    """`mlflow.pyfunc.load_model` calls this."""
    return LoggedModel(data_path)
