"""An SMTP server in a process of its own, so that it can be killed. It logs each mail to a file, then accepts it.

It greylists some addresses, and gives no answer for another while it is told to hang.
"""

import asyncio
import base64
import binascii
import json
import re
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from email.parser import BytesHeaderParser
from pathlib import Path
from typing import Any

from aiosmtpd.smtp import SMTP, Envelope

from benchmarks.fault_run.invariants import KEY
from benchmarks.fault_run.results import GREYLISTED, HANGING, AcceptedMail, Delay, trouble_of

_ACTION_LINK = re.compile(r'href="([^"]+/m/[^/"]+/(?:(?:take|buy|reserve)-[a-z0-9-]+|pass))"')
_TROUBLE_NOTICE, _FINAL_TABLE = "bounces or is refused", "The final table"
#: The purpose of a question's reply key, as in `services/core/keys.py`.
_ANSWER_PURPOSE = 10
#: After so many senders, a recipient is no longer greylisted until the server restarts. Each turn has its own sender.
_GREYLISTED_SENDERS = 2


class Spool:
    """Files that the server shares with the run: the accepted mails and the delays, one on each line."""

    def __init__(self, path: Path) -> None:
        self.path, self._offset = path, 0
        self._delays = path.with_name("delays.jsonl")
        #: The run creates the first for as long as the recipient is to hang, and the server the second once it does.
        self.hang_wanted, self.hang_begun = path.with_name("hang-wanted"), path.with_name("hang-begun")
        self._senders: dict[str, set[str]] = defaultdict(set)
        path.touch()
        self._delays.touch()

    async def handle_RCPT(self, server: SMTP, session: object, envelope: Envelope, to: str, options: list[str]) -> str:
        began, known = time.time(), self._senders[to]
        if trouble_of(to) == GREYLISTED and envelope.mail_from not in known and len(known) < _GREYLISTED_SENDERS:
            known.add(envelope.mail_from or "")
            _append(self._delays, Delay(to, began, began))
            return "451 4.7.1 Greylisted, try again later"
        if trouble_of(to) == HANGING and self.hang_wanted.exists():
            self.hang_begun.touch()
            try:
                while self.hang_wanted.exists():
                    await asyncio.sleep(0.05)
            finally:
                # This is cancelled if the sender hangs up.
                _append(self._delays, Delay(to, began, time.time()))
        envelope.rcpt_tos.append(to)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: object, envelope: Envelope) -> str:
        raw = envelope.original_content or b""
        head = BytesHeaderParser().parsebytes(raw.partition(b"\r\n\r\n")[0])
        text, [to] = binascii.a2b_qp(raw).decode(errors="replace"), envelope.rcpt_tos
        about = head["X-Splendor-Mail"], head.get("X-Splendor-Game", ""), int(head.get("X-Splendor-Turn", 0))
        keys, links = sorted(set(KEY.findall(text))), sorted(set(_ACTION_LINK.findall(text)))
        sender = envelope.mail_from or ""
        purpose, undos = _read_reply_key(sender)
        mail = AcceptedMail(
            time.time(),
            to,
            *about,
            head["Message-ID"],
            keys,
            sender,
            tells_of_trouble=_TROUBLE_NOTICE in text,
            undos=undos,
            in_reply_to=head.get("In-Reply-To", "").strip(),
            is_question=purpose == _ANSWER_PURPOSE,
            proposal=head.get("X-Splendor-Proposal", ""),
            is_final_table=_FINAL_TABLE in text,
        )
        _append(self.path, [mail, links])
        return "250 OK"

    def read_new(self) -> Iterator[tuple[AcceptedMail, list[str]]]:
        """The mails since the last call, each with its action links."""
        with self.path.open("rb") as file:
            file.seek(self._offset)
            lines, end, _ = file.read().rpartition(b"\n")
        self._offset += len(lines + end)
        for mail, links in _whole_lines(lines):
            yield AcceptedMail(*mail), links

    def delays(self) -> list[Delay]:
        return [Delay(*each) for each in _whole_lines(self._delays.read_bytes())]


def _read_reply_key(sender: str) -> tuple[int, int]:
    """Its purpose, and the game's count of undos. A mail can leave after an undo, so its time doesn't tell that."""
    key = KEY.search(sender)
    raw = base64.b32decode(key[0], casefold=True) if key else bytes(8)
    return raw[0] & 0xF, raw[6] >> 2


def _append(path: Path, entry: object) -> None:
    with path.open("a") as file:
        # The first line break ends any line that a kill left incomplete.
        file.write(f"\n{json.dumps(entry)}\n")


def _whole_lines(lines: bytes) -> Iterator[Any]:
    for line in lines.splitlines():
        with suppress(json.JSONDecodeError):
            yield json.loads(line)


async def serve(port: int, spool: Spool) -> None:
    server = await asyncio.get_running_loop().create_server(
        lambda: SMTP(spool, hostname="localhost"), "127.0.0.1", port
    )
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1]), Spool(Path(sys.argv[2]))))
