"""Where the server listens, and how it shows that."""

import re
import socket
from ipaddress import IPv4Address
from types import SimpleNamespace

import psutil
import pytest
import segno

from napoleon_sim.cli import addresses

phone = pytest.importorskip("napoleon_sim.web.phone", exc_type=ImportError)
server = pytest.importorskip("napoleon_sim.web.server", exc_type=ImportError)

WIFI, DOCKER, VIRTUALBOX, VPN = "192.168.178.20", "172.17.0.1", "192.168.56.1", "10.8.0.2"


@pytest.mark.parametrize(
    ("default", "wanted"),
    [
        (WIFI, [WIFI, VIRTUALBOX, DOCKER, VPN]),
        ("172.20.10.2", ["172.20.10.2", VIRTUALBOX, DOCKER, VPN]),
        (VPN, [WIFI, DOCKER, VPN]),
        (None, [WIFI, DOCKER]),
    ],
    ids=["home", "hotspot", "through a VPN", "no route"],
)
def test_the_default_routes_address_comes_first_unless_it_is_a_tunnels(
    monkeypatch, default, wanted
):
    interfaces = {
        own: [SimpleNamespace(family=socket.AF_INET, address=own, ptp=own if own == VPN else None)]
        for own in ["127.0.0.1", *sorted(wanted)]
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: interfaces)
    monkeypatch.setattr(psutil, "net_if_stats", dict)
    monkeypatch.setattr(phone, "_default_routes_address", lambda: default and IPv4Address(default))
    assert phone.local_addresses() == wanted


def test_without_half_blocks_each_square_of_the_code_has_a_colour_of_its_own(monkeypatch, capsys):
    monkeypatch.setattr(addresses, "encodable", lambda text, stream: "?")
    addresses._show_code(address := f"http://{WIFI}:8052/?key=abc")
    is_black = {"40": 1, "107": 0}
    drawn = [
        [is_black[colour] for colour in re.findall(r"\x1b\[(\d+)m  ", line)]
        for line in capsys.readouterr().out.splitlines()
    ]
    assert drawn == [list(row) for row in segno.make_qr(address).matrix_iter()]


def test_a_connection_sends_each_part_of_a_reply_at_once():
    with (
        server._listening("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as connection,
    ):
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
