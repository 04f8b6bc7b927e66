"""Games between bots of mixed strength that sometimes slip, as people do. A game follows from its number."""

import json
from pathlib import Path
from random import Random

from splendor_pbem import bots
from splendor_pbem.bots import master
from splendor_pbem.rules import (
    Deal,
    Move,
    Position,
    Record,
    Replay,
    Turn,
    apply,
    legal_actions,
    record_from_json,
    record_to_json,
    replay,
    with_defaults,
)

#: Few seats are `hard`, which takes most of the time even so. `master` does a small share of its usual work.
LEVELS = {"easy": 15, "medium": 55, "hard": 10, "master": 20}
MASTERS_WORK = 2000
SLIP_RATES = (0.0, 0.05, 0.15)
MAX_ROUNDS = 100

#: A level, and the share of its moves that are slips.
Player = tuple[str, float]


def players_of(number: int) -> list[Player]:
    rng, count = Random(f"players {number}"), 2 + number % 3
    levels = rng.choices(list(LEVELS), list(LEVELS.values()), k=count)
    return list(zip(levels, rng.choices(SLIP_RATES, k=count), strict=True))


def move_of(player: Player, position: Position, rng: Random) -> Move:
    level, slip_rate = player
    if rng.random() < slip_rate:
        if rng.random() < 0.5:
            return with_defaults(position, rng.choice(legal_actions(position)))
        level = "easy"
    if level == "master":
        return master.choose(position.seen_by(position.mover), rng, MASTERS_WORK)
    return bots.choose(level, position, rng.getrandbits(30))


def play_on(position: Position, players: list[Player], rng: Random) -> tuple[list[Turn], Position]:
    turns = []
    while not position.over and position.round <= MAX_ROUNDS:
        turns.append(Turn(position.mover, move_of(players[position.mover], position, rng)))
        position = apply(position, turns[-1].move)
    return turns, position


def game(number: int, kept: Path | None) -> Replay:
    """`kept` is a folder that keeps the games for the next run."""
    file = kept and kept / f"{number}.json"
    if file and file.exists():
        return replay(record_from_json(json.loads(file.read_text())))
    rng, players = Random(f"game {number}"), players_of(number)
    deal = Deal.shuffled(len(players), rng)
    record = Record(str(number), deal, tuple(play_on(Position.start(deal), players, rng)[0]))
    if file:
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps(record_to_json(record)))
    return replay(record)
