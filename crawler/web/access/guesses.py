"""Compares what callers send with API_TOKEN, slowly once their source has sent a wrong one.

Delaying only the refusals would slow nobody: a guesser takes a late answer for a no. So it is the
comparison that waits, for the right token too, in an order that lets the owner through.
"""

import asyncio
import hmac
import logging
import math
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from ipaddress import ip_address

from fastapi import Request

from crawler.util.text import plural
from crawler.web.access.callers import Caller
from crawler.web.listening import SHORTEST_TOKEN

_TURN_S = 1
_LONGEST_WAIT_TURNS = 30
_MOST_LINES = 16  # further sources share one
_log = logging.getLogger("framecrawl")


@dataclass
class _Try:
    caller: Caller
    given: str = field(repr=False)
    sender: str
    turns: int = 0
    answer: asyncio.Future[bool] = field(default_factory=asyncio.Future)


@dataclass
class _Line:
    """Those who wait at one source, and its wrong tokens so far."""

    source: str
    waiting: list[_Try] = field(default_factory=list)
    refused: int = 0
    logged: int = 0
    latest_sender: str = ""
    task: asyncio.Task[None] | None = None

    def refuse(self, sender: str) -> None:
        self.refused += 1
        self.latest_sender = sender
        if self.refused >= 10 * self.logged:
            self.log()

    def log(self) -> None:
        if self.refused > self.logged:
            self.logged = self.refused
            now, what = datetime.now(UTC), plural(self.refused, "wrong API token")
            sender = f"{self.source} (latest: {self.latest_sender})"
            _log.warning("%s Refused %s from %s.", f"{now:%Y-%m-%dT%H:%M:%SZ}", what, sender)


class Guesses:
    def __init__(self, token: str) -> None:
        self._token = token.encode()
        # An end to the wait keeps the owner in, at one guess for each connection held that long.
        self._longest_wait = _LONGEST_WAIT_TURNS if len(token) >= SHORTEST_TOKEN else math.inf
        self._lines: dict[str, _Line] = {}

    async def is_right(self, request: Request, given: str) -> bool:
        caller: Caller = request.state.caller
        has_space = caller.source in self._lines or len(self._lines) < _MOST_LINES
        source = caller.source if has_space else "many addresses"
        line = self._lines.get(source)
        if line and not caller.knew_the_token:
            line.waiting.append(waiting := _Try(caller, given, _sender(request)))
            return await waiting.answer
        if self._compare(caller, given):
            return True
        if line is None:
            line = self._lines[source] = _Line(source)
            line.task = asyncio.create_task(self._serve(line))
        line.refuse(_sender(request))
        return False

    def _compare(self, caller: Caller, given: str) -> bool:
        sent = given.strip().encode(errors="replace")
        caller.knew_the_token = hmac.compare_digest(sent, self._token)
        return caller.knew_the_token

    async def _serve(self, line: _Line) -> None:
        """Until a turn passes without a wrong token."""
        refused = 0
        try:
            while line.refused > refused:
                refused = line.refused
                await _pause()
                self._take_turn(line)
        finally:
            del self._lines[line.source]
            line.log()

    def _take_turn(self, line: _Line) -> None:
        for waiting in line.waiting:
            waiting.turns += 1
            if waiting.caller.has_left and not waiting.answer.done():
                line.refuse(waiting.sender)  # uncompared, so that leaving gains nothing
                waiting.answer.set_result(False)
            elif waiting.turns >= self._longest_wait:
                self._answer(line, waiting)
        # Both ends get a turn: the owner is last if guessers wait, and first if they hang up.
        for order in (reversed(line.waiting), line.waiting):
            for waiting in order:
                if not self._answer(line, waiting):
                    break
        line.waiting = [waiting for waiting in line.waiting if not waiting.answer.done()]

    def _answer(self, line: _Line, waiting: _Try) -> bool:
        """False if that cost a guess."""
        if waiting.answer.done():
            return True
        if not (is_right := self._compare(waiting.caller, waiting.given)):
            line.refuse(waiting.sender)
        waiting.answer.set_result(is_right)
        return is_right


async def _pause() -> None:
    await asyncio.sleep(_TURN_S)


def _sender(request: Request) -> str:
    """For the log alone, since anyone can send the header."""
    address = str(request.state.caller.address)
    with suppress(ValueError):
        told = request.headers.get("x-forwarded-for", "").rpartition(",")[2]
        return f"{address} for {ip_address(told.strip().partition('%')[0])}"
    return address
