"""A real server on a free port of this computer, and a client that sends exactly what it is given."""

import json
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import Any, NamedTuple
from urllib.parse import urlencode

from mtqa_plugin import Settings
from mtqa_plugin.plugins.live import LiveChecker
from mtqa_plugin.plugins.server import Application, listen, web_server

FORM = {"Content-Type": "application/x-www-form-urlencoded"}


class Reply(NamedTuple):
    status: int
    content: Any
    headers: Any


class Server(NamedTuple):
    port: int
    log: list[str]

    @property
    def address(self):
        return f"http://127.0.0.1:{self.port}"

    def call(self, path, body=None, headers=()):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("GET" if body is None else "POST", path, body, dict(headers))
            reply = connection.getresponse()
            is_json = reply.headers["content-type"] == "application/json"
            return Reply(reply.status, json.load(reply) if is_json else reply.read().decode(), reply.headers)

    def matches(self, source, text, **fields):
        form = {"text": text, "language": "sk", "srctext": source, "motherTongue": "en"} | fields
        reply = self.call("/v2/check", urlencode(form), FORM)
        assert reply.status == 200, reply
        return reply.content["matches"]

    def batch(self, *segments, **members):
        listed = [
            each if isinstance(each, dict) else {"source": each[0], "target": each[1]} for each in segments
        ]
        request = {"source_language": "en", "target_language": "sk", "segments": listed} | members
        return self.call("/api/check", json.dumps(request))


@contextmanager
def serving(token="", **options):
    log = []
    settings = Settings().changed(**{"model": "none", "cache": False, "workers": 1} | options)
    with listen("127.0.0.1", 0) as listener, closing(LiveChecker(settings, log.append)) as live:
        server = web_server(Application(live, token, log.append))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield Server(listener.getsockname()[1], log)
        finally:
            server.should_exit = True
            thread.join()


def underlined(text, match):
    """The characters that a Java program would take."""
    start, end = 2 * match["offset"], 2 * (match["offset"] + match["length"])
    return text.encode("utf-16-le")[start:end].decode("utf-16-le")


def marks(text, matches):
    return [(match["rule"]["id"], underlined(text, match)) for match in matches]
