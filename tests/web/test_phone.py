"""`nap serve --phone`, between two network namespaces that are joined only to each other."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest
import segno

from tests.web.conftest import CHROMIUM, QUIET

COMPUTER, PHONE = "192.168.77.1", "192.168.77.2"
SEND = """
import http.client, json, sys

def reply(host, port, method, path, headers):
    connection = http.client.HTTPConnection(host, port, timeout=60)
    try:
        connection.request(method, path, headers=headers)
    except ConnectionRefusedError:
        return None, None
    answer = connection.getresponse()
    return answer.status, answer.getheader("Set-Cookie")

print(json.dumps([reply(*request) for request in json.load(sys.stdin)]))
"""
BROWSE = """
import json, sys
from playwright.sync_api import sync_playwright

chromium, flags, address = json.load(sys.stdin)
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=chromium, args=flags)
    page = browser.new_page(viewport={"width": 390, "height": 700})
    page.set_default_timeout(90_000)
    page.goto(address)
    page.get_by_label("Tap them below").fill("AS KS 9S 4H 2D")
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="Bid 3").wait_for()
    page.reload()
    page.get_by_role("heading", name="Bid 3").wait_for()
    print(json.dumps(page.url))
"""


def ip(*words):
    subprocess.run(["ip", *words], check=True, capture_output=True)


def run_in(namespace, script, given):
    command = ["ip", "netns", "exec", namespace, sys.executable, "-c", script]
    return json.loads(subprocess.check_output(command, input=json.dumps(given).encode()))


@contextmanager
def namespace(role):
    name = f"nap-{role}-{os.getpid()}"
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", name]).returncode:
        pytest.skip("Network namespaces can't be made here: they need Linux, iproute2 and root.")
    try:
        ip("-n", name, "link", "set", "lo", "up")
        yield name
    finally:
        ip("netns", "delete", name)


@contextmanager
def serving(inside, last_words, *flags):
    """A server's port, and all that it printed up to its `last_words`."""
    serve = [sys.executable, "-m", "napoleon_sim", "serve", "--port", "0", *flags]
    with subprocess.Popen(
        ["ip", "netns", "exec", inside, *serve],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
    ) as server:
        try:
            said = ""
            while last_words not in said:
                said += (line := server.stdout.readline())
                assert line, said
            yield int(re.search(r"127\.0\.0\.1:(\d+)", said)[1]), said
        finally:
            server.kill()


@pytest.fixture(scope="module")
def network():
    with ExitStack() as made:
        computer, phone = (made.enter_context(namespace(role)) for role in ("computer", "phone"))
        ip("-n", computer, "link", "add", "wifi", "type", "veth", "peer", "wifi", "netns", phone)
        for name, address in ((computer, COMPUTER), (phone, PHONE)):
            ip("-n", name, "address", "add", f"{address}/24", "dev", "wifi")
            ip("-n", name, "link", "set", "wifi", "up")
        yield computer, phone


@pytest.fixture(scope="module")
def served(network):
    with serving(network[0], "delete your practice", "--phone") as (port, said):
        address, key = re.search(rf"(http://{COMPUTER}:{port}/\?key=(\S+))", said).groups()
        yield {"port": port, "said": said, "address": address, "key": key}


@pytest.fixture
def from_phone(network, served):
    def send(*requests):
        return run_in(network[1], SEND, [(COMPUTER, served["port"], *each) for each in requests])

    return send


def test_without_the_key_every_route_is_refused(from_phone, served):
    paths = ["/", "/main.js", "/api/menu", "/api/history", "/api/solving", "/nowhere"]
    requests = [(method, path, {}) for path in paths for method in ("GET", "POST", "DELETE")]
    requests += [("GET", f"/?key={key}", {}) for key in ("", served["key"][:-1], "%C3%A9")]
    requests += [
        ("GET", "/api/menu", headers)
        for headers in ({"Host": "localhost"}, {"Cookie": f"nap-key-{served['port']}=guess"})
    ]
    assert from_phone(*requests) == [[403, None]] * len(requests)


def test_the_key_lets_a_browser_in_but_not_past_the_other_checks(from_phone, served):
    [(status, cookie)] = from_phone(("GET", f"/?key={served['key']}", {}))
    assert (status, "HttpOnly" in cookie) == (200, True)
    own = {"Cookie": cookie.partition(";")[0]}
    replies = from_phone(
        ("GET", "/api/menu", own | {"Origin": f"http://{COMPUTER}:{served['port']}"}),
        ("GET", f"/api/advice?hand=AS+KS+9S+4H+2D&deals=9&key={served['key']}", {}),
        ("GET", "/api/menu", own | {"Host": "nap.example"}),
        ("GET", "/api/menu", own | {"Origin": "http://nap.example"}),
    )
    assert [status for status, _ in replies] == [200, 200, 403, 403]


def test_the_computers_own_browser_needs_no_key(network, served):
    request = ("127.0.0.1", served["port"], "GET", "/api/menu", {})
    assert run_in(network[0], SEND, [request]) == [[200, None]]


def test_it_warns_and_draws_a_code_of_the_address(served):
    assert "isn't encrypted" in served["said"]
    lines = [line for line in served["said"].splitlines() if line.startswith(("█", "▀"))]
    is_dark = [[mark not in lit for mark in line] for line in lines for lit in ("█▀", "█▄")]
    wanted = np.array(list(segno.make_qr(served["address"]).matrix_iter()), bool)
    assert (np.array(is_dark)[: len(wanted)] == wanted).all()


@pytest.mark.skipif(CHROMIUM is None, reason="No Chromium here")
def test_a_phones_browser_gets_advice_and_its_address_drops_the_key(network, served):
    address = run_in(network[1], BROWSE, [CHROMIUM, QUIET, served["address"]])
    assert "hand=AS" in address and served["key"] not in address


def test_by_default_the_network_is_not_listened_to(network):
    with serving(network[0], "Nap is at") as (port, _):
        assert run_in(network[1], SEND, [(COMPUTER, port, "GET", "/", {})]) == [[None, None]]


def test_the_default_routes_address_comes_before_a_lower_one():
    script = (
        "from napoleon_sim.web.phone import *; import json; print(json.dumps(local_addresses()))"
    )
    with namespace("routed") as routed:
        ip("-n", routed, "link", "add", "wifi", "type", "veth", "peer", "boxes")
        for link, address in (("wifi", COMPUTER), ("boxes", "192.168.56.1")):
            ip("-n", routed, "address", "add", f"{address}/24", "dev", link)
            ip("-n", routed, "link", "set", link, "up")
        assert run_in(routed, script, None) == ["192.168.56.1", COMPUTER]
        ip("-n", routed, "route", "add", "default", "via", PHONE)
        assert run_in(routed, script, None) == [COMPUTER, "192.168.56.1"]


def test_with_no_network_it_says_so_and_still_serves_this_machine():
    with namespace("alone") as alone, serving(alone, "no local network", "--phone") as (port, said):
        assert "key=" not in said
        assert run_in(alone, SEND, [("127.0.0.1", port, "GET", "/", {})]) == [[200, None]]
