"""The process that delivers notices: JSON on standard input, and a line for each outcome on standard output.

It is a process of its own, so that its guard covers every library, a service that hangs can be cut off, and the server
is spared Apprise's memory.
"""

import json
import logging
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any

import requests

from splendor_pbem.notify.guard import REFUSED, Guard

_SECONDS, _MOST_BYTES = 8, 1 << 30


def main() -> None:
    # Apprise would log addresses, which hold passwords.
    logging.disable()
    if sys.platform == "linux":
        import resource

        # Apprise reads a service's whole answer, however long.
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))
    given = json.load(sys.stdin)
    Guard(given["allowed_hosts"]).install()
    senders = [(notice, _sender_for(notice)) for notice in given["notices"]]

    def deliver(notice: dict[str, Any], send: Any) -> None:
        REFUSED.set([])
        try:
            outcome = "invalid" if send is None else "sent" if send() else "refused"
        except Exception:
            outcome = "refused"
        outcome = "private" if REFUSED.get() and outcome != "sent" else outcome
        sys.stdout.write(f"{notice['id']} {outcome}\n")
        sys.stdout.flush()

    with ThreadPoolExecutor(len(senders)) as pool:
        for each in senders:
            pool.submit(deliver, *each)


def _sender_for(notice: dict[str, Any]) -> Any:
    if notice["secret"]:
        return lambda: _post_webhook(notice)
    import apprise

    asset = apprise.AppriseAsset(
        app_id="Splendor", app_desc="Splendor by email", image_url_mask="", image_url_logo="", async_mode=False
    )
    chat = apprise.Apprise(asset=asset)
    return (lambda: chat.notify(notice["text"], body_format="text")) if chat.add(notice["url"]) else None


def _post_webhook(notice: dict[str, Any]) -> bool:
    from standardwebhooks.webhooks import Webhook

    now, body = datetime.now(UTC), notice["payload"]
    headers = {
        "Content-Type": "application/json",
        "webhook-id": notice["token"],
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(notice["secret"]).sign(notice["token"], now, body),
    }
    # The answer's body is never read, so its size can't matter.
    with requests.post(
        notice["url"], body.encode(), headers=headers, timeout=_SECONDS, allow_redirects=False, stream=True
    ) as answer:
        return 200 <= answer.status_code < 300


if __name__ == "__main__":
    main()
