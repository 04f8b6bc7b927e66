"""Which template says what a queued mail has to say, and the values that it gets."""

from datetime import datetime
from functools import partial
from itertools import accumulate
from typing import Any
from zoneinfo import ZoneInfo

from splendor_pbem.board.describe import describe
from splendor_pbem.board.hints import hints
from splendor_pbem.board.pieces import action_in_words
from splendor_pbem.board.planning import planner
from splendor_pbem.board.story import story_of_turn
from splendor_pbem.board.times import moment_in_words, span_in_words
from splendor_pbem.i18n import Language, _
from splendor_pbem.mail.outgoing.board_mails import game_over_mail, turn_mail
from splendor_pbem.mail.outgoing.links import Links, footer_for, links_for
from splendor_pbem.mail.outgoing.rendering import Content
from splendor_pbem.mail.outgoing.short_mail import example_links, short_mail
from splendor_pbem.rules import move_from_json
from splendor_pbem.services.core import notifications as mails
from splendor_pbem.services.core.credentials import SIGN_IN_LIFETIME
from splendor_pbem.services.core.invitations import EXPIRE_AFTER, REMIND_AFTER
from splendor_pbem.services.core.league_views import LeagueView
from splendor_pbem.services.core.lobbies import Lobby
from splendor_pbem.services.core.stored_messages import message_from_json
from splendor_pbem.services.delivery.pending import AccountLink, Item, PendingMail, SeatContext
from splendor_pbem.settings import Settings
from splendor_pbem.table.commands import MISSES_BEFORE_TAKEOVER
from splendor_pbem.table.plans import Plan, next_turn

# Gmail cuts a mail off at about 100 kB.
_BOARD_BYTES_IN_A_DIGEST = 85_000


def content_of(mail: PendingMail, settings: Settings, language: Language) -> Content:
    return _digest(mail, settings, language) if mail.kind == "digest" else _one(mail.items[0], mail, settings, language)


def _one(item: Item, mail: PendingMail, settings: Settings, language: Language) -> Content:
    news, context, values = item.notification, item.context, _common_values(mail, settings)
    values["confirm"] = item.confirm_key and f"{settings.url}/confirm/{item.confirm_key}"
    if isinstance(news, mails.Alert):
        values["cause"] = message_from_json(news.cause)
    if isinstance(news, mails.Help):
        values |= {"cause": message_from_json(news.cause), "is_last_answer": news.is_last}
    if isinstance(context, AccountLink):
        values |= {"key": context.key, "lifetime": span_in_words(SIGN_IN_LIFETIME)}
    elif isinstance(context, Lobby):
        left = EXPIRE_AFTER - REMIND_AFTER if news == mails.Invitation(reminder=True) else EXPIRE_AFTER
        values |= {"lobby": context, "game": context.name, "time_left": span_in_words(left)}
    elif isinstance(context, LeagueView):
        values |= {"league": context, "game": context.name, "time_left": span_in_words(EXPIRE_AFTER)}
    elif context:
        scene, links = context.scene, links_for(settings, mail, context)
        if isinstance(news, mails.GameOver) or (isinstance(news, mails.BoardLink) and scene.view.ending):
            return game_over_mail(scene, links, language)
        if news.kind.playable or isinstance(news, mails.BoardLink):
            return _board_mail(context, news, links, language)
        values |= _game_values(news, context, links, item.turn or 1)
    return short_mail(news.name, language, news=news, **values)


def _board_mail(
    seat: SeatContext, news: mails.Notification, links: Links, language: Language, frame: str = "layout"
) -> Content:
    occasion = news.kind.name
    if isinstance(news, mails.YourTurn) and (news.restored or news.undone):
        occasion = "restored" if news.restored else "undone"
    return turn_mail(
        seat.scene, links, language, occasion, news.seat if isinstance(news, mails.NudgeFrom) else 0, frame
    )


def _urgency(seat: SeatContext, news: mails.Notification) -> tuple[bool, bool, datetime]:
    view = seat.scene.view
    return not isinstance(news, mails.LastCall), view.clock.deadline is None, view.clock.deadline or view.opened_at


def _common_values(mail: PendingMail, settings: Settings) -> dict[str, Any]:
    account = mail.account
    return {
        **dict.fromkeys(("lobby", "scene", "board", "urls")),
        "footer": footer_for(settings.url, mail),
        "site": settings.url,
        "reply_address": settings.reply_address,
        "account": account,
        "games": [(describe(each.scene, brief=True), links_for(settings, mail, each)) for each in account.games]
        if account
        else [],
        "moment": partial(moment_in_words, zone=ZoneInfo((account and account.preferences.zone) or "UTC")),
    }


def _game_values(news: mails.Notification, context: SeatContext, links: Links, turn: int) -> dict[str, Any]:
    scene, position = context.scene, context.scene.view.position
    values = {
        "game": scene.name,
        "buttons": [(_("Open your board"), links.board)],
        "scene": scene,
        "board": describe(scene, brief=True),
        "urls": links,
        "turn": turn,
        "story": partial(story_of_turn, turn, scene),
        "moment": partial(moment_in_words, zone=scene.zone),
        "misses": MISSES_BEFORE_TAKEOVER,
    }
    match news:
        case mails.Notice():
            values["name"] = scene.names[news.seat]
        case mails.Done(request="plan"):
            values["planner"] = planner(scene, context.plan)
        case mails.Help():
            values["example_links"] = example_links(news, position, links) if scene.can_move else []
            if news.why == "proposal":
                values["move"] = move = move_from_json(news.move or {})
                values["action"] = action_in_words(move, position, describes_card=True)
            if news.why == "plan":
                values["planner"] = planner(scene, Plan(turn, news.steps))
            if news.why == "hint":
                own_turn = position._replace(turn=next_turn(position, scene.view.seat or 0))
                values["hints"] = () if scene.view.ending else hints(own_turn, scene.names, scene.view.left_seats)
    return values


def _digest(mail: PendingMail, settings: Settings, language: Language) -> Content:
    """The day's mail has the boards that wait, and the news. Reminders that fall together have only links."""
    # A row's own scene has the deadline that this sending sets.
    rows = [(item.context, item.notification) for item in mail.items if isinstance(item.context, SeatContext)]
    asked = sorted((row for row in rows if row[1].kind.playable), key=lambda row: -row[1].kind.priority)
    others = mail.account.games if mail.account and mail.is_daily else ()
    found = {
        seat.scene.game_id: (seat, news) for seat, news in [*((each, mails.YourTurn()) for each in others), *asked]
    }
    waiting = sorted((each for each in found.values() if each[0].scene.can_move), key=lambda each: _urgency(*each))
    games = [(seat.scene, links_for(settings, mail, seat)) for seat, _news in waiting]
    # Each board takes a while to draw, and few fit.
    boards = [
        _board_mail(seat, news, links_for(settings, mail, seat), language, "section")
        for seat, news in waiting[:4]
        if mail.is_daily
    ]
    sizes = accumulate(len(each.html.encode()) for each in boards)
    return short_mail(
        "digest",
        language,
        **_common_values(mail, settings),
        last_calls=[seat.scene for seat, news in waiting if isinstance(news, mails.LastCall)],
        waiting=[(describe(scene, brief=True), links) for scene, links in games],
        sections=[each for each, size in zip(boards, sizes, strict=True) if size <= _BOARD_BYTES_IN_A_DIGEST],
        other_news=[
            (_one(item, mail, settings, language), links_for(settings, mail, item.context))
            for item in mail.items
            if isinstance(item.context, SeatContext) and not item.notification.kind.playable
        ],
    )
