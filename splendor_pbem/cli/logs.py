"""Logs: one line an entry, on standard error, with no keys in them."""

import logging
import re
import time
from typing import Any

from splendor_pbem.services.core import keys

REDIS_CERTIFICATE_REMEDY = "If Redis's certificate is self-signed, as on Heroku, end REDIS_URL with ?ssl_cert_reqs=none"

# In a query, such as ?next=, a slash is escaped once or more.
_SLASH = "(?:/|%(?:25)*2f)"
# Whatever stands in a key's place in a link, since a damaged key is easy to mend, and a key anywhere else.
_KEY = re.compile(
    rf"""({_SLASH}(?:m|i|l|u|in|join|back|confirm|address){_SLASH})[^/\s"&]+|{keys.TOKEN_PREFIX}\w+|{keys.PATTERN}[a-z2-7]*""",
    re.IGNORECASE,
)
_USERS_OF_REDIS = ("celery", "kombu", "splendor_pbem.jobs.broker")


def without_keys(text: str) -> str:
    return _KEY.sub(r"\1[key]", text)


class _MaskedRecord(logging.LogRecord):
    """Masked as it is made, so that it is safe with any handler and any format."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        try:
            message = self.getMessage()
        except Exception:
            # Logging would report the bad format itself, with the values as they are.
            message = self.msg = f"{self.msg} {self.args}"
            self.args = ()
        if (masked := without_keys(message)) != message:
            self.msg, self.args = masked, ()
        if self.exc_info:
            trace = logging.Formatter().formatException(self.exc_info)
            if (masked := without_keys(trace)) != trace:
                self.exc_info, self.exc_text = None, masked


class _OneLine(logging.Formatter):
    converter = staticmethod(time.gmtime)

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record).replace("\r", "").replace("\n", "\\n")
        # Celery catches this fault itself and tries again for ever, so the log is the one place to explain it.
        if record.name.startswith(_USERS_OF_REDIS) and "CERTIFICATE_VERIFY_FAILED" in line:
            return f"{line} {REDIS_CERTIFICATE_REMEDY}"
        return line


def mask_keys_in_all_logs() -> None:
    logging.setLogRecordFactory(_MaskedRecord)


def start_logging() -> None:
    mask_keys_in_all_logs()
    handler = logging.StreamHandler()
    handler.setFormatter(_OneLine("%(asctime)s %(levelname)s %(name)s: %(message)s", "%Y-%m-%dT%H:%M:%SZ"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("splendor_pbem").setLevel(logging.INFO)
    # It warns whenever two requests arrive together.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
