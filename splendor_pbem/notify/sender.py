"""Emptying the channels' outbox: claim some notices, have the courier deliver them, and report."""

import json
import os
import subprocess
import sys
from datetime import datetime
from pathlib import Path

from splendor_pbem.i18n import Language
from splendor_pbem.notify.wording import chat_text, webhook_payload
from splendor_pbem.refusals import logged_failure
from splendor_pbem.services.channels import sending
from splendor_pbem.services.channels.sending import PendingNotice
from splendor_pbem.services.core.channel_notices import LEASE
from splendor_pbem.settings import Settings
from splendor_pbem.wall_clock import TimeSource

_COURIER = (sys.executable, "-P", "-m", "splendor_pbem.notify.courier")
# It gets none of our secrets, and no proxy, which would connect on its behalf.
_PASSED_ON = (
    "PATH",
    "PYTHONPATH",
    "PYTHONHOME",
    "LD_LIBRARY_PATH",
    "SYSTEMROOT",
    "SSL_CERT_FILE",
    "REQUESTS_CA_BUNDLE",
)


def send_notices(settings: Settings, clock: TimeSource) -> bool:
    """False if none was due."""
    if not (pending := sending.claim_notices(clock())):
        return False
    written = []
    for notice in pending:
        with logged_failure(f"Notice {notice.id}"):
            written.append(_written(notice, settings, settings.language(notice.language), clock()))
    outcomes = _deliver(written, settings) if written else {}
    sending.report_outcomes({notice.id: outcomes.get(str(notice.id), "refused") for notice in pending}, clock())
    return True


def _written(notice: PendingNotice, settings: Settings, language: Language, now: datetime) -> dict[str, object]:
    if notice.secret:
        content = {"payload": webhook_payload(notice, settings.url, language, now)}
    else:
        content = {"text": chat_text(notice, settings.url, language)}
    return {"id": notice.id, "token": notice.token, "url": notice.url, "secret": notice.secret, **content}


def _deliver(notices: list[dict[str, object]], settings: Settings) -> dict[str, str]:
    given = json.dumps({"allowed_hosts": (settings.channel_hosts or "").split(), "notices": notices}).encode()
    environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    # So that it finds this package also when that is not installed, as on a Procfile host.
    environment["PYTHONPATH"] = os.pathsep.join(
        filter(None, (str(Path(__file__).parents[2]), environment.get("PYTHONPATH")))
    )
    seconds = LEASE.total_seconds() / 2
    try:
        printed = subprocess.run(
            _COURIER, input=given, stdout=subprocess.PIPE, env=environment, timeout=seconds, check=False
        ).stdout
    except subprocess.TimeoutExpired as late:
        printed = late.stdout or b""
    return dict(line.split() for line in printed.decode().splitlines())
