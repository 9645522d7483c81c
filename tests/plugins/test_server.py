"""Who is refused, what the limits are, and that nothing stops the server or reaches its log."""

import os
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from mtqa_plugin.cli.main import main
from mtqa_plugin.limits import MAX_REQUEST_BYTES, MAX_REQUEST_SEGMENTS, MAX_SEGMENT_CHARACTERS
from mtqa_plugin.plugins.server import listen
from tests.plugins.serving import FORM, Server, serving

CHECK = "/v2/check?language=sk&text=tajomstvo"
TOKEN = "a-secret-of-some-length"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8081"}, 200),
        ({"Host": "[::1]:8081"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "example.org"}, 403),
        ({"Host": "127.0.0.1.example.org"}, 403),
        ({"Host": "example.org", "Origin": "http://example.org"}, 403),
        ({"Origin": "https://example.org"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_other_sites_and_other_names_are_refused(server, headers, status):
    assert {server.call(path, headers=headers).status for path in ("/", CHECK, "/openapi.json")} == {status}


def test_a_token_goes_in_the_path_or_a_header():
    with serving(TOKEN) as server:
        for path in ("/", CHECK, f"/{TOKEN[:-1]}{CHECK}", f"/%C4%8D{CHECK}"):
            assert server.call(path, headers={"Authorization": "Bearer wrong"}).status == 401
        for path in (f"/{TOKEN}", f"/{TOKEN}/", f"/{TOKEN}{CHECK}", f"/{TOKEN}/v2/languages"):
            assert server.call(path, headers={"Host": "qa.example.org"}).status == 200
        bearer = {"Authorization": f"Bearer {TOKEN}"}
        assert server.call(CHECK, headers=bearer).status == 200
        assert server.call(CHECK, headers=bearer | {"Origin": "https://example.org"}).status == 403


@pytest.mark.parametrize("arguments", [["--host", "0.0.0.0"], ["--host", ""], ["--token", "short"]])
def test_it_does_not_listen_further_without_a_good_token(arguments, monkeypatch):
    monkeypatch.setattr("mtqa_plugin.plugins.server.listen", lambda *address: pytest.fail("it listens"))
    result = CliRunner().invoke(main, ["serve", *arguments], env={"MTQA_TOKEN": None})
    assert result.exit_code == 2 and "secrets.token_urlsafe" in result.stderr


def test_replies_on_a_kept_connection_are_not_held_back():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_busy_port_is_named(server):
    result = CliRunner().invoke(main, ["serve", "--port", str(server.port)])
    assert result.exit_code == 2 and f"cannot listen on 127.0.0.1, port {server.port}" in result.stderr


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/v2/check", "language=sk", 400, '"text" is missing'),
        ("/v2/check", "text=a", 400, '"language"'),
        ("/v2/check", "text=a&language=../../etc", 400, "not a language code"),
        ("/v2/check", "text=a&language=sk" + "-x" * 50, 400, "at most 35"),
        ("/v2/check", "text=a&language=sk&srctext=b", 400, "motherTongue"),
        ("/v2/check", "text=%FF&language=sk", 400, "UTF-8"),
        ("/v2/check", "a=b&" * 200, 400, "100 fields"),
        ("/v2/check", "language=sk&data={", 400, "Invalid JSON"),
        ("/v2/check", "language=sk&text=" + "a" * (MAX_SEGMENT_CHARACTERS + 1), 400, "100,000 characters"),
        ("/api/check", "[" * 100_000, 400, "Invalid JSON"),
        ("/api/check", '{"segments": [{"target": "\\ud800"}]}', 400, "Invalid JSON"),
        ("/api/check", '{"segments": [{"target": "a"}]}', 400, "no languages"),
        ("/api/check", '{"segments": [], "termbase": "terms.tbx"}', 400, "termbase: Extra inputs"),
        ("/api/check", None, 405, "post to /api/check"),
        ("/page/page.js", None, 404, "/v2/check"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_told_why(server, path, body, status, words):
    reply = server.call(path, body, FORM)
    assert reply.status == status and words in reply.content["error"]
    assert server.call(CHECK).status == 200


def test_limits_on_size(server, monkeypatch):
    assert server.call("/api/check", "", {"Content-Length": MAX_REQUEST_BYTES + 1}).status == 413  # Unread.
    assert "at most 1000" in server.batch(*[("a", "b")] * (MAX_REQUEST_SEGMENTS + 1)).content["error"]
    monkeypatch.setattr("mtqa_plugin.plugins.server.MAX_REQUEST_BYTES", 10)
    assert (
        server.call(
            "/v2/check", b"10\r\ntext=a&language=\r\n0\r\n\r\n", {"Transfer-Encoding": "chunked"}
        ).status
        == 413
    )
    monkeypatch.setattr("mtqa_plugin.plugins.server.MAX_UPLOAD_SECONDS", 0.05)
    assert server.call("/v2/check", "text", {"Content-Length": 9}).status == 408


def test_a_full_queue_refuses_at_once(server, monkeypatch):
    entered, go = threading.Semaphore(0), threading.Event()
    monkeypatch.setattr("mtqa_plugin.plugins.server.MAX_REQUESTS_AT_ONCE", 2)
    monkeypatch.setattr("mtqa_plugin.plugins.languagetool.check", lambda *_: entered.release() or go.wait(30))
    with ThreadPoolExecutor(2) as clients:
        held = clients.map(server.call, [CHECK] * 2)
        assert entered.acquire(timeout=30) and entered.acquire(timeout=30)
        refusal = server.call(CHECK)
        go.set()
    assert (refusal.status, refusal.headers["Retry-After"]) == (503, "1")
    assert [reply.status for reply in (*held, server.call(CHECK))] == [200] * 3


def test_a_failure_inside_is_logged_without_its_text(server, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("mtqa_plugin.checks.running.Checks.find", lambda self, segment, *_: int(segment.target))
        assert server.call(CHECK).status == 500
    assert server.log[-1].startswith("unexpected ValueError in") and "tajomstvo" not in server.log[-1]
    assert server.call(CHECK).status == 200


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGTERM")
def test_the_command_prints_no_text_and_no_token_and_stops_cleanly():
    arguments = [
        "-m",
        "mtqa_plugin",
        "serve",
        "--port",
        "0",
        "--model",
        "none",
        "--no-settings",
        "--no-cache",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(
        [sys.executable, *arguments], env=os.environ | {"MTQA_TOKEN": TOKEN}, **pipes
    ) as process:
        try:
            first = process.stdout.readline()
            server = Server(int(re.search(r"http://127\.0\.0\.1:(\d+)", first)[1]), [])
            paths = (CHECK, f"/{TOKEN}{CHECK}", f"/{TOKEN}{CHECK}&language=tajomstvo", f"/{TOKEN}/tajomstvo")
            assert [server.call(path).status for path in paths] == [401, 200, 400, 404]
        finally:
            process.send_signal(signal.SIGTERM)
        output = first + process.stdout.read()
    assert process.returncode == 0
    assert "tajomstvo" not in output and TOKEN not in output and "Traceback" not in output
