"""Checks that the log's undos are those that were asked for.

The log keeps a move that was taken back, so every acknowledged move must be there. These checks add that it still
stands, unless its player asked otherwise.
"""

from collections import Counter
from collections.abc import Iterator

from benchmarks.fault_run.results import UNDO, UNKNOWN_OUTCOME, RunResult


def logged_undos(result: RunResult) -> Counter[tuple[str, int, str | None]]:
    """By game, turn and player. Against bots alone, one turn can be taken back several times."""
    return Counter(
        (game_id, event.data["turn"], game.seats[event.data["seat"]])
        for game_id, game in result.games.items()
        for event in game.events
        if event.kind == "undone"
    )


def lost_or_invented_undos(result: RunResult) -> Iterator[str]:
    logged, asked = logged_undos(result), [post for post in result.requests if post.kind == UNDO]
    acknowledged = Counter((post.game, post.turn, post.sender) for post in asked if post.is_acknowledged)
    unknown = Counter((post.game, post.turn, post.sender) for post in asked if post.status in UNKNOWN_OUTCOME)
    for game, turn, player in acknowledged - logged:
        yield f"Turn {turn} of {game}: an undo by {player} was acknowledged, and is not in the log."
    for game, turn, player in logged - acknowledged - unknown:
        yield f"Turn {turn} of {game} was taken back, and {player} did not ask for that or was refused."
