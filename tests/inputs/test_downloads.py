import hashlib
import os
import stat
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ensinfer.errors import InputError
from ensinfer.inputs import downloads

CONTENT = b"values"
DROPPED = (0, b"")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, body = self.server.answers.pop(0)
        if status:
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def download(tmp_path, monkeypatch):
    """From a server of our own, which gives these answers in turn."""
    monkeypatch.setattr(downloads, "PAUSES", (0, 0))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

        def answered(*answers):
            server.answers = list(answers)
            url = f"http://127.0.0.1:{server.server_port}/file"
            return downloads.download(url, hashlib.sha256(CONTENT).hexdigest(), tmp_path / "set/file")

        yield answered
        server.shutdown()


@pytest.mark.parametrize("fault", [DROPPED, (503, b""), (429, b""), (200, b"val")])
def test_passing_faults_are_tried_again(download, fault):
    assert download(fault, fault, (200, CONTENT)).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("answers", "cause"),
    [([(404, b""), (200, CONTENT)], "404 Not Found"), ([(200, b"other")] * 3, "checksum"), ([DROPPED] * 3, "offline")],
)
def test_a_failure_names_its_cause_and_leaves_no_file(download, tmp_path, answers, cause):
    with pytest.raises(InputError, match=cause) as raised:
        download(*answers)
    assert ("is offline" in str(raised.value)) == (cause == "offline")
    assert not list((tmp_path / "set").iterdir())


def test_a_folder_that_cannot_be_made_is_no_network_fault(download, tmp_path):
    (tmp_path / "set").touch()
    with pytest.raises(InputError, match="cannot be saved"):
        download()


@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o644), (0o007, 0o660)])
def test_the_file_is_as_readable_as_the_users_others(download, umask, mode):
    before = os.umask(umask)
    try:
        assert stat.S_IMODE(download((200, CONTENT)).stat().st_mode) == mode
    finally:
        os.umask(before)
