"""WebKit, which is Safari's engine, driven by the few WebDriver commands that its tests need."""

import os
import signal
import socket
import subprocess
import time

import httpx

PROGRAMS = ("xvfb-run", "WebKitWebDriver")
SECONDS_OF_PATIENCE = 90


def soon(look):
    """Give what `look` finds, as soon as it finds anything."""
    deadline = time.monotonic() + SECONDS_OF_PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found


class WebKit:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self._driver = subprocess.Popen(
            ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"],
            env=os.environ | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"},
            start_new_session=True,
        )
        self._client = httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=SECONDS_OF_PATIENCE, trust_env=False
        )

    def open(self):
        soon(self._is_listening)
        session = self._send("session", capabilities={})["sessionId"]
        self._client.base_url = self._client.base_url.join(f"session/{session}")

    def close(self):
        os.killpg(self._driver.pid, signal.SIGTERM)  # the screen, the driver and the browser
        self._driver.wait()
        self._client.close()

    def goto(self, address):
        self._send("url", url=address)

    def reload(self):
        self._send("refresh")

    def evaluate(self, expression, *arguments):
        return self._send("execute/sync", script=f"return {expression}", args=arguments)

    def click(self, selector):
        element = soon(lambda: self.evaluate("document.querySelector(arguments[0])", selector))
        self.evaluate("arguments[0].scrollIntoView({ block: 'center' })", element)
        self._send(f"element/{next(iter(element.values()))}/click")

    def text(self, selector):
        return self.evaluate("document.querySelector(arguments[0])?.textContent ?? ''", selector)

    def expect(self, selector, text):
        soon(lambda: text in self.text(selector))

    def _is_listening(self):
        try:
            return self._client.get("status").is_success
        except httpx.TransportError:
            return False

    def _send(self, command, **body):
        reply = self._client.post(command, json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]
