"""Browsers' sessions. A session is a random text, stored as a digest that API_TOKEN keys."""

import hmac
import re
import secrets

from crawler.client.base import Connected
from crawler.db import web_sessions

SESSION_S = 7 * 86_400
_SHAPE = re.compile(r"[0-9a-f]{64}")


class Sessions(Connected):
    async def start_session(self) -> str:
        session = secrets.token_hex(32)
        await web_sessions.start(await self._database(), self._digest(session), lasting_s=SESSION_S)
        return session

    async def is_session(self, session: str) -> bool:
        if not _SHAPE.fullmatch(session):
            return False
        return await web_sessions.is_open(await self._database(), self._digest(session))

    async def end_session(self, session: str) -> None:
        if _SHAPE.fullmatch(session):
            await web_sessions.end(await self._database(), self._digest(session))

    def _digest(self, session: str) -> str:
        """Under another token it differs, which ends every session."""
        token = self.settings.api_token or ""
        return hmac.digest(token.encode(), session.encode(), "sha256").hex()
