"""What a queued mail is about at the moment of sending, or that it is no longer worth sending."""

from datetime import UTC, datetime

from msgspec.structs import replace
from sqlalchemy.orm import Session

from splendor_pbem.board.scene import Scene, SeatRemark
from splendor_pbem.refusals import logged_failure
from splendor_pbem.services.core import game_log, locks, players, questions, scenes
from splendor_pbem.services.core import notifications as mails
from splendor_pbem.services.core.keys import Key, Purpose
from splendor_pbem.services.core.league_members import find_league
from splendor_pbem.services.core.league_views import league_view, leagues_of
from splendor_pbem.services.core.lobbies import Lobby, lobby_for
from splendor_pbem.services.core.remarks import latest_remarks
from splendor_pbem.services.core.seats import key_for, plan_of, seat_of
from splendor_pbem.services.delivery.pending import Account, AccountLink, Item, SeatContext
from splendor_pbem.store.models import Game, OutboxRow, Player, Remark, Seat, Ticket
from splendor_pbem.table.clock import LastCallSettled, TurnMailSettled
from splendor_pbem.table.decide import Command
from splendor_pbem.table.evolve import evolve_all
from splendor_pbem.table.state import Stage, Table

_NEVER = datetime.max.replace(tzinfo=UTC)


def clock_command(
    mail: mails.Notification, turn: int, game: Game, player: Player, reached: bool, stated: datetime | None = None
) -> Command | None:
    """What it means for the clock that this mail was sent, or can't be."""
    if isinstance(mail, mails.LastCall):
        return LastCallSettled(turn, mail.setting, players.availability(player, game), reached, stated)
    return (
        TurnMailSettled(turn, players.availability(player, game), stated) if isinstance(mail, mails.YourTurn) else None
    )


def item_of(session: Session, row: OutboxRow, now: datetime) -> Item | None:
    """None if the mail is no longer worth sending."""
    mail = mails.read_notification(row.kind, row.details)
    item = Item(row.id, mail, row.game_id, row.turn, None)
    if (
        isinstance(mail, mails.SignIn | mails.Help | mails.EndOffered | mails.PauseOffered | mails.LeagueInvitation)
        and mail.ticket
    ):
        ticket = session.get(Ticket, mail.ticket)
        # After a restore, the id of a ticket that was deleted may be somebody else's.
        if ticket is None or ticket.player_id != row.player_id or ticket.is_used or ticket.expires_at < now:
            return None
        if isinstance(mail, mails.SignIn):
            return replace(item, context=link) if (link := _account_link(session, ticket)) else None
        if (question := _as_question(session, item, ticket)) is None:
            return None
        item = question
    if isinstance(mail, mails.LeagueInvitation | mails.LeagueNews):
        league = league_view(session, find_league(session, mail.league), row.player_id)
        is_invited = league.answer_key and league.own and league.own.state == "invited"
        return replace(item, context=league) if is_invited or isinstance(mail, mails.LeagueNews) else None
    if row.game_id is None and isinstance(
        mail, mails.Help | mails.Done | mails.SeatGivenAway | mails.Alert | mails.ChannelOff
    ):
        return item
    game = session.get_one(Game, row.game_id)
    if (seat := seat_of(game, row.player_id)) is None:
        lobby = lobby_for(game, row.player_id, signed_in=True)
        is_news = isinstance(mail, mails.LobbyNews) and lobby.is_organiser and _lobby_news_holds(mail, lobby)
        return replace(item, context=lobby) if is_news else None
    context: SeatContext | Lobby | None
    if isinstance(mail, mails.Invitation | mails.LobbyNews) or not game.sequence:
        lobby = lobby_for(game, row.player_id, signed_in=True)
        context = lobby if _lobby_news_holds(mail, lobby) else None
    else:
        context = _seat_context(session, mail, seat, row.turn or 0, now)
    reply_key = item.reply_key or key_for(seat, row.turn or 0, Purpose.REPLY)
    return replace(item, context=context, reply_key=reply_key) if context else None


def account_of(session: Session, player: Player, now: datetime) -> Account:
    games, lobbies = [], []
    for seat in locks.seats_in_play(session, player.id, unstarted_too=True):
        if not seat.game.sequence:
            lobbies += (
                [lobby_for(seat.game, player.id, signed_in=True)] if seat.answer in ("accepted", "invited") else []
            )
            continue
        with logged_failure(f"Game {seat.game.public_id}"):
            if (table := game_log.load_table(session, seat.game)).seats[seat.number].is_person:
                games.append(_with_keys(scenes.scene_for(seat.game, table, seat.number, now, can_move=True), seat))
    games.sort(key=lambda each: (not each.scene.can_move, each.scene.view.clock.deadline or _NEVER))
    return Account(
        players.preferences_of(session, player, now), tuple(games), tuple(lobbies), leagues_of(session, player.id, now)
    )


def _as_question(session: Session, item: Item, ticket: Ticket) -> Item | None:
    if ticket.details and ticket.action in questions.ABOUT_A_MOVE:
        keyed = questions.seat_asked_about(session, ticket)
        if not (keyed and keyed.is_for_this_turn and keyed.game.status == "running"):
            return None
    reply_key, confirm_key = (Key(each, ticket.id).signed(ticket.secret) for each in (Purpose.ANSWER, Purpose.CONFIRM))
    has_link = ticket.action in questions.WITH_LINK
    return replace(item, reply_key=reply_key if ticket.details else None, confirm_key=confirm_key if has_link else None)


def _seat_context(
    session: Session, mail: mails.Notification, seat: Seat, turn: int, now: datetime
) -> SeatContext | None:
    game, table = seat.game, game_log.load_table(session, seat.game)
    if seat.player is None or not _still_holds(mail, turn, seat.number, game, table, now):
        return None
    is_plan, tells_a_turn = isinstance(mail, mails.PlanPlayed), isinstance(mail, mails.TurnMissed | mails.Receipt)
    if is_plan or (tells_a_turn and turn < table.turn - len(table.recent)):
        scene = scenes.scene_with_history(session, game, seat.number, now)
    else:
        if command := clock_command(mail, turn, game, seat.player, reached=True):
            # The mail states the deadline that its own sending will set.
            table = evolve_all(table, command.events(table, now), now)
        can_move = mail.kind.playable or (isinstance(mail, mails.Help) and turn == table.turn)
        scene = scenes.scene_for(game, table, seat.number, now, can_move=can_move)
    if isinstance(mail, mails.LastWords):
        # Its author may have erased it.
        remark = session.get(Remark, mail.remark)
        if remark is None or remark.game_id != game.id:
            return None
        scene = replace(scene, talk=(SeatRemark(remark.seat, remark.text, remark.at),))
    elif mail.kind.playable or is_plan or isinstance(mail, mails.GameOver | mails.BoardLink):
        remarks = latest_remarks(session, game, since_turn=(turn if is_plan else table.turn) - len(game.seats))
        scene = replace(scene, talk=tuple(remark for remark in remarks if remark.seat != seat.number))
    return _with_keys(scene, seat)


def _with_keys(scene: Scene, seat: Seat) -> SeatContext:
    turn = scene.view.position.turn
    return SeatContext(scene, key_for(seat, turn), key_for(seat, turn, Purpose.RECLAIM), plan_of(seat, turn))


def _account_link(session: Session, ticket: Ticket) -> AccountLink | None:
    key = Key(Purpose.NEW_ADDRESS if ticket.new_address else Purpose.SIGN_IN, ticket.id).signed(ticket.secret)
    address = ticket.new_address or session.get_one(Player, ticket.player_id).address
    return None if players.is_blocked(session, address) else AccountLink(key, address)


def _lobby_news_holds(mail: mails.Notification, lobby: Lobby) -> bool:
    if isinstance(mail, mails.Invitation):
        return lobby.status == "inviting" and lobby.own is not None and lobby.own.state == "invited"
    if not isinstance(mail, mails.LobbyNews):
        return True
    states = ("lapsed", "bounced") if mail.what == "lapsed" else (mail.what,)
    is_true = any(seat.id == mail.seat_id and seat.state in states for seat in lobby.seats)
    return mail.what == "cancelled" or (lobby.status == "inviting" and is_true)


def _still_holds(mail: mails.Notification, turn: int, seat: int, game: Game, table: Table, now: datetime) -> bool:
    if mail.kind.playable and (table.turn, table.waits_for) != (turn, seat):
        return False
    match mail:
        case mails.Reminder() | mails.LastCall():
            stage = Stage.RUNNING if isinstance(mail, mails.Reminder) else Stage.CALL_QUEUED
            return (table.clock.stage, table.clock.setting) == (stage, mail.setting)
        case mails.TurnMissed(forfeited=False) | mails.PlanPlayed() if turn >= table.turn:
            # It has been undone.
            return False
        case mails.Notice() if table.ending:
            return False
        case mails.MoveUndone():
            return table.turn <= turn
        case mails.HolidayBegun() | mails.HolidayEnded():
            until = mail.until if isinstance(mail, mails.HolidayBegun) else None
            return players.availability(game.seats[mail.seat].player).away_until(now) == until
        case mails.EndOffered():
            return mail.seat in table.end_votes
        case mails.PauseOffered():
            return bool(game.pause_offer) and mail.until > now
        case mails.StandInTookOver():
            return table.seats[mail.seat].away
        case mails.GamePaused():
            return table.paused
        case mails.MailTrouble():
            return players.mail_trouble(game.seats[mail.seat].player) is not None
    return True
