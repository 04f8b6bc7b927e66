"""Sends the players' requests by link, API or reply until the site answers them, and records every try."""

import http.client
import json
import time
from collections.abc import Callable
from email.utils import make_msgid
from functools import partial
from typing import Any, NamedTuple

from benchmarks.fault_run.posting import post
from benchmarks.fault_run.provider import Provider, write_reply
from benchmarks.fault_run.results import ANSWER, API, LINK, MOVE, QUESTION, UNDO, AcceptedMail, Request
from benchmarks.fault_run.scheduler import Scheduler
from splendor_pbem.rules import move_to_json, read_move
from tests.support.pages import Page
from tests.support.product import fetch

#: What a player does once a request is acknowledged.
Then = Callable[[], None] | None


class ChosenMove(NamedTuple):
    mail: AcceptedMail
    link: str
    #: Those of the link's form, which hold the choices that the move needs.
    fields: dict[str, str]

    @property
    def action(self) -> str:
        return self.link.rpartition("/")[2]

    @property
    def words(self) -> str:
        verb, _, rest = self.action.partition("-")
        choices = [f"{name} {self.fields[name]}" for name in ("pay", "return", "noble") if self.fields.get(name)]
        return " ".join([f"{verb} #{rest}" if rest.isdigit() else self.action.replace("-", " "), *choices])


class Client:
    def __init__(
        self, url: str, tokens: dict[str, str], scheduler: Scheduler, provider: Provider, retry_seconds: float
    ) -> None:
        self.url, self.tokens, self.retry_seconds = url, tokens, retry_seconds
        self.scheduler, self.provider = scheduler, provider
        self.requests: list[Request] = []
        #: By the Message-ID of the reply that is to bring a question.
        self._unclear: dict[str, tuple[ChosenMove, Then]] = {}

    def open(self, mail: AcceptedMail, link: str) -> Page | None:
        """Returns None if the request should be retried."""
        return self._visit(_request(mail, link.rpartition("/")[2], None), link)

    def press_once(self, move: ChosenMove) -> None:
        self._visit(_request(move.mail, move.action, move.fields), move.link)

    def play(self, move: ChosenMove, way: str, then: Then = None) -> None:
        request = _request(move.mail, move.action, move.fields)
        if way == LINK:
            self._press(request, move.link, then)
        elif way == API:
            self._call(request, "moves", {"move": move_to_json(read_move(move.words, None))}, then)
        else:
            self._reply(request, move.mail, move.words, then)

    def undo(self, move: ChosenMove, way: str) -> None:
        request = _request(move.mail, UNDO, {}, UNDO)
        if way == LINK:
            self._press(request, f"{move.link.rpartition('/')[0]}/table/undo/{request.turn}")
        elif way == API:
            self._call(request, "undo", {})
        else:
            self._reply(request, move.mail, "undo")

    def reply_unclearly(self, move: ChosenMove, then: Then) -> None:
        """Leave out the tokens to return, if the move has some. Otherwise end it with a question mark."""
        lacks_choice = move.fields.get("return") and not move.fields.get("noble")
        text = move._replace(fields={}).words if lacks_choice else f"{move.words}?"
        message_id = _new_message_id()
        self._unclear[message_id] = move, then
        self._reply(_request(move.mail, move.action, {}, QUESTION), move.mail, text, message_id=message_id)

    def answer(self, question: AcceptedMail) -> None:
        move, then = self._unclear[question.in_reply_to]
        text = "yes" if question.proposal else move.fields["return"]
        self._reply(_request(move.mail, move.action, move.fields, ANSWER), question, text, then)

    def _visit(self, request: Request, link: str, then: Then = None) -> Page | None:
        began = time.time()
        try:
            page = fetch(link, request.fields, follow=False)
        except (OSError, http.client.HTTPException):
            page = None
        self._record(request, then, page.status if page else None, "", began, time.time())
        return page if page and page.status < 500 else None

    def _press(self, request: Request, link: str, then: Then = None) -> None:
        if self._visit(request, link, then) is None:
            self.scheduler.add(self.retry_seconds, partial(self._press, request, link, then))

    def _call(self, request: Request, route: str, body: dict[str, Any], then: Then = None) -> None:
        url, began = f"{self.url}/api/v1/games/{request.game}/{route}", time.time()
        raw = json.dumps({"turn": request.turn} | body).encode()
        status, answer = post(url, raw, "application/json", f"Bearer {self.tokens[request.sender]}")
        self._record(request._replace(by_api=True), then, status, answer, began, time.time())
        if status is None or status >= 500:
            self.scheduler.add(self.retry_seconds, partial(self._call, request, route, body, then))

    def _reply(self, request: Request, mail: AcceptedMail, text: str, then: Then = None, message_id: str = "") -> None:
        message_id = message_id or _new_message_id()
        record = partial(self._record, request._replace(reply_id=message_id), then)
        self.provider.deliver(write_reply(mail, message_id, text), record)

    def _record(
        self, request: Request, then: Then, status: int | None, answer: str, began: float, ended: float
    ) -> None:
        request = request._replace(status=status, answer=answer, began=began, ended=ended)
        self.requests.append(request)
        if then and request.is_acknowledged:
            then()


def move_on(page: Page, mail: AcceptedMail) -> ChosenMove:
    """The move that a link's page offers to play."""
    address, fields = page.form()
    return ChosenMove(mail, address, {name: value for name, [value] in fields.items()})


def _request(mail: AcceptedMail, action: str, fields: dict[str, str] | None, kind: str = MOVE) -> Request:
    return Request(mail.game, mail.turn, mail.to, action, fields, None, 0, 0, kind=kind, undos=mail.undos)


def _new_message_id() -> str:
    return make_msgid(domain="example.org")
