"""Times and shortfalls in words, the same in the terminal and in the browser."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from crawler.models.results import Webhook
from crawler.settings import Settings

_REASONS = {
    "license": "without a licence that you asked for",
    "live": "still live",
    "excluded": "with an excluded word or creator",
    "forgotten": "blocked by forget",
}
_ENDINGS = {
    "no_more_results": "no more results",
    "look_ahead_spent": "stopped looking further down the list",
}


def span(seconds: float) -> str:
    for unit, size in (("d", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"


def ago(moment: datetime) -> str:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    return "just now" if seconds < 10 else f"{span(seconds)} ago"


def from_now(moment: datetime) -> str:
    return f"in {span(max((moment - datetime.now(UTC)).total_seconds(), 0))}"


def due(moment: datetime) -> str:
    return from_now(moment) if moment > datetime.now(UTC) else "due now"


def webhook_state(webhook: Webhook) -> str:
    tries = "1 try" if webhook.tries == 1 else f"{webhook.tries} tries"
    if webhook.status == "waiting":
        return "will be told when the tree has finished."
    if webhook.status == "delivered":
        return "was told." if webhook.tries == 1 else f"was told after {tries}."
    if webhook.status == "failed":
        return f"was given up after {tries}: {webhook.error}"
    if webhook.error and webhook.next_try_at:
        return f"gets another try {from_now(webhook.next_try_at)}: {webhook.error}"
    return "is being told."


def shortfall_reasons(shortfall: Mapping[str, int]) -> str:
    if "back_catalogue" in shortfall:  # its count says only how far the listing was read
        others = {
            k: n for k, n in shortfall.items() if k not in ("back_catalogue", "no_more_results")
        }
        return ", ".join(filter(None, (shortfall_reasons(others), "the rest is older")))
    return ", ".join(
        _ENDINGS.get(reason) or f"{count:,} {_REASONS.get(reason, reason.replace('_', ' '))}"
        for reason, count in sorted(
            shortfall.items(), key=lambda r: (r[0] != "failed", r[0] in _ENDINGS)
        )
    )


def restart_note(messages: Iterable[str | None]) -> str | None:
    """What to add, once, under workers' messages if any of them names a setting."""
    settings = {"SSL_CERT_FILE", *map(str.upper, Settings.model_fields)}
    words = re.findall(r"\b[A-Z][A-Z0-9_]+\b", " ".join(filter(None, messages)))
    if settings.isdisjoint(word.partition("__")[0] for word in words):
        return None
    return "Workers read settings only at their start: set it where they run, and restart them."
