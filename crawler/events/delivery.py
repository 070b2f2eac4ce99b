"""Sends the messages that are due, and schedules the next try of those that fail."""

import asyncio
import base64
import hmac
import random
import time
from importlib import import_module

from crawler.db.connection import Database
from crawler.db.queue import webhooks
from crawler.db.queue.webhooks import Delivery
from crawler.download.guard import AddressGuard
from crawler.errors import PermanentError, ThrottledError, TransientError
from crawler.settings import Settings
from crawler.settings.signing_key import signing_key
from crawler.util.concurrency import for_each
from crawler.util.logs.events import log
from crawler.util.urls import host_of

MAX_TRIES = 9
TIMEOUT_S = 15
_LEASE_S = 60
_FIRST_BACKOFF_S = 5
_AT_ONCE = 20


async def deliver_due(db: Database, settings: Settings) -> None:
    while due := await webhooks.claim(db, limit=_AT_ONCE, max_tries=MAX_TRIES, lease_s=_LEASE_S):
        # Most workers never need it, and a slow import would hold up a job's heartbeat.
        await asyncio.to_thread(import_module, "crawler.events.posting")
        await for_each(due, lambda delivery: _deliver(db, settings, delivery), limit=_AT_ONCE)


async def _deliver(db: Database, settings: Settings, delivery: Delivery) -> None:
    from crawler.events.posting import post

    headers = _signed_headers(delivery.message_id, delivery.body, settings.webhook_secret)
    guard = AddressGuard(settings.allow_private_hosts)
    about = {"job_id": delivery.job_id, "host": host_of(delivery.url), "tries": delivery.tries}
    try:
        await post(delivery.url, delivery.body, headers, guard, timeout_s=TIMEOUT_S)
    except (PermanentError, TransientError) as error:
        wait_s = _wait_after(error, delivery.tries)
        await webhooks.record(db, delivery, error=error.stored_message, again_in_s=wait_s)
        log.warning("webhook.retrying" if wait_s else "webhook.failed", error=str(error), **about)
    else:
        await webhooks.record(db, delivery)
        log.info("webhook.delivered", signed=bool(settings.webhook_secret), **about)


def _wait_after(error: PermanentError | TransientError, tries: int) -> float | None:
    if isinstance(error, PermanentError) or tries >= MAX_TRIES:
        return None
    asked_s = error.retry_after_s if isinstance(error, ThrottledError) else None
    return max(_FIRST_BACKOFF_S * 4.0 ** (tries - 1) * random.uniform(0.8, 1), asked_s or 0)


def _signed_headers(message_id: str, body: str, secret: str | None) -> dict[str, str]:
    """By the Standard Webhooks scheme."""
    sent_at = str(int(time.time()))
    headers = {"webhook-id": message_id, "webhook-timestamp": sent_at}
    if secret:
        mac = hmac.digest(signing_key(secret), f"{message_id}.{sent_at}.{body}".encode(), "sha256")
        headers["webhook-signature"] = f"v1,{base64.b64encode(mac).decode()}"
    return headers
