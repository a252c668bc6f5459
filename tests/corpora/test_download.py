import hashlib
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pellucid.corpora.download import download
from pellucid.errors import SetupError

BODY = b"a small corpus\n"
SHA256 = hashlib.sha256(BODY).hexdigest()


@pytest.fixture(autouse=True)
def direct_and_quick(monkeypatch):
    monkeypatch.delenv("PELLUCID_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)


@pytest.fixture
def server():
    """Answers each request with the next of its `replies`: a status and a body, whose full length it promises."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = self.server.replies.pop(0)
            self.send_response(status)
            self.send_header("Content-Length", str(len(BODY)))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        http.url = f"http://127.0.0.1:{http.server_port}/a.txt"
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        yield http
        http.shutdown()


def test_a_server_error_and_a_cut_off_body_are_retried(server, tmp_path):
    server.replies = [(503, BODY), (200, BODY[:4]), (200, BODY)]
    download("toy/a.txt", SHA256, server.url, tmp_path / "a.txt")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [BODY]


@pytest.mark.parametrize(("reply", "cause"), [((200, BODY.upper()), "SHA-256"), ((404, BODY), "answered 404")])
def test_a_bad_download_names_its_cause_and_leaves_no_file(server, tmp_path, reply, cause):
    server.replies = [reply] * 3
    with pytest.raises(SetupError, match=cause):
        download("toy/a.txt", SHA256, server.url, tmp_path / "a.txt")
    assert list(tmp_path.iterdir()) == []


def test_no_connection_names_the_address_the_mirror_and_the_sample(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # Ours, and not listening
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/a.txt"
        with pytest.raises(SetupError) as error:
            download("toy/a.txt", SHA256, url, tmp_path / "a.txt")
    assert all(part in str(error.value) for part in (url, "PELLUCID_MIRROR", "toy/a.txt", "preset=sample"))


def test_a_mirror_replaces_the_network_and_gets_the_same_check(server, tmp_path, monkeypatch):
    server.replies = [(200, BODY)]
    monkeypatch.setenv("PELLUCID_MIRROR", str(tmp_path))
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/a.txt").write_bytes(BODY)
    (tmp_path / "toy/b.txt").write_bytes(b"other")
    download("toy/a.txt", SHA256, server.url, tmp_path / "out/a.txt")
    for name, cause in [("b.txt", "SHA-256"), ("c.txt", "No such file")]:
        with pytest.raises(SetupError, match=cause):
            download(f"toy/{name}", SHA256, server.url, tmp_path / "out" / name)
    assert [path.read_bytes() for path in (tmp_path / "out").iterdir()] == [BODY]
    assert server.replies
