"""A digest of the code that a step runs, so that an edit reruns the steps that it can change and no others."""

import ast
import hashlib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pellucid.errors import InputError
from pellucid.files import hash_folder, sha256

SOURCE = Path(__file__).parents[2]


@dataclass(frozen=True)
class _Module:
    digest: str
    imports: frozenset[str]


def digest(value: object) -> str:
    """The SHA-256 of anything that JSON can hold, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def code_digest(*modules: str, display: bool = False, source: Path = SOURCE, project: Path | None = None) -> str:
    """Covers `modules` and all of Pellucid that they import, less comments, docstrings and layout.

    It also covers the folders that those modules find by `Path(__file__).with_name(...)`: weights and templates.
    `pellucid.display` counts only on request, as it changes no result. A user's modules count if they are in `project`.
    """
    digests: dict[str, str] = {}
    pending = list(modules)
    while pending:
        name = pending.pop()
        root = source if name.partition(".")[0] == "pellucid" else project
        if name in digests or root is None or (name.startswith("pellucid.display") and not display):
            continue
        if (found := _read(name, root)) is not None:
            digests[name] = found.digest
            pending += found.imports
        elif name in modules:
            raise ModuleNotFoundError(f"No module named {name!r}")
    return digest(digests)


def module_path(module: str, root: Path) -> Path | None:
    base = root.joinpath(*module.split("."))
    return next((path for path in (base / "__init__.py", base.with_suffix(".py")) if path.is_file()), None)


@cache
def _read(module: str, source: Path) -> _Module | None:
    """None if the name is no module under `source`, as with a function or another package."""
    if (path := module_path(module, source)) is None:
        return None
    try:
        tree = ast.parse(path.read_bytes(), path)
    except SyntaxError as error:
        raise InputError(
            f"{path.relative_to(source)}, line {error.lineno}, is not valid Python: {error.msg}."
        ) from None
    names: set[str] = set()
    assets = []
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [line for line in body if not _is_docstring(line)]
        match node:
            case ast.Import(aliases):
                names |= {alias.name for alias in aliases}
            case ast.ImportFrom(parent, aliases, level):
                package = path.relative_to(source).parts[:-level] if level else ()
                parent = ".".join(filter(None, (*package, parent)))
                names |= {parent, *(f"{parent}.{alias.name}" for alias in aliases)}
            case ast.Call(
                ast.Attribute(ast.Call(args=[ast.Name("__file__")]), "with_name"), [ast.Constant(str(folder))]
            ):
                asset = path.with_name(folder)
                assets.append(sha256(asset) if asset.is_file() else hash_folder(asset))
    return _Module(digest([ast.unparse(tree), assets]), frozenset(filter(None, names)))


def _is_docstring(line: ast.stmt) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)
