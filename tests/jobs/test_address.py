"""The guard alone: nothing here looks a name up or connects."""

import sys

import pytest

from learnerapp.common.errors import InputError
from learnerapp.jobs.address import cluster_address, parse_address
from learnerapp.jobs.cluster import require_dask

FILES = ("ca.pem", "own.pem", "own.key")


@pytest.fixture(autouse=True)
def no_sockets(monkeypatch):
    for name in ("socket", "getaddrinfo", "gethostbyname"):
        monkeypatch.setattr(f"socket.{name}", lambda *arguments, **options: pytest.fail("It used the network."))


def refusal(text, tls=()):
    with pytest.raises(InputError) as raised:
        cluster_address(text, tls)
    return raised.value.message.id


@pytest.mark.parametrize(
    "host", ["192.0.2.1", "[2001:db8::1]", "lab.invalid", "0.0.0.0", "127.0.0.1.invalid", "localhost.invalid", "127.1"]
)
def test_another_computer_needs_tls(host):
    assert {refusal(host), refusal(f"tcp://{host}:1"), refusal(f"tcp://{host}:1", FILES)} == {"cluster-needs-tls"}
    assert refusal(f"tls://{host}") == refusal(f"tls://{host}", FILES[:2]) == "tls-files"
    assert parse_address(host, FILES).url == f"tls://{host}:8786"


def test_this_computer_does_not_and_its_name_is_not_looked_up():
    urls = [parse_address(text).url for text in (" TCP://LocalHost:9/ ", "127.0.0.2", "[::1]:80")]
    assert urls == ["tcp://127.0.0.1:9", "tcp://127.0.0.2:8786", "tcp://[::1]:80"]


@pytest.mark.parametrize(
    "text", ["", 8786, "ws://127.0.0.1", "127.0.0.1:0", "127.0.0.1:70000", "127.0.0.1:1@lab.invalid", "tls://tcp://a"]
)
def test_what_is_no_address_is_refused(text):
    assert refusal(text) == "bad-address"


def test_certificates_are_never_ignored():
    assert refusal("tcp://127.0.0.1", FILES) == "tls-unused"
    assert refusal(None, FILES) == "tls-without-cluster"
    assert cluster_address(None, [None] * 3) is None


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"learnerapp\[cluster\]"):
        require_dask()
