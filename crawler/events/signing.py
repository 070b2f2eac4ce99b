"""The headers of the Standard Webhooks scheme."""

import base64
import hmac
import time

from crawler.settings.signing_key import signing_key


def headers_for(message_id: str, body: str, secret: str | None) -> dict[str, str]:
    sent_at = str(int(time.time()))
    headers = {"webhook-id": message_id, "webhook-timestamp": sent_at}
    if secret:
        mac = hmac.digest(signing_key(secret), f"{message_id}.{sent_at}.{body}".encode(), "sha256")
        headers["webhook-signature"] = f"v1,{base64.b64encode(mac).decode()}"
    return headers
