"""What a notice says. It only points to a public page, and holds no key."""

import re
from collections.abc import Callable
from datetime import datetime

import msgspec
from msgspec.structs import replace

from splendor_pbem.board.describe import describe
from splendor_pbem.board.story import story_of_turn
from splendor_pbem.i18n import Language, Text, _, all_of, paragraph, pgettext
from splendor_pbem.services.channels.sending import PendingNotice

_MARKUP = re.compile(r"[@<>*_~`|\[\]#&\\]|:(?=\S)")
_TO_FULL_WIDTH = 0xFEE0


def as_plain_text(typed: str) -> str:
    """Every chat has its own markup and mentions, and none reads them from these signs' full-width forms."""
    return _MARKUP.sub(lambda sign: chr(ord(sign[0]) + _TO_FULL_WIDTH), typed)


def chat_text(notice: PendingNotice, site: str, language: Language) -> str:
    def plain(name: Text) -> str:
        return as_plain_text(language.show(name))

    if scene := notice.scene:
        notice = replace(notice, scene=replace(scene, name=plain(scene.name), names=tuple(map(plain, scene.names))))
    return f"{language.show(_sentence(notice, plain))}\n{_link(notice, site)}"


def webhook_payload(notice: PendingNotice, site: str, language: Language, now: datetime) -> str:
    data: dict[str, object] = {"text": language.show(_sentence(notice, language.show)), "url": _link(notice, site)}
    if scene := notice.scene:
        data |= {
            "game": scene.game_id,
            "name": scene.name,
            "turn": notice.number,
            "deadline": scene.view.clock.deadline,
        }
    if league := notice.league:
        data |= {"league": league.id, "name": language.show(league.name), "round": notice.number}
    return msgspec.json.encode({"type": notice.event.replace("-", "_"), "timestamp": now, "data": data}).decode()


def _link(notice: PendingNotice, site: str) -> str:
    if notice.league:
        return f"{site}/leagues/{notice.league.id}"
    return f"{site}/games/{notice.scene.game_id}" if notice.scene else site


def _sentence(notice: PendingNotice, plain: Callable[[Text], str]) -> Text:
    if league := notice.league:
        top = all_of(_scored(plain(entry.name), f"{row.points:g}") for row, entry in league.standings[:3])
        if league.status == "over":
            return _("%(league)s is over. At the top: %(leaders)s.", league=plain(league.name), leaders=top)
        return _(
            "%(league)s: round %(round)s is over. At the top: %(leaders)s.",
            league=plain(league.name),
            round=notice.number,
            leaders=top,
        )
    if (scene := notice.scene) is None:
        return _("This is a test from Splendor by email. It works.")
    if notice.event == "move":
        return _("%(game)s: %(news)s", game=scene.name, news=story_of_turn(notice.number, scene).told())
    board = describe(scene, brief=True)
    if notice.event == "result":
        return _("%(game)s: %(news)s", game=scene.name, news=board.headline_sentence)
    if notice.event == "last-call":
        return paragraph(_("Last call in %(game)s.", game=scene.name), board.deadline)
    return paragraph(_("It is your turn in %(game)s.", game=scene.name), board.deadline)


def _scored(name: str, points: str) -> Text:
    return pgettext("final score", "%(name)s %(points)s", name=name, points=points)
