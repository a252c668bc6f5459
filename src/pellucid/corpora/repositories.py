"""Getting many files of one GitHub repository at once. Singly they would soon pass its limit on requests."""

import logging
import os
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

logger = logging.getLogger(__name__)

_RAW = re.compile(r"https://raw\.githubusercontent\.com/([\w.-]+/[\w.-]+)/([0-9a-f]{40})/(.+)")
WORTH_A_CLONE = 3
"""Files. A sparse clone makes about as many requests."""


def fetch_together(places: Mapping[str, Path]) -> list[str]:
    """Write those of these addresses that git can get, each to its place, and return them."""
    wanted: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for url in places:
        if found := _RAW.fullmatch(url):
            wanted[found[1], found[2]][unquote(found[3])] = url
    fetched: list[str] = []
    for (repository, commit), urls in wanted.items():
        if len(urls) >= WORTH_A_CLONE:
            try:
                _clone(repository, commit, {name: places[url] for name, url in urls.items()})
                fetched += urls.values()
            except (OSError, subprocess.CalledProcessError):
                logger.warning("git cannot get the files of %s together, so they are fetched one by one.", repository)
    return fetched


def _clone(repository: str, commit: str, places: Mapping[str, Path]) -> None:
    # DVC's experiments and git's own hooks set variables that would point these commands at the project's repository.
    ours = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    environment = {name: value for name, value in os.environ.items() if name not in ours}
    environment |= {"GIT_TERMINAL_PROMPT": "0", "GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": "60"}
    with tempfile.TemporaryDirectory(prefix="pellucid-") as folder:

        def git(*arguments: str) -> bytes:
            return subprocess.run(
                ["git", *arguments], cwd=folder, env=environment, capture_output=True, check=True
            ).stdout

        git("init")
        git("remote", "add", "origin", f"https://github.com/{repository}")
        git("fetch", "--depth=1", "--filter=blob:none", "origin", commit)
        git("sparse-checkout", "set", "--no-cone", *(f"/{name}" for name in places))
        git("checkout", commit)  # It asks for all their contents in one request
        for name, place in places.items():
            place.write_bytes(git("cat-file", "blob", f"{commit}:{name}"))  # The checkout may change line endings
