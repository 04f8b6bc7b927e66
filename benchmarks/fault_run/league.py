"""Checks that the league ran to its end, with one game at each table."""

from collections.abc import Iterator

from benchmarks.fault_run.results import DISK_FULL, RunResult


def league_faults(result: RunResult) -> Iterator[str]:
    if (league := result.league) is None:
        return
    if league.status != "over":
        yield f"The league is still {league.status}."
    for number in range(1, league.rounds + 1):
        seated = [member for table in league.tables if table.round == number for member in table.members]
        if sorted(seated) != sorted(league.members):
            yield f"Round {number} of the league does not seat each member once."
    for table in league.tables:
        games = [
            game_id
            for game_id, number in league.games.items()
            if number == table.round and set(result.games[game_id].seats) == set(table.members)
        ]
        if games != [table.game]:
            yield f"Round {table.round}: the table of {table.members[0]} names {table.game}, and has games {games}."
    for game_id in league.games.keys() - {table.game for table in league.tables}:
        yield f"{game_id} is a game of the league at no table."
    told = {mail.to for mail in result.mails if mail.is_final_table}
    for member in league.members:
        if member not in told:
            yield f"{member} got no mail with the league's final table."


def kills_during_league(result: RunResult) -> int:
    games = result.league.games if result.league else ()
    times = [event.at for game_id in games for event in result.games[game_id].events]
    began, ended = min(times, default=0), max(times, default=0)
    return sum(fault.kind != DISK_FULL and began < fault.began < ended for fault in result.faults)
