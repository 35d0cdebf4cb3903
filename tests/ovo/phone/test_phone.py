"""`ovo serve` with a phone as the camera, over real HTTPS."""

import json
import socket
import ssl
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from http.client import HTTPConnection, HTTPSConnection

import pytest
from cryptography import x509

from ovo.phone import certificate
from ovo.pipeline.encoding import jpeg
from tests.ovo.scripted import PATIENCE, picture, until
from tests.ovo.served import serving


class Phone:
    """It trusts the referee's certificate alone. Linux can send from another loopback address than the referee's."""

    def __init__(self, data, port, code=None, sender="one"):
        self.port, self.code, self.sender = port, code, sender
        self.context = ssl.create_default_context(cafile=data / certificate.FILE_NAME)
        self.connect = partial(HTTPSConnection, "127.0.0.1", port, timeout=PATIENCE, context=self.context)

    def ask(self, path, body=None, **headers):
        headers = {"Host": "ovo.local", "Content-Type": "application/json"} | headers
        headers |= {"Authorization": f"Bearer {self.code}"} if self.code else {}
        with closing(self.connect()) as connection:
            sent = json.dumps(body) if isinstance(body, dict) else body
            connection.request("GET" if body is None else "POST", path, sent, headers)
            answer = connection.getresponse()
            return answer.status, answer.read().decode(errors="replace")

    def send(self, content, taken_at=None):
        return self.ask(f"/api/phone/frame?sender={self.sender}&time={taken_at or time.monotonic()}", content)[0]


@pytest.fixture(scope="module")
def referee(tmp_path_factory):
    data = tmp_path_factory.mktemp("phone")
    with serving(data, "--source", "phone") as page:
        codes = {who: page.greeting[link][-8:] for who, link in (("owner", "link"), ("guest", "guest_link"))}
        page.phone = lambda who=None, **more: Phone(data, page.greeting["https_port"], codes.get(who), **more)
        yield page


def test_one_phone_films_and_a_second_must_be_confirmed(referee):
    first, second = referee.phone("owner"), referee.phone("owner", sender="two")
    until(lambda: first.send(jpeg(picture(3))) == 200 and referee.json("/api/state")["position"])
    assert second.send(jpeg(picture(3))) == second.ask("/api/phone/claim", {"sender": "two"})[0] == 409
    assert second.ask("/api/phone/claim", {"sender": "two", "confirmed": True})[0] == 200
    assert first.send(jpeg(picture(3))) == 409
    assert first.ask("/api/phone/claim", {"sender": "one", "confirmed": True})[0] == 200
    until(lambda: "phone sends no pictures" in referee.json("/api/state")["page"]["message"]["title"])


def test_frames_need_the_owners_code_and_keep_to_their_limits(referee):
    frame, owner = jpeg(picture(3)), referee.phone("owner")
    assert [referee.phone(who).send(frame) for who in (None, "guest")] == [401, 403]
    assert [owner.send(b"text"), owner.send(frame, "soon"), owner.send(frame + bytes(2_000_000))] == [400, 400, 413]


@pytest.mark.parametrize(("who", "refusals"), [(None, {401}), ("guest", {403}), ("owner", set())])
def test_a_device_has_the_same_rights_on_both_ports(referee, who, refusals):
    secure, plain = referee.phone(who), referee.phone(who)
    plain.connect = partial(HTTPConnection, "127.0.0.1", referee.port, timeout=PATIENCE)
    reads = ("/api/state", "/api/games", "/api/players", "/api/camera", "/api/trial", "/api/uploads", "/api/backup")
    writes = ("/api/corrections", "/api/settings", "/api/source", "/api/phone/claim", "/api/system/mains")
    questions = [*((path, None) for path in reads), *((path, {"nonsense": 1}) for path in writes)]
    answers = [[phone.ask(*question)[0] for question in questions] for phone in (secure, plain)]
    assert answers[0] == answers[1]
    assert set(answers[0]) & {401, 403} == refusals


def test_https_sees_the_devices_own_address(referee):
    phone = referee.phone()
    with socket.socket() as plain:
        try:
            plain.bind(("127.0.0.2", 0))
        except OSError:
            pytest.skip("this system has only one loopback address")
        plain.connect(("127.0.0.1", phone.port))
        with phone.context.wrap_socket(plain, server_hostname="localhost") as secure, secure.makefile("rb") as answer:
            guesses = (f"GET /api/camera?code={guess} HTTP/1.1\r\nHost: ovo.local\r\n\r\n" for guess in range(6))
            secure.sendall("".join(guesses).encode())
            until(lambda: b" 429 " in answer.readline())
    assert phone.ask("/api/camera?code=1")[0] == 401


def test_a_stalled_handshake_holds_up_nobody(referee):
    phone = referee.phone()
    with socket.create_connection(("127.0.0.1", phone.port)) as stalled:
        stalled.sendall(b"\x16\x03\x01")
        assert phone.ask("/api/state")[0] == 200
        stalled.setblocking(False)
        with pytest.raises(BlockingIOError):  # It is still open, so the answer did not wait for its end.
            stalled.recv(1)


def test_the_filming_page_is_served_over_https_only(referee):
    assert 'id="lens"' in referee.phone("owner").ask("/phone/camera")[1]
    assert "A phone as the camera</h1>" in referee.status("/phone/camera")[1]


def test_the_certificate_is_kept_until_it_is_damaged_or_old(tmp_path):
    path = tmp_path / certificate.FILE_NAME
    certificate.tls_context(tmp_path)
    first = path.read_bytes()
    certificate.tls_context(tmp_path)
    assert path.read_bytes() == first
    made = x509.load_pem_x509_certificate(first)
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(days=825)
    for unusable in (first[:300], certificate._key_and_certificate(datetime.now(UTC) - timedelta(days=790))):
        path.write_bytes(unusable)
        certificate.tls_context(tmp_path)
        assert path.read_bytes() != unusable
