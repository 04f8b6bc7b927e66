"""A game's log as a record, and back."""

from splendor_pbem.rules import Departure, Position, Record, Replay, Turn, move_to_json
from splendor_pbem.table.events import Event, Left, Moved, Started, Undone
from splendor_pbem.table.evolve import Log, replay_events
from splendor_pbem.table.rulesets import stored_deal


def replay_of(log: Log, name: str, names: tuple[str, ...]) -> Replay:
    """The game as it was played. Unlike `rules.replay`, this referees nothing."""
    turns: list[Turn] = []
    left: list[Departure] = []
    positions: list[Position] = []
    for event, table in replay_events(log):
        if isinstance(event, Started):
            deal = stored_deal(event.deal)
        elif isinstance(event, Moved):
            turns.append(Turn(event.seat, table.recent[-1].move, event.by))
        elif isinstance(event, Left):
            left.append(Departure(event.seat, len(turns), event.why))
        elif isinstance(event, Undone):
            del turns[event.turn - 1 :], positions[event.turn :]
            left = [each._replace(after_turn=min(each.after_turn, len(turns))) for each in left]
        if isinstance(event, Started | Moved):
            positions.append(table.position)
    result = table.ending.result if table.ending else None
    record = Record(name, deal, tuple(turns), tuple(left), unscored=bool(table.ending and not result), names=names)
    return Replay(record, tuple(positions), result)


def events_of(record: Record) -> list[Event]:
    """The moves and departures of a refereed record, in the order in which they happened."""
    moves = [
        (number, Moved(turn.seat, move_to_json(turn.move), turn.by)) for number, turn in enumerate(record.turns, 1)
    ]
    departures = [(each.after_turn, Left(each.seat, each.why)) for each in record.left]
    return [event for _, event in sorted([*moves, *departures], key=lambda timed: timed[0])]
