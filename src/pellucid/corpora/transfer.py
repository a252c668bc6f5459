"""Getting one file over HTTP, patiently: it waits as the server asks, and goes on from where it was cut off."""

import logging
import time
from http import HTTPStatus
from pathlib import Path

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

logger = logging.getLogger(__name__)

ATTEMPTS = 4
"""In a row, without getting any further."""
CONNECT_SECONDS, READ_SECONDS = 3, 30
LONGEST_WAIT = 3900
"""In seconds. GitHub's limit on requests is lifted within an hour."""
CHUNK_BYTES = 2**16


class TransferError(Exception):
    """Its message can follow "Cannot fetch the file:"."""


def transfer(url: str, partial: Path) -> None:
    """Complete the file `partial`. What has arrived stays there after a failure, for the next call."""
    partial.touch()
    failures, furthest = 0, partial.stat().st_size
    while True:
        try:
            return _request(url, partial)
        except requests.RequestException as error:
            size = partial.stat().st_size
            failures, furthest = 1 if size > furthest else failures + 1, max(size, furthest)
            cause, seconds = _diagnose(error.response, type(error).__name__, failures)
            if seconds is None or failures == ATTEMPTS:
                raise TransferError(cause) from error
            logger.warning("%s: %s. Trying again in %.0f s.", url, cause, seconds)
            time.sleep(seconds)


def _request(url: str, partial: Path) -> None:
    start = partial.stat().st_size
    # A range counts the bytes as they are sent, so they must not be compressed on the way.
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    with requests.get(url, headers=headers, stream=True, timeout=(CONNECT_SECONDS, READ_SECONDS)) as response:
        if start and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:  # It is all here already
            return
        response.raise_for_status()
        if response.headers.get("Content-Type", "").startswith("text/html") and not url.endswith(".html"):
            raise TransferError(
                "the server sent a web page in its place, as Google Drive does when a file's daily quota is used up"
            )
        with partial.open("ab" if response.status_code == HTTPStatus.PARTIAL_CONTENT else "wb") as file:
            file.writelines(response.iter_content(CHUNK_BYTES))


def _diagnose(response: requests.Response | None, kind: str, failures: int) -> tuple[str, float | None]:
    """The cause, and how many seconds to wait if another attempt may help."""
    if response is None:
        return f"the connection failed ({kind})", failures
    cause = f"the server answered {response.status_code}"
    try:
        asked = Retry().parse_retry_after(response.headers.get("Retry-After", ""))
    except InvalidHeader:
        if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
            return cause, 60 * failures
        return cause, failures if response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR else None
    return f"{cause}, and asks for a wait of {asked:.0f} s", asked if asked <= LONGEST_WAIT else None
