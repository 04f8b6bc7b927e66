"""The sender's side of the outbox: claim a mail, then report how it went."""

from datetime import datetime
from functools import partial

from sqlalchemy.orm import Session

from splendor_pbem.refusals import Unavailable, logged_failure
from splendor_pbem.services.core import game_log, notify, pacing, reachability
from splendor_pbem.services.core import notifications as mails
from splendor_pbem.services.core.keys import Key, Purpose
from splendor_pbem.services.core.locks import lock_player
from splendor_pbem.services.core.players import availability, is_failing, wants
from splendor_pbem.services.core.seats import seat_of
from splendor_pbem.services.delivery.context import account_of, clock_command, item_of
from splendor_pbem.services.delivery.pending import AccountLink, Item, PendingMail, SeatContext
from splendor_pbem.store import backoffs, game_rows, outbox
from splendor_pbem.store.models import Game, OutboxRow, Player
from splendor_pbem.store.savepoints import isolated
from splendor_pbem.store.transactions import writing

DIGEST_LIMIT = 50
_DIGEST_PRIORITY = mails.Reminder.kind.priority
#: How often a mail is sent if the server never says whether it took it.
MOST_UNCONFIRMED_COPIES = 3
# One fewer than a runner has senders, so that an address which hangs can't occupy them all.
_AT_ONCE_TO_A_PLAYER = 2
# A long run of stale mail is cleared a piece at a time, so that moves don't wait for the database.
_DROPS_AT_ONCE = 50


def claim_mail(now: datetime) -> PendingMail | None:
    """Lease the most urgent mail that is still worth sending."""
    busy: set[int] = set()
    while True:
        row_id = None
        try:
            with writing() as session:
                has_waits = backoffs.any_exist(session)
                if (wait := backoffs.server_wait(session) if has_waits else None) and wait > now:
                    return None
                for _ in range(_DROPS_AT_ONCE):
                    if wait:
                        row_id = outbox.least_tried(session, now, busy)
                    else:
                        row_id = outbox.next_due(session, now, mails.PRIORITIES, _DIGEST_PRIORITY, busy)
                    if row_id is None:
                        return None
                    row, leased = outbox.with_leased_count(session, row_id, now, _DIGEST_PRIORITY)
                    if leased >= _AT_ONCE_TO_A_PLAYER:
                        busy.add(row.player_id)
                    elif mail := _lease(session, row, now, has_waits=has_waits, server_failed=wait is not None):
                        if mail.tries_server:
                            pacing.begin_server_trial(session, now)
                        return mail
                    session.flush()
        except Exception as fault:
            # A savepoint for every mail would cost more than doing this transaction again for a broken one.
            if row_id is None or isinstance(fault, Unavailable):
                raise
            with logged_failure(f"Mail {row_id}"):
                with writing() as session:
                    outbox.put_off_broken(session, row_id, now, fault)
                raise


def _lease(
    session: Session, row: OutboxRow, now: datetime, *, has_waits: bool, server_failed: bool
) -> PendingMail | None:
    """None if the row is dropped or held instead."""
    game = game_rows.by_id(session, row.game_id) if row.game_id else None
    if (item := item_of(session, row, now)) is None:
        outbox.finish(row, "dropped")
        return None
    # The game's seats have brought their players along.
    seat = seat_of(game, row.player_id) if game else None
    player = seat.player if seat and seat.player else session.get_one(Player, row.player_id)
    mail, is_daily = item.notification, row.priority == mails.DAILY_PRIORITY
    is_muted = _is_muted(mail, player, is_daily=is_daily)
    keeps_quiet = mail.kind.keeps_quiet_hours and not (is_muted or is_daily)
    if keeps_quiet and (morning := availability(player).quiet.after(now)) > now:
        outbox.hold(row, morning)
        return None
    if (is_slow := has_waits and not is_muted and pacing.take_slow_sender(session, row, player, now)) is None:
        return None
    items, failed_before = (item, *_more_for_digest(session, row, now)), row.error is not None
    account = account_of(session, player, now) if is_daily or mail.is_about_account else None
    waiting = {each.scene.game_id for each in account.games if each.scene.can_move} if account and is_daily else set()
    is_digest = len(items) > 1 or bool(waiting - {game.public_id if game and mail.kind.playable else None})
    rows = [session.get_one(OutboxRow, each.id) for each in items]
    for each in rows:
        each.digest_token = row.token if is_digest else None
    reply_key = (not is_digest and item.reply_key) or Key(Purpose.ACCOUNT, player.id).signed(player.secret)
    return PendingMail(
        items,
        kind="digest" if is_digest else mail.kind.name,
        is_daily=is_daily,
        account=account,
        token=row.token,
        language=player.language,
        address=item.context.address if isinstance(item.context, AccountLink) else player.address,
        seconds=min([outbox.lease(each, now) for each in rows]),
        reply_key=None if isinstance(item.context, AccountLink) else reply_key,
        unsubscribe_key=Key(Purpose.UNSUBSCRIBE, player.id).signed(player.secret),
        is_muted=is_muted,
        player_id=player.id,
        is_slow=is_slow,
        failed_before=failed_before,
        tries_server=server_failed and not is_muted,
    )


def _more_for_digest(session: Session, row: OutboxRow, now: datetime) -> list[Item]:
    items = []
    for other in outbox.digest_rows(session, row, now, DIGEST_LIMIT - 1) if row.priority >= _DIGEST_PRIORITY else ():
        with isolated(session, f"Mail {other}", partial(outbox.put_off_broken, session, other, now)):
            if found := item_of(session, session.get_one(OutboxRow, other), now):
                items.append(found)
    return items


def _is_muted(mail: mails.Notification, player: Player, *, is_daily: bool) -> bool:
    if isinstance(mail, mails.SignIn) or mail.is_answer:
        return mail.is_answer and player.blocked_at is not None
    is_stopped = player.unsubscribed_at or player.blocked_at or (player.bounced_at and not mail.is_probe)
    return bool(is_stopped) or not (is_daily or wants(player, mail))


def report_outcome(mail: PendingMail, outcome: str, now: datetime, error: str | None = None) -> None:
    """What became of an attempt.

    "sent"; "muted"; "bounced", since there is no such recipient; "refused", for any other cause that may lie with the
    recipient; or "unconfirmed", if the server took the whole mail and gave no answer.
    """
    with writing() as session:
        timed = [item for item in mail.items if isinstance(item.notification, mails.YourTurn | mails.LastCall)]
        games = game_rows.lock_games(session, {item.game_id for item in timed})
        player = session.get(Player, mail.player_id)
        if player and (error or is_failing(player)):
            player = lock_player(session, player.id)
        if not (player and (rows := _leased_rows(session, mail, only_unfailed=outcome == "sent"))):
            return
        is_own_address = not isinstance(mail.notification, mails.ConfirmAddress)
        if is_own_address and player.address != mail.address:
            # The address changed while this mail was on its way, so it must go again.
            for row in rows:
                outbox.hold(row, now)
            return
        is_final = _is_final(session, rows, player if is_own_address else None, outcome, now)
        for row in rows:
            if is_final:
                outbox.finish(row, outcome, error)
            else:
                outbox.put_off(row, error or outcome, now, is_refusal=outcome == "refused")
        for item in timed if is_final else ():
            if item.id in [row.id for row in rows] and (game := games.get(item.game_id)):
                _tell_clock(session, game, item, player, now, reached=outcome == "sent")


def _tell_clock(session: Session, game: Game, item: Item, player: Player, now: datetime, *, reached: bool) -> None:
    if game.status == "running" and (seat := seat_of(game, player.id)) and isinstance(item.context, SeatContext):
        stated = item.context.scene.view.clock.deadline
        if command := clock_command(item.notification, item.turn or 0, game, player, reached, stated):
            notify.tell_of_mail_trouble(session, seat, game_log.run_command(session, game, command, now), now)


def _is_final(session: Session, rows: list[OutboxRow], player: Player | None, outcome: str, now: datetime) -> bool:
    """Records what the outcome says of the player's address. False if the mail is to be tried again."""
    if outcome == "unconfirmed":
        for row in rows:
            row.unconfirmed_copies += 1
        return rows[0].unconfirmed_copies >= MOST_UNCONFIRMED_COPIES
    if player is None:
        return outcome != "refused"
    if outcome == "sent":
        reachability.record_acceptance(player, now)
    elif outcome == "muted":
        if player.bounced_at and player.probe_at is None:
            reachability.schedule_probe(player, now)
    else:
        for row in rows:
            row.failed_since = row.failed_since or now
        since = min(row.failed_since or now for row in rows)
        return reachability.record_failure(session, player, since, now, is_dead=outcome == "bounced")
    return True


def report_failure(mail: PendingMail, error: str, now: datetime) -> None:
    """For a fault of ours. The mail is tried again later."""
    with writing() as session:
        for row in _leased_rows(session, mail):
            outbox.put_off(row, error, now)


def report_server_fault(mail: PendingMail, error: str, now: datetime, *, is_account_fault: bool) -> None:
    """All mail waits, and then one is tried."""
    with writing() as session:
        for row in _leased_rows(session, mail):
            row.failed_since = None
            outbox.put_off(row, error, now)
        pacing.back_off_server(session, error, now, is_account_fault=is_account_fault)
        if mail.is_slow:
            backoffs.clear(session, pacing.SLOW_SENDER)


def report_speed(mail: PendingMail, now: datetime, *, is_slow: bool, is_accepted: bool) -> None:
    """The server was there, and dealt with this recipient quickly or not."""
    if not (is_slow or mail.is_slow or mail.tries_server):
        return
    with writing() as session:
        if mail.tries_server:
            backoffs.clear(session, backoffs.SERVER)
        if mail.is_slow:
            backoffs.clear(session, pacing.SLOW_SENDER)
        if (is_slow or mail.is_slow) and (player := session.get(Player, mail.player_id)):
            pacing.record_speed(session, player, now, is_slow=is_slow, is_accepted=is_accepted)


def end_backoffs(now: datetime) -> None:
    """At a start, since the host may have fixed the settings."""
    with writing() as session:
        backoffs.end_all(session, now)


def _leased_rows(session: Session, mail: PendingMail, *, only_unfailed: bool = False) -> list[OutboxRow]:
    """Locked, and without those that another sender has finished meanwhile.

    With `only_unfailed`, also without those that have failed meanwhile: a provider's report can overtake its answer.
    """
    rows = outbox.lock_rows(session, [item.id for item in mail.items])
    # After a restore, these ids may be other mails'.
    if mail.token not in [row.token for row in rows]:
        return []
    return [row for row in rows if row.outcome is None and not (only_unfailed and row.error)]
