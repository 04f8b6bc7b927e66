"""A whole game as a value, and as the JSON of the record format."""

import json
from collections.abc import Collection
from typing import Any, NamedTuple, TypeVar

from splendor_pbem.i18n import ENGLISH, Language, Text, coded, one_of
from splendor_pbem.refusals import Refusal
from splendor_pbem.rules.cards import CARDS, LEVELS, NOBLES, cards_of_level
from splendor_pbem.rules.gems import COLOUR_NAMED, Gems
from splendor_pbem.rules.judge import IllegalMove, checked
from splendor_pbem.rules.moves import Move, apply
from splendor_pbem.rules.position import TOKENS_PER_COLOUR, Deal, Position, Result
from splendor_pbem.text import shortened

FORMAT = 1
RULESET = "base"
MAX_TURNS = 2000
MAX_NAME_CHARACTERS = 200
PLAYED_BY = ("player", "plan", "stand-in", "bot")
WAYS_TO_LEAVE = ("resigned", "forfeited")
_ACTIONS = ("take", "buy", "reserve", "reserve_deck", "pass")

Json = dict[str, Any]
T = TypeVar("T")


class BrokenRecord(Refusal, ValueError):
    """The record can't be read, or breaks a rule. `turn` is None if the fault is in no one turn."""

    def __init__(self, reason: str, turn: int | None = None, **values: object) -> None:
        super().__init__(reason, **values)
        self.reason, self.turn = str(self.message), turn
        self.args = (self.in_language(ENGLISH),)

    def in_language(self, language: Language) -> str:
        return language.show(coded("record_turn", turn=self.turn, reason=self.message) if self.turn else self.message)


class Turn(NamedTuple):
    seat: int
    move: Move
    by: str = "player"


class Departure(NamedTuple):
    seat: int
    after_turn: int
    why: str


class Record(NamedTuple):
    name: str
    deal: Deal
    turns: tuple[Turn, ...] = ()
    left: tuple[Departure, ...] = ()
    unscored: bool = False
    #: The players' names in seat order, or none.
    names: tuple[str, ...] = ()


class Replay(NamedTuple):
    """A record that has been refereed."""

    #: With every choice written out.
    record: Record
    #: The deal, then the position after each turn.
    positions: tuple[Position, ...]
    #: None if the game has not ended, or ended unscored.
    result: Result | None

    @property
    def ended(self) -> bool:
        return self.result is not None or self.record.unscored


def replay(record: Record) -> Replay:
    """Referee a record from its deal. Raises BrokenRecord at the first turn that breaks a rule."""
    positions, turns = [Position.start(record.deal)], []
    departures = sorted(departure.after_turn for departure in record.left)
    abandoned = len(departures) == record.deal.players - 1
    for number, turn in enumerate(record.turns, 1):
        position = positions[-1]
        if position.over or (abandoned and number > departures[-1]):
            raise BrokenRecord("game_over", number)
        if turn.seat != position.mover:
            raise BrokenRecord("record_wrong_seat", number, mover=position.mover + 1, seat=turn.seat + 1)
        try:
            move = checked(position, turn.move)
        except IllegalMove as fault:
            raise BrokenRecord(fault.code, number, **fault.values) from None
        turns.append(turn._replace(move=move))
        positions.append(apply(position, move))
    scored = positions[-1].over or abandoned
    result = positions[-1].result([departure.seat for departure in record.left]) if scored else None
    return Replay(record._replace(turns=tuple(turns), unscored=record.unscored and not scored), (*positions,), result)


def record_to_json(record: Record, result: Result | None = None) -> Json:
    written = {"format": FORMAT, "ruleset": RULESET, "name": record.name, **deal_to_json(record.deal)}
    if record.names:
        written["names"] = list(record.names)
    written["turns"] = [{"seat": turn.seat, "move": move_to_json(turn.move), "by": turn.by} for turn in record.turns]
    if record.left:
        written["left"] = [departure._asdict() for departure in record.left]
    if record.unscored:
        written["ended"] = "unscored"
    return written | {"result": result_to_json(result)}


def deal_to_json(deal: Deal) -> Json:
    decks = {str(level): [card.id for card in deal.decks[level - 1]] for level in LEVELS}
    return {"players": deal.players, "decks": decks, "nobles": [noble.id for noble in deal.nobles]}


def result_to_json(result: Result | None) -> Json | None:
    if result is None:
        return None
    return {"points": list(result.points), "cards": list(result.cards), "winners": list(result.winners)}


def gems_to_json(gems: Gems) -> dict[str, int]:
    return {str(colour): count for colour, count in gems.items()}


def move_to_json(move: Move) -> Json:
    written: Json
    if move.take is not None:
        written = {"take": [str(colour) for colour in move.take.each()]}
    elif move.buy:
        written = {"buy": move.buy.id} | ({} if move.pay is None else {"pay": gems_to_json(move.pay)})
    elif move.reserve:
        written = {"reserve": move.reserve.id}
    else:
        written = {"reserve_deck": move.reserve_deck} if move.reserve_deck else {"pass": True}
    if move.returned:
        written["return"] = gems_to_json(move.returned)
    if move.noble:
        written["noble"] = move.noble.id
    return written


def record_from_json(data: object) -> Record:
    """Read a record's shape. `replay` then judges its moves."""
    given = _record_object(data)
    deal = deal_from_json(given)
    listed_turns = _of_kind(given.get("turns", []), list, "turns")
    if len(listed_turns) > MAX_TURNS:
        raise BrokenRecord("record_too_long", limit=MAX_TURNS, turns=len(listed_turns))
    turns = tuple(_turn(turn, number) for number, turn in enumerate(listed_turns, 1))
    left = tuple(_departure(each, deal, len(turns)) for each in _of_kind(given.get("left") or [], list, "left"))
    if len({departure.seat for departure in left}) < len(left) or len(left) >= deal.players:
        raise BrokenRecord("record_left")
    unscored = given.get("ended") is not None and bool(_one_of(given["ended"], ["unscored"], "ended"))
    return Record(name_in(given), deal, turns, left, unscored, _names(given.get("names"), deal.players))


def check_stated_result(data: object, result: Result | None) -> None:
    """A record need not state its result, but what it states must be what its turns give."""
    if (stated := _record_object(data).get("result")) is None:
        return
    actual = result_to_json(result) or {}
    for key in ("points", "cards", "winners"):
        if (values := _of_kind(stated, dict, "result").get(key)) is None:
            continue
        numbers = [_one_of(each, range(200), f"result.{key}[]") for each in _of_kind(values, list, f"result.{key}")]
        if not actual:
            raise BrokenRecord("record_result_unscored")
        if (sorted(numbers) if key == "winners" else numbers) != actual[key]:
            raise BrokenRecord(
                "record_result", key=f"result.{key}", stated=shortened(str(numbers)), actual=str(actual[key])
            )


def name_in(data: object) -> str:
    """The name of a record that may be broken."""
    name = data.get("name") if isinstance(data, dict) else None
    return shortened(str(name), MAX_NAME_CHARACTERS) if isinstance(name, str | int | float) else ""


def deal_from_json(data: object) -> Deal:
    given = _record_object(data)
    _one_of(given.get("format", FORMAT), [FORMAT], "format")
    _one_of(given.get("ruleset", RULESET), [RULESET], "ruleset")
    players = _one_of(given.get("players"), TOKENS_PER_COLOUR, "players")
    listed_decks, decks = _of_kind(given.get("decks"), dict, "decks"), []
    for level in LEVELS:
        ids = _of_kind(listed_decks.get(str(level)), list, f"decks.{level}")
        deck = tuple(CARDS[_one_of(each, CARDS, f"decks.{level}[]")] for each in ids)
        whole = cards_of_level(level)
        if len(deck) != len(whole) or set(deck) != set(whole):
            raise BrokenRecord("record_deck", level=level, first=whole[0].id, last=whole[-1].id)
        decks.append(deck)
    nobles = tuple(NOBLES[_one_of(each, NOBLES, "nobles[]")] for each in _of_kind(given.get("nobles"), list, "nobles"))
    if not len(nobles) == len(set(nobles)) == players + 1:
        raise BrokenRecord("record_nobles", players=players, nobles=players + 1)
    return Deal(players, tuple(decks), nobles)


def move_from_json(data: object) -> Move:
    written = _of_kind(data, dict, "move")
    for key in written:
        _one_of(key, (*_ACTIONS, "pay", "return", "noble"), "move.*")
    given = {key: value for key, value in written.items() if value is not None}
    if sum(action in given for action in _ACTIONS) != 1 or given.get("pass", True) is not True:
        raise BrokenRecord("record_one_action", actions=one_of(_ACTIONS))
    taken = [_one_of(name, COLOUR_NAMED, "take[]") for name in _of_kind(given.get("take", []), list, "take")]
    return Move(
        take=Gems.of(COLOUR_NAMED[name] for name in taken) if "take" in given else None,
        buy=CARDS[_one_of(given["buy"], CARDS, "buy")] if "buy" in given else None,
        reserve=CARDS[_one_of(given["reserve"], CARDS, "reserve")] if "reserve" in given else None,
        reserve_deck=_one_of(given["reserve_deck"], LEVELS, "reserve_deck") if "reserve_deck" in given else None,
        pay=_gems(given["pay"], "pay") if "pay" in given else None,
        returned=_gems(given.get("return", {}), "return"),
        noble=NOBLES[_one_of(given["noble"], NOBLES, "noble")] if "noble" in given else None,
    )


def _turn(data: object, number: int) -> Turn:
    try:
        given = _of_kind(data, dict, "turns[]")
        seat = _one_of(given.get("seat"), range(4), "seat")
        return Turn(seat, move_from_json(given.get("move")), _one_of(given.get("by") or "player", PLAYED_BY, "by"))
    except BrokenRecord as fault:
        raise BrokenRecord(fault.code, number, **fault.values) from None


def _departure(data: object, deal: Deal, turns: int) -> Departure:
    given = _of_kind(data, dict, "left[]")
    return Departure(
        seat=_one_of(given.get("seat"), range(deal.players), "left[].seat"),
        after_turn=_one_of(given.get("after_turn"), range(turns + 1), "after_turn"),
        why=_one_of(given.get("why", "resigned"), WAYS_TO_LEAVE, "why"),
    )


def _names(data: object, players: int) -> tuple[str, ...]:
    """Other programs may use this key otherwise, and no rule depends on it: what doesn't fit is ignored."""
    if isinstance(data, list) and len(data) == players and all(isinstance(name, str) for name in data):
        return tuple(shortened(name, MAX_NAME_CHARACTERS) for name in data)
    return ()


def _gems(data: object, key: str) -> Gems:
    counts = _of_kind(data, dict, key).items()
    return Gems(
        **{_one_of(name, COLOUR_NAMED, f"{key}.*"): _one_of(n, range(21), f"{key}.{name}") for name, n in counts}
    )


def _record_object(data: object) -> Json:
    if not isinstance(data, dict):
        raise BrokenRecord("record_not_an_object", found=_described(data))
    return data


def _of_kind(value: object, kind: type[T], key: str) -> T:
    if not isinstance(value, kind):
        raise _wrong(key, _described(kind()), value)
    return value


def _one_of(value: object, allowed: Collection[T], key: str) -> T:
    # JSON has one kind of number, so 37.0 is 37. True is not 1.
    given: Any = int(value) if isinstance(value, float) and value.is_integer() else value
    if type(given) in (int, str) and given in allowed:
        return given  # type: ignore[no-any-return]
    options = list(allowed)
    wanted = one_of(options) if len(options) <= 8 else coded("json_number", first=options[0], last=options[-1])
    raise _wrong(key, wanted, value)


def _wrong(key: str, wanted: Text, value: object) -> BrokenRecord:
    """A `key` that ends in ".*" stands for the keys of that object."""
    code = "record_key_missing" if value is None else "record_key_unknown" if key.endswith(".*") else "record_key_wrong"
    return BrokenRecord(code, key=key.removesuffix(".*"), wanted=wanted, found=_described(value))


def _described(value: object) -> Text:
    if isinstance(value, list | dict):
        return coded("json_list" if isinstance(value, list) else "json_object")
    if isinstance(value, str):
        return coded("json_text", text=shortened(value))
    return shortened(json.dumps(value, default=str))
