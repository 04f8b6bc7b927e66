"""Reports that a mail of ours failed, by mail or from a provider. Each must quote something that only we sent."""

from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from splendor_pbem.services.core import game_log, locks, pacing, reachability
from splendor_pbem.services.core.notifications import ConfirmAddress, LastCall, YourTurn, read_notification
from splendor_pbem.services.core.reply_keys import find_addressee
from splendor_pbem.store import game_rows, outbox
from splendor_pbem.store.markers import is_first_arrival
from splendor_pbem.store.models import Game, OutboxRow, Player
from splendor_pbem.store.transactions import writing
from splendor_pbem.table.clock import MailRefused
from splendor_pbem.text import shortened

_FIRST_RETRY = timedelta(minutes=30)
_CLOCK_MAILS = {YourTurn.kind.name: 0, LastCall.kind.name: 1}
#: "bounce": the address is dead. "limit": our account may send no more for now. "refusal": any other failure.
#: "complaint": the player marked the mail as junk, which only a provider can vouch for.
ReportKind = Literal["bounce", "limit", "refusal", "complaint"]


class FailureReport(Struct, frozen=True):
    #: The same each time that one report is delivered.
    identity: str
    kind: ReportKind
    #: The addresses that it names, if any.
    failed: tuple[str, ...]
    #: What it quotes of our Message-IDs, and of our reply keys.
    tokens: tuple[str, ...]
    keys: tuple[str, ...]
    reason: str


def handle_report(report: FailureReport, now: datetime) -> str | None:
    """Says what became of it, for the log. None: it is about no mail of ours."""
    with writing() as session:
        if (row := _reported_mail(session, report)) is None:
            return None
        same_mail = select(OutboxRow).filter_by(player_id=row.player_id, digest_token=row.token)
        rows = sorted({row, *session.scalars(same_mail)}, key=lambda each: each.id)
        games = game_rows.lock_games(session, {each.game_id for each in rows})
        player = locks.lock_player(session, row.player_id)
        for each in rows:
            session.refresh(each, with_for_update=True)
        if not is_first_arrival(session, f"report:{player.id}:{report.identity}", now):
            return "seen before"
        if row.outcome == outbox.TO_OLD_ADDRESS or row.kind == ConfirmAddress.kind.name:
            return "about another address"
        if report.kind == "complaint":
            player.unsubscribed_at = player.unsubscribed_at or now
            return "a complaint: mail to that address is stopped"
        reason = shortened(report.reason, 300)
        # Anyone who has a mail can write a report on it, so one player can hold up all mail only once a day.
        if report.kind == "limit" and is_first_arrival(session, f"limit:{player.id}:{now.date()}", now):
            pacing.back_off_server(session, reason, now, is_account_fault=True)
        # If it names another address, the player's own forwards there, and may yet be put right.
        is_dead = report.kind == "bounce" and player.address in report.failed
        retries = [
            _count_as_unsent(session, games.get(each.game_id), each, player, reason, now, is_dead=is_dead)
            for each in rows
        ]
        if any(retries):
            return f"a refusal, for the host to look into: {reason}"
        return "a bounce: mail to that address is stopped" if player.bounced_at else "a refusal: that mail is given up"


def _reported_mail(session: Session, report: FailureReport) -> OutboxRow | None:
    """By its Message-ID. If the provider replaced that, a mail that left with the same reply key."""
    if row := session.scalars(select(OutboxRow).where(OutboxRow.token.in_(report.tokens))).first():
        return row
    for player, keyed, question in filter(None, (find_addressee(session, token) for token in report.keys)):
        mails = select(OutboxRow).filter_by(player_id=player.id).where(OutboxRow.attempts > 0)
        if question:
            mails = mails.where(OutboxRow.details["ticket"].as_integer() == question.id, OutboxRow.kind == "help")
        elif keyed:
            # An invitation has no turn, and the key of a seat that has had none.
            turn = func.coalesce(OutboxRow.turn, 0)
            is_of_turn = turn == keyed.turn if keyed.turn > 0 else turn <= keyed.seat.number
            mails = mails.filter_by(game_id=keyed.game.id, digest_token=None).where(is_of_turn)
        else:
            is_answer = OutboxRow.game_id.is_(None) & OutboxRow.kind.in_(("help", "done"))
            mails = mails.where((OutboxRow.digest_token == OutboxRow.token) | is_answer)
        rows = session.scalars(mails.order_by(OutboxRow.id.desc())).all()
        left = [row for row in rows if row.outcome not in ("muted", "dropped")]
        # It can't be known which is meant. So each report takes back another, first those that the clock counts on.
        urgency = _CLOCK_MAILS if keyed and keyed.game.status == "running" and keyed.is_for_this_turn else {}
        if row := min(left, key=lambda row: (row.error is not None, urgency.get(row.kind, 2)), default=None):
            return row
    return None


def _count_as_unsent(
    session: Session, game: Game | None, row: OutboxRow, player: Player, reason: str, now: datetime, *, is_dead: bool
) -> bool:
    """The mail counts as not sent. True if it will be sent again, and False if it is given up."""
    row.failed_since = since = row.failed_since or now
    mail = read_notification(row.kind, row.details)
    if moves_clock := isinstance(mail, YourTurn | LastCall):
        # Asking for the mail anew does not start the three days anew.
        same = select(func.min(OutboxRow.failed_since)).filter_by(
            player_id=player.id, game_id=row.game_id, turn=row.turn, kind=row.kind
        )
        since = session.scalar(same) or since
    will_retry = not reachability.record_failure(session, player, since, now, is_dead=is_dead)
    if will_retry:
        row.outcome, row.error, row.due_at = None, reason, now + max(_FIRST_RETRY, (now - since) / 2)
    elif row.outcome:
        outbox.finish(row, "bounced", reason)
    else:
        # It is still being sent, and must not be recorded as delivered.
        row.error = reason
    if moves_clock and game and game.status == "running":
        setting = mail.setting if isinstance(mail, LastCall) else None
        game_log.run_command(session, game, MailRefused(row.turn or 0, setting, will_retry), now)
    return will_retry
