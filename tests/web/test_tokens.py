"""With a token: guesses, and the end of a session."""

import asyncio
from types import SimpleNamespace

import httpx
import psycopg
import pytest
from fastapi import Request

from crawler import InvalidInputError, Settings
from crawler.web.access import guesses
from crawler.web.access.callers import Caller
from crawler.web.listening import listen

TOKEN = "correct-horse-battery"
slow = pytest.mark.slow


def test_a_short_token_is_refused_beyond_loopback():
    for token in ("q", "fifteen-letters"):
        settings = Settings(_env_file=None, api_token=token)
        with pytest.raises(InvalidInputError, match="at least 16 characters") as refusal:
            listen(settings, "0.0.0.0", 0).close()
        assert token not in str(refusal.value)
        listen(settings, "127.0.0.1", 0).close()


@slow
@pytest.mark.parametrize("route", ["/api/jobs", "/metrics", "/frames", "/sign-in"])
async def test_parallel_guesses_wait_and_are_logged_while_the_owner_gets_in(start_server, route):
    server = start_server(API_TOKEN=TOKEN)
    async with httpx.AsyncClient(base_url=server.url, trust_env=False, timeout=60) as http:

        def send(token, number=0):
            headers = {"X-Forwarded-For": f"192.0.2.{number}"}
            if route == "/sign-in":
                return http.post(route, data={"token": token}, headers=headers)
            return http.get(route, headers=headers | {"Authorization": f"Bearer {token}"})

        wrong = [asyncio.create_task(send(f"guess-{n}", n)) for n in range(80)]
        while sum(guess.done() for guess in wrong) < 3:
            await asyncio.sleep(0.03)
        owner = await send(TOKEN)
        unanswered = [guess for guess in wrong if guess.cancel()]
        await asyncio.gather(*wrong, return_exceptions=True)

    assert owner.status_code == 200 or "set-cookie" in owner.headers
    assert len(unanswered) > 40
    assert "wrong API token" in server.output
    assert "for 192.0.2." in server.output
    assert "guess-" not in server.output
    assert TOKEN not in server.output


class Callers:
    """Callers of one `Guesses`, whose turns come only when the test says so."""

    def __init__(self, monkeypatch, token=TOKEN):
        self._turns = asyncio.Semaphore(0)
        monkeypatch.setattr(guesses, "_pause", self._turns.acquire)
        self._guesses = guesses.Guesses(token)
        self.gone = set()

    def connect(self, address="192.0.2.1"):
        ends = {"peername": (address, 1), "sockname": (address, 2)}
        caller = Caller(
            SimpleNamespace(get_extra_info=ends.get, is_closing=lambda: caller in self.gone)
        )
        return caller

    async def send(self, given, caller=None):
        scope = {"type": "http", "headers": [], "state": {"caller": caller or self.connect()}}
        answer = asyncio.create_task(self._guesses.is_right(Request(scope), given))
        await self.settle()
        return answer

    async def turn(self):
        self._turns.release()
        await self.settle()

    async def settle(self):
        for _ in range(5):
            await asyncio.sleep(0)


async def test_after_a_wrong_token_a_right_one_waits_too_so_that_haste_tells_nothing(monkeypatch):
    callers = Callers(monkeypatch)
    assert (await callers.send(TOKEN)).result()
    assert not (await callers.send("wrong")).result()

    sent = [await callers.send(given) for given in (*"abcde", TOKEN, *"fghij")]
    assert not any(answer.done() for answer in sent)
    assert (await callers.send(TOKEN, callers.connect("192.0.2.2"))).result()
    await callers.turn()
    assert [answer.done() for answer in sent] == [True, *[False] * 9, True]


async def test_the_owner_passes_guessers_who_wait_and_guessers_who_hang_up(monkeypatch):
    callers = Callers(monkeypatch)
    for guesser in (guessers := [callers.connect() for _ in range(8)]):
        await callers.send("wrong", guesser)
    owners = [await callers.send(TOKEN) for _ in range(5)]
    await callers.turn()
    assert all(owner.result() for owner in owners)

    owner = await callers.send(TOKEN)
    callers.gone.update(guessers)
    for given in "ijkl":
        await callers.send(given)
    await callers.turn()
    assert owner.result()


async def test_a_token_is_not_compared_for_a_caller_who_has_left(monkeypatch):
    callers = Callers(monkeypatch)
    await callers.send("wrong")
    answer = await callers.send(TOKEN, caller := callers.connect())
    callers.gone.add(caller)
    await callers.turn()

    assert not answer.result()


async def test_a_connection_that_sent_the_token_does_not_wait_until_it_errs(monkeypatch):
    callers = Callers(monkeypatch)
    await callers.send(TOKEN, own := callers.connect())
    await callers.send("wrong")

    sent = [await callers.send(given, own) for given in (TOKEN, "wrong", TOKEN)]
    assert [answer.done() for answer in sent] == [True, True, False]


@pytest.mark.parametrize(("token", "is_let_in"), [(TOKEN, True), ("1234", False)])
async def test_the_wait_has_an_end_unless_the_token_is_short(monkeypatch, token, is_let_in):
    monkeypatch.setattr(guesses, "_LONGEST_WAIT_TURNS", 1)
    callers = Callers(monkeypatch, token)
    sent = [await callers.send(given) for given in ("a", "b", token, "c")]
    await callers.turn()

    assert sent[2].done() == is_let_in


@pytest.mark.parametrize(
    ("spelling", "most"),
    [("2001:db8::{}", 1), ("127.0.0.{}", 1), ("192.0.2.{}", 17), ("::ffff:192.0.2.{}", 17)],
)
async def test_many_addresses_do_not_multiply_the_guesses(monkeypatch, spelling, most):
    callers = Callers(monkeypatch)
    sent = [await callers.send("wrong", callers.connect(spelling.format(n))) for n in range(1, 40)]

    assert sum(answer.done() for answer in sent) == most


async def test_a_run_of_guesses_takes_few_log_lines_and_is_then_forgotten(monkeypatch, caplog):
    callers = Callers(monkeypatch)
    await callers.send("wrong")
    for _ in range(24):
        await callers.send("wrong")
        await callers.turn()
    await callers.turn()

    assert [message.partition(" ")[2].partition(" wrong")[0] for message in caplog.messages] == [
        "Refused 1",
        "Refused 10",
        "Refused 25",
    ]
    assert (await callers.send(TOKEN)).result()


def sign_in(server, cookie=()):
    reply = server.http.post("/sign-in", data={"token": TOKEN}, headers=dict(cookie))
    server.http.cookies.clear()
    return {"Cookie": reply.headers["set-cookie"].partition(";")[0]}


def statuses(server, *cookies):
    return [server.http.get("/api/jobs", headers=cookie).status_code for cookie in cookies]


@slow
def test_a_copied_cookie_dies_at_sign_out_on_every_server_and_after_a_restart(start_server):
    first, second = start_server(API_TOKEN=TOKEN), start_server(API_TOKEN=TOKEN)
    copied, other = sign_in(first), sign_in(first)
    assert statuses(second, copied, other) == [200, 200]

    first.http.post("/sign-out", headers=copied)
    assert statuses(first, copied, other) == statuses(second, copied, other) == [401, 200]
    first.close()
    assert statuses(start_server(API_TOKEN=TOKEN), copied, other) == [401, 200]


@slow
def test_a_session_ends_with_its_time_its_token_or_the_next_sign_in(start_server, stack):
    server = start_server(API_TOKEN=TOKEN)
    earlier = sign_in(server)
    cookie = sign_in(server, earlier)
    assert statuses(server, earlier, cookie) == [401, 200]
    assert cookie["Cookie"].partition("=")[2] not in str(stack.sql("SELECT * FROM web_sessions"))
    assert statuses(start_server(API_TOKEN=f"another-{TOKEN}"), cookie) == [401]

    stack.sql("UPDATE web_sessions SET expires_at = expires_at - interval '7 days'")
    assert statuses(server, cookie) == [401]
    sign_in(server)
    assert len(stack.sql("SELECT * FROM web_sessions")) == 1


@slow
def test_an_open_stream_tells_nothing_more_after_sign_out(start_server, stack):
    server, job_id = start_server(API_TOKEN=TOKEN), stack.submit(queries=["tea"])
    cookie = sign_in(server)
    with server.http.stream("GET", f"/api/jobs/{job_id}/events", headers=cookie) as response:
        lines = response.iter_lines()
        assert "pending" in next(line for line in lines if line.startswith("data"))
        server.http.post("/sign-out", headers=cookie)
        stack.client.cancel(job_id)
        assert "cancelled" not in "".join(lines)


@slow
def test_without_the_database_no_session_counts_and_no_sign_out_is_claimed(
    start_server, stack, services
):
    server = start_server(API_TOKEN=TOKEN)
    cookie, name = sign_in(server), stack.sql("SELECT current_database() AS name")[0]["name"]
    with psycopg.connect(services.database_url, autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute(
            "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = %s",
            [name],
        )

    for method, path in (("GET", "/openapi.json"), ("POST", "/sign-out")):
        reply = server.http.request(method, path, headers=cookie)
        assert (reply.status_code, name in reply.text) == (503, False)
        assert "set-cookie" not in reply.headers
