"""Games as records: exporting one, importing some to be replayed, and playing on from a turn of a finished one."""

from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import select

from splendor_pbem.addresses import name_from
from splendor_pbem.i18n import ENGLISH, Language, _
from splendor_pbem.refusals import Forbidden, Refusal
from splendor_pbem.rules import BrokenRecord, Record
from splendor_pbem.rules.files import replay_document
from splendor_pbem.rules.records import Json, check_stated_result, name_in
from splendor_pbem.services.core import game_log, limits, locks, new_games, running_deals, uploads
from splendor_pbem.services.core.seats import find_game, find_started_game
from splendor_pbem.services.core.setup import GAME_NAME_LIMIT, NAME_LIMIT, Entrant, Setup, bot_entrant
from splendor_pbem.store.models import Game
from splendor_pbem.store.transactions import reading, writing
from splendor_pbem.table.decide import scored_end, start
from splendor_pbem.table.events import Ended, Event
from splendor_pbem.table.records import events_of
from splendor_pbem.text import shortened

_DOUBLE_PRESS = timedelta(seconds=10)


class EndedGame(Struct, frozen=True):
    """A record that has been refereed, ready to be stored."""

    name: str
    names: tuple[str, ...]
    events: list[Event]


class Upload(Struct, frozen=True):
    game_id: str
    name: str
    at: datetime


def export_record(game_id: str, *, for_host: bool = False) -> Json:
    """A record shows the decks, so only the host gets that of a running game."""
    with reading() as session:
        game = find_started_game(session, game_id)
        if game.status != "over" and not for_host:
            raise Forbidden("record_before_end")
        return game_log.load_record_json(session, game)


def referee(document: object, number: int, language: Language = ENGLISH) -> EndedGame:
    """`document` is entry `number` of a file. A record with no name gets one in `language`."""
    try:
        game = replay_document(document)
        if not game.ended:
            raise BrokenRecord("record_unfinished", next=game.positions[-1].turn)
        check_stated_result(document, game.result)
    except BrokenRecord as fault:
        name = shortened(name_in(document))
        raise Refusal(
            "named_record_refused" if name else "record_refused", number=number, name=name, fault=fault
        ) from None
    record = game.record
    started = start(record.deal, (None,) * record.deal.players, None, "stand-in")
    ended = scored_end(game.positions[-1], [each.seat for each in record.left]) or Ended("unscored")
    return EndedGame(
        record.name or language.show(_("Imported game")), _names_in(record), [started, *events_of(record), ended]
    )


def import_game(ended: EndedGame, now: datetime, uploader_id: int | None = None) -> str:
    """Gives its id. One game is one transaction, so that a long import holds up no player."""
    with writing() as session:
        game = new_games.add_game(session, Setup(tuple(map(Entrant, ended.names)), turn_seconds=None), now)
        game.name, game.is_imported, game.organiser_id = ended.name, True, uploader_id
        game_log.record_events(session, game, None, ended.events, now)
        return game.public_id


def upload(player_id: int, games: list[EndedGame], now: datetime) -> list[str]:
    """All are counted against the limit first, so that none is stored if they would pass it."""
    # The record of a running game with an invented end would get its players a review, or the master's moves.
    openings = [running_deals.opening_of(ended.events[0]) for ended in games]
    with reading() as session:
        running = running_deals.running_among(session, set(openings))
    for number, opening in enumerate(openings, 1):
        if opening in running:
            raise Refusal("upload_is_running", number=number)
    with writing() as session:
        for _game in games:
            limits.spend(session, limits.UPLOADS, player_id, now)
    return [import_game(ended, now, player_id) for ended in games]


def uploads_of(player_id: int) -> list[Upload]:
    with reading() as session:
        return [Upload(game.public_id, game.name, game.created_at) for game in uploads.uploaded_by(session, player_id)]


def remove_upload(player_id: int, game_id: str) -> None:
    with writing() as session:
        game = find_game(session, game_id, lock=True)
        if not game.is_imported or game.organiser_id != player_id:
            raise Forbidden("not_your_upload")
        uploads.discard_upload(session, game)


def start_what_if(
    player_id: int, game_id: str, turns: int, seat: int, level: str, language: Language, now: datetime
) -> str:
    """A new game that keeps the first `turns` of a finished one, with bots in the other seats. Gives its id."""
    with writing() as session:
        parent = find_started_game(session, game_id)
        if parent.status != "over":
            raise Forbidden("what_if_before_end")
        record, table = game_log.load_replay(session, parent).record, game_log.load_table(session, parent)
        if not 0 <= turns <= len(record.turns) - bool(table.ending and table.ending.how in ("goal", "passes")):
            raise Refusal("what_if_turn")
        # A stand-in's move would count as a turn that the new player missed.
        kept = tuple(turn._replace(by="bot") if turn.by == "stand-in" else turn for turn in record.turns[:turns])
        if seat not in range(record.deal.players):
            raise Refusal("what_if_seat", seats=record.deal.players)
        cause = f"what-if:{parent.id}:{turns}:{seat}:{level}"
        player = locks.lock_player(session, player_id)
        same = select(Game.public_id).filter_by(organiser_id=player_id, cause=cause, status="running")
        if made := session.scalar(same.where(Game.created_at > now - _DOUBLE_PRESS)):
            return made
        limits.spend(session, limits.NEW_GAMES, player_id, now)
        entrants = [bot_entrant(level)] * record.deal.players
        entrants[seat] = Entrant(player.name or name_from(player.address), player.address)
        title = parent.name if parent.parent_turns is not None else _("What if: %(game)s", game=parent.name)
        name = shortened(language.show(title), GAME_NAME_LIMIT)
        game = new_games.add_game(session, Setup(tuple(entrants), name, turn_seconds=None), now)
        game.organiser_id, game.cause, game.parent_id, game.parent_turns = player_id, cause, parent.public_id, turns
        started = start(record.deal, tuple(each.bot for each in entrants), None, "stand-in", set_deal=True)
        log = [replace(started, ruleset=table.ruleset), *events_of(Record(record.name, record.deal, kept))]
        game_log.record_events(session, game, None, log, now)
        return game.public_id


def _names_in(record: Record) -> tuple[str, ...]:
    # Anyone with the link sees these, so no address is kept.
    names = [shortened(name.partition("@")[0], NAME_LIMIT).strip() for name in record.names]
    return tuple(names or [""] * record.deal.players)
