"""Reads the stored events as turns, without the product's code, so that a bug in the product can't hide itself."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.fault_run.results import LoggedEvent, RunResult, StoredGame


class Turn(NamedTuple):
    game: str
    number: int
    #: The person that it waited for, if it did.
    person: str | None
    seconds: int | None
    opened_at: float
    #: The last is the move or the forfeit that ended it.
    events: list[LoggedEvent]
    #: How many undos the game had had.
    undos: int
    #: The turn that was taken back, if this is the same one played again.
    replaces: "Turn | None"

    def __str__(self) -> str:
        return f"Turn {self.number} of {self.game}" + (" (played again)" if self.replaces else "")

    @property
    def end(self) -> LoggedEvent:
        return self.events[-1]

    @property
    def by(self) -> str | None:
        return self.end.data.get("by")

    @property
    def timed_out_at(self) -> float | None:
        return next((event.at for event in self.events if event.kind == "timed-out"), None)


def turns_of(result: RunResult) -> list[Turn]:
    """With those that were taken back, but not those that an undo cut short."""
    return [turn for game_id, game in result.games.items() for turn in _turns_of_game(game_id, game)]


def _turns_of_game(game_id: str, game: StoredGame) -> Iterator[Turn]:
    present, number, opened = list(game.seats), 1, 0
    seconds, undos, replaces = game.events[0].data["turn_seconds"], 0, None
    latest: dict[int, Turn] = {}
    for index, event in enumerate(game.events):
        if event.kind in ("moved", "left"):
            person, events = present[event.data["seat"]], game.events[opened + 1 : index + 1]
            latest[number] = Turn(game_id, number, person, seconds, game.events[opened].at, events, undos, replaces)
            yield latest[number]
            number, opened, replaces = number + (event.kind == "moved"), index, None
        elif event.kind == "undone":
            number, opened, undos = event.data["turn"], index, undos + 1
            replaces = latest.get(number)
        if event.kind in ("seat-taken-over", "left"):
            present[event.data["seat"]] = None
