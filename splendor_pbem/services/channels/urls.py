"""Which addresses a channel can have."""

import base64
import re

from splendor_pbem.refusals import Refusal
from splendor_pbem.text import shortened, within

URL_LIMIT = 500
WEBHOOK = "webhook"
_SERVICES = {
    r"ntfys?://|https://ntfy\.sh/": "ntfy",
    r"tgram://": "Telegram",
    r"discord://|https://discord(app)?\.com/api/webhooks/": "Discord",
    r"slack://|https://hooks\.slack\.com/services/": "Slack",
    r"matrixs?://": "Matrix",
    r"https?://": WEBHOOK,
}
# Apprise has others, that read files or mention people.
_OPTIONS = ("token", "auth", "mode", "thread", "topic", "priority")


def read_url(typed: str) -> str:
    url = within(typed.strip(), "channel_url_too_long", URL_LIMIT)
    url = re.sub(r"^https://(canary|ptb)\.discord", "https://discord", url).replace("?thread_id=", "?thread=")
    if service_of(url) is None or not re.fullmatch(r"\w+://[!-~]+", url) or url.count("://") > 1:
        raise Refusal("channel_url_unknown")
    if service_of(url) != WEBHOOK:
        for pair in filter(None, re.split("[?&;]", url.partition("?")[2])):
            if (option := pair.partition("=")[0]) not in _OPTIONS:
                raise Refusal("channel_url_option", option=shortened(option))
    return url


def service_of(url: str) -> str | None:
    return next((name for pattern, name in _SERVICES.items() if re.match(pattern, url, re.IGNORECASE)), None)


def signing_secret(url: str, secret: str) -> str | None:
    """For a webhook, as Standard Webhooks writes it."""
    return "whsec_" + base64.b64encode(secret.encode()).decode() if service_of(url) == WEBHOOK else None
