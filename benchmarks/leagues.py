"""A league of 200: how long it takes to schedule, and its standings page with 2,000 finished games beside a board.

Run it as `python -m benchmarks.leagues`. The pages are asked for in turn, in process, so no network is in the times.
"""

import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from splendor_pbem.services.core.actors import Member
from splendor_pbem.services.core.league_setup import LeagueSetup
from splendor_pbem.services.core.setup import read_entrant
from splendor_pbem.services.leagues import organising, reading
from splendor_pbem.services.leagues.sweep import sweep_leagues
from splendor_pbem.services.play import table_actions
from tests.support.club import ADA, Club

MEMBERS, FINISHED, SAMPLES = 200, 2000, 100


def scheduled(club: Club, setup: LeagueSetup) -> str:
    entrants = [read_entrant(f"member{number}.size{setup.table_size}@example.org") for number in range(MEMBERS)]
    began = time.perf_counter()
    league = organising.organise_as_host(setup, entrants, None, club.now, starts=True)
    rounds = reading.view_of(league, None).rounds
    print(f"Tables of {setup.table_size}, {rounds} rounds: scheduled in {time.perf_counter() - began:.2f} s")
    return league


def finish_games(club: Club, league: str) -> None:
    for number in range(1, FINISHED // (MEMBERS // 2) + 1):
        while sweep_leagues(club.now):
            pass
        addresses = {entry.id: entry.address for entry in reading.whole_league(league)[0].members}
        for table in reading.round_of(league, None, number)[1]:
            table_actions.resign(Member(club.player(addresses[table.members[0].id]), table.game_id), club.now)
    sweep_leagues(club.now)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, closing(Club(Path(folder))) as club:
        ada, game = club.signed_in(ADA), club.new_game()
        for _ in range(20):
            club.play(game)
        finish_games(club, league := scheduled(club, LeagueSetup("Cup")))
        played = sum(row.played for row, _ in reading.view_of(league, None).standings) // 2
        times: dict[str, list[float]] = {f"/leagues/{league}": [], f"/games/{game}": []}
        for _ in range(SAMPLES):
            for path, taken in times.items():
                began = time.process_time()
                with club.app.app_context():
                    assert ada.client.get(club.url + path).status_code == 200
                taken.append(time.process_time() - began)
        standings, board = (1000 * median(taken) for taken in times.values())
        print(f"With {played} games: standings {standings:.1f} ms, board {board:.1f} ms, ratio {standings / board:.2f}")
        for size in (3, 4):
            scheduled(club, LeagueSetup("Cup", size, rounds=30))


if __name__ == "__main__":
    main()
