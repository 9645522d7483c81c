"""Headless Firefox through WebDriver BiDi, with the few calls of Playwright's page that our tests use.

Playwright needs a build of its own, or commands that Firefox ESR lacks.
"""

import json
import os
import shutil
import subprocess
import tempfile
from base64 import b64decode
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from types import SimpleNamespace

from websockets.sync.client import connect

FIREFOX = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
# So that Firefox's own services reach nobody.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0}
KEYS = {"Enter": "\ue007", "Escape": "\ue00c", "Home": "\ue011", "ArrowLeft": "\ue012", "ArrowDown": "\ue015"}
PATIENCE = 60


@contextmanager
def firefox():
    with tempfile.TemporaryDirectory() as profile:
        lines = (
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()
        )
        Path(profile, "user.js").write_text("".join(lines))
        command = [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
        environment = os.environ | {"HOME": profile}
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
            try:
                address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
                with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                    browser = Browser(socket)
                    yield browser
                    browser.send("browser.close")
                process.communicate(timeout=PATIENCE)
            finally:
                process.kill()


class Browser:
    def __init__(self, socket):
        self.socket, self.numbers, self.errors = socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.numbers), "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(PATIENCE)))["type"] == "event":
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    @contextmanager
    def new_context(self):
        user = self.send("browser.createUserContext")
        self.errors = []
        yield SimpleNamespace(
            errors=self.errors,
            new_page=lambda: Page(self, self.send("browsingContext.create", type="tab", **user)["context"]),
        )
        self.send("browser.removeUserContext", **user)


class Page:
    def __init__(self, browser, context):
        self.browser, self.context = browser, context
        self.keyboard = SimpleNamespace(press=lambda key: self._type([key]), type=self._type)
        self._send("browsingContext.setViewport", viewport={"width": 1280, "height": 720})

    def _send(self, method, **params):
        return self.browser.send(method, context=self.context, **params)

    def _type(self, keys):
        strokes = [{"type": way, "value": KEYS.get(key, key)} for key in keys for way in ("keyDown", "keyUp")]
        self._send("input.performActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def _on(self, selector, statements):
        return self.evaluate(f"(it => {{ {statements} }})(document.querySelector({json.dumps(selector)}))")

    def goto(self, url):
        self._send("browsingContext.navigate", url=url, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", wait="complete")

    def bring_to_front(self):
        self._send("browsingContext.activate")

    def close(self):
        self._send("browsingContext.close")

    def evaluate(self, expression):
        reply = self.browser.send(
            "script.evaluate",
            expression=f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))",
            target={"context": self.context},
            awaitPromise=True,
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def text_content(self, selector):
        return self._on(selector, "return it.textContent")

    def is_visible(self, selector):
        return self._on(selector, "return Boolean(it?.checkVisibility())")

    def click(self, selector):
        box = self._on(selector, "it.scrollIntoView({block: 'center'}); return it.getBoundingClientRect()")
        middle = {"x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
        moves = [{"type": "pointerMove", **middle}]
        moves += [{"type": way, "button": 0} for way in ("pointerDown", "pointerUp")]
        self._send("input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": moves}])

    def fill(self, selector, value):
        self._on(selector, f"it.value = {json.dumps(value)}; it.dispatchEvent(new Event('input'))")

    select_option = fill

    def screenshot(self):
        return b64decode(self._send("browsingContext.captureScreenshot")["data"])

    def pdf(self):
        return b64decode(self._send("browsingContext.print")["data"])
