import hashlib
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from pellucid.corpora import download as downloading
from pellucid.corpora.download import Source, download
from pellucid.errors import SetupError

BODY = b"a small corpus\r\n" * 10_000
SHA256 = hashlib.sha256(BODY).hexdigest()
WHOLE = 200, BODY, {}


@pytest.fixture(autouse=True)
def waits(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PELLUCID_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    waits = []
    monkeypatch.setattr("pellucid.corpora.transfer.time.sleep", waits.append)
    return waits


@pytest.fixture
def server():
    """Answers each request with the next of its `replies`. A 206 sends the range that was asked for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, headers = self.server.replies.pop(0)
            if status == 206:
                body = body[int(self.headers["Range"].strip("bytes=-")) :]
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        http.url = f"http://127.0.0.1:{http.server_port}/a.txt"
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        yield http
        http.shutdown()


def fetch(url, *names, sha256=SHA256):
    destinations = [Path("out", name) for name in names or ["a.txt"]]
    download([Source(f"toy/{path.name}", sha256, url) for path in destinations], destinations)
    return [path.read_bytes() for path in destinations]


def test_it_waits_as_long_as_the_server_asks(server, waits):
    server.replies = [(503, b"", {}), (429, b"", {"Retry-After": 1200}), WHOLE]
    assert (fetch(server.url), waits) == ([BODY], [1, 1200])


@pytest.mark.parametrize("rest", [(206, BODY, {}), WHOLE], ids=["with ranges", "without"])
def test_a_later_run_goes_on_from_where_a_file_was_cut_off(server, rest):
    server.replies = [(200, BODY[:100_000], {"Content-Length": len(BODY)}), (404, b"", {})]
    with pytest.raises(SetupError, match="answered 404"):
        fetch(server.url)
    assert Path("data/downloads/incoming/toy/a.txt.part").stat().st_size > 0
    server.replies = [rest]
    assert fetch(server.url) == [BODY]


def test_a_verified_file_is_not_fetched_again_after_another_failed(server):
    server.replies = [WHOLE, (429, b"", {"Retry-After": 90_000})]
    with pytest.raises(SetupError, match="asks for a wait of"):
        fetch(server.url, "a.txt", "b.txt")
    server.replies = [WHOLE]
    assert fetch(server.url, "a.txt", "b.txt") == [BODY, BODY]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [((200, BODY.upper(), {}), "damaged"), ((200, b"<html>", {"Content-Type": "text/html; charset=utf-8"}), "quota")],
)
def test_a_quota_page_is_told_from_a_damaged_file_and_a_file_can_be_placed_by_hand(server, reply, cause):
    server.replies, place = [reply] * 2, Path("data/downloads/incoming/toy/a.txt")
    with pytest.raises(SetupError, match=f"(?s){cause}.*save the file as {place}"):
        fetch(server.url)
    place.write_bytes(b"another file")
    with pytest.raises(SetupError, match="is not the catalogue's file"):
        fetch(server.url)
    assert place.read_bytes() == b"another file"
    place.write_bytes(BODY)
    assert fetch(server.url) == [BODY]


def test_an_unknown_hash_is_recorded_on_first_use_and_checked_afterwards(server):
    server.replies = [WHOLE, *[(200, b"changed", {})] * 2]
    assert fetch(server.url, sha256="unknown") == [BODY]
    assert Path("data/hashes/toy/a.txt.sha256").read_text() == f"{SHA256}\n"
    with pytest.raises(SetupError, match=r"(?s)has been changed.*delete data/hashes/toy/a\.txt"):
        fetch(server.url, sha256="unknown")


def test_no_connection_names_the_address_the_mirror_and_the_sample():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # Ours, and not listening
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/a.txt"
        with pytest.raises(SetupError) as error:
            fetch(url)
    assert all(part in str(error.value) for part in (url, "PELLUCID_MIRROR", "toy/a.txt", "preset=sample"))


def test_a_mirror_replaces_the_network_and_gets_the_same_check(server, tmp_path, monkeypatch):
    server.replies = [WHOLE]
    monkeypatch.setenv("PELLUCID_MIRROR", str(tmp_path))
    Path("toy").mkdir()
    Path("toy/a.txt").write_bytes(BODY)
    Path("toy/b.txt").write_bytes(b"other")
    assert fetch(server.url) == [BODY]
    for name, cause in [("b.txt", "SHA-256"), ("c.txt", "No such file")]:
        with pytest.raises(SetupError, match=cause):
            fetch(server.url, name)
    assert [path.name for path in Path("out").iterdir()] == ["a.txt"]
    assert server.replies


@pytest.mark.parametrize(("repository", "requests"), [("corpus", 0), ("missing", 3)])
def test_a_repositorys_files_come_together_through_git_or_else_singly(tmp_path, monkeypatch, repository, requests):
    def git(*arguments):
        options = ["-c", "user.name=Pellucid tests", "-c", "user.email=tests@pellucid.invalid"]
        return subprocess.check_output(["git", "-C", "makers/corpus", *options, *arguments], text=True).strip()

    Path("makers/corpus/a folder").mkdir(parents=True)
    for name in "abcd":
        Path(f"makers/corpus/a folder/{name}.txt").write_bytes(BODY)
    for command in ("init", "config uploadpack.allowFilter true", "add .", "commit --message Corpus"):
        git(*command.split())
    redirection = {"COUNT": "1", "KEY_0": f"url.{tmp_path.as_uri()}/.insteadOf", "VALUE_0": "https://github.com/"}
    for name, value in redirection.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    singly = []
    monkeypatch.setattr(downloading, "transfer", lambda _, partial: singly.append(partial.write_bytes(BODY)))

    folder = f"https://raw.githubusercontent.com/makers/{repository}/{git('rev-parse', 'HEAD')}/a%20folder"
    download([Source(f"toy/{name}", SHA256, f"{folder}/{name}.txt") for name in "abc"], list(map(Path, "abc")))
    assert ([Path(name).read_bytes() for name in "abc"], len(singly)) == ([BODY] * 3, requests)
