"""A digest of the code that a step runs, so that an edit reruns the steps that it can change and no others."""

import ast
import hashlib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pellucid.files import hash_folder

SOURCE = Path(__file__).parents[2]


@dataclass(frozen=True)
class _Module:
    digest: str
    imports: frozenset[str]


def digest(value: object) -> str:
    """The SHA-256 of anything that JSON can hold, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def code_digest(module: str, *, display: bool = False, source: Path = SOURCE) -> str:
    """Covers `module` and all of Pellucid that it imports, less comments, docstrings and layout.

    It also covers the folders that those modules find by `Path(__file__).with_name(...)`: weights and templates.
    `pellucid.display` counts only on request, as it changes no result.
    """
    digests: dict[str, str] = {}
    pending = [module]
    while pending:
        name = pending.pop()
        if name not in digests and (display or not name.startswith("pellucid.display")):
            found = _read(name, source)
            digests[name] = found.digest
            pending += found.imports
    return digest(digests)


def _path(module: str, source: Path) -> Path | None:
    base = source.joinpath(*module.split("."))
    return next((path for path in (base.with_suffix(".py"), base / "__init__.py") if path.is_file()), None)


@cache
def _read(module: str, source: Path) -> _Module:
    path = _path(module, source)
    if path is None:
        raise ModuleNotFoundError(f"No module named {module!r}")
    tree = ast.parse(path.read_bytes(), path)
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
                assets.append(hash_folder(path.with_name(folder)))
    imports = {name for name in names if name.partition(".")[0] == "pellucid" and _path(name, source)}
    return _Module(digest([ast.unparse(tree), assets]), frozenset(imports))


def _is_docstring(line: ast.stmt) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)
