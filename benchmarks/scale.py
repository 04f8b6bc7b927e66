"""How the number of stored games affects a player and an idle server: 100,000 games beside 1,000.

Run it as `python -m benchmarks.scale`, on Linux, with 6 GB of disk to spare, or 40 for a million games on PostgreSQL.
Two `serve` processes are measured alternately. Of every ten stored games, seven ended long ago, one ended recently and
still has its mail rows, and two are running. The measured player has the same games on both.
"""

import argparse
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import timedelta

from sqlalchemy import delete

from benchmarks.load.players import request
from benchmarks.load.populate import populate
from benchmarks.load.ratios import Ratios, alternating_order
from benchmarks.load.site import Site, describe_machine, new_site
from splendor_pbem.jobs.definitions import Jobs
from splendor_pbem.services.admin import housekeeping
from splendor_pbem.store.models import Game, OutboxRow, Player, StoredEvent, StoredReview
from splendor_pbem.store.transactions import writing
from splendor_pbem.wall_clock import utc_now
from tests.support.club import ADA, BO, CY, DI, Club
from tests.support.pages import Page

MEASURED_GAMES = 6
ROUNDS = 120


def play_ten_games(club: Club) -> None:
    club.now = utc_now() - timedelta(days=60)
    tables = [(ADA, BO), (ADA, CY), (BO, DI), (ADA, BO, CY), (ADA, DI)] * 2
    for seed, players in enumerate(tables):
        if seed == 7:
            club.be_down(days=60, hours=-1)
        game = club.new_game(*players, seed=seed, turn_time="2d")
        while not (table := club.table(game)).ending and (seed < 8 or table.turn < 40):
            club.play(game)
    # No review is left due, so that the jobs are idle.
    with writing() as session:
        session.execute(delete(StoredReview))


def signed_in_cookie(site: Site) -> str:
    def press(link: str, **typed: list[str]) -> str:
        page = request(link)
        action, fields = Page(page.body.decode(), link).form()
        response = request(action, fields | typed, (page.headers["Set-Cookie"] or "").partition(";")[0])
        return (response.headers["Set-Cookie"] or "").partition(";")[0]

    press(f"{site.product.url}/sign-in", email=[ADA])
    cookie = press(site.inbox.next_mail().links[0])
    if b"Friday Gems" not in request(f"{site.product.url}/", cookie=cookie).body:
        raise RuntimeError("The dashboard doesn't show the player's games.")
    return cookie


def seconds_of(site: Site, *steps: Callable[[], bool]) -> float:
    """Time the steps, which run in this process on the site's database."""
    with site.app.app_context():
        began = time.perf_counter()
        if any(step() for step in steps):
            raise RuntimeError("A job that should be idle found work.")
        return time.perf_counter() - began


def compare(sites: list[Site], ratios: Ratios) -> None:
    clients = [site.start_games([ADA, BO], range(MEASURED_GAMES)) for site in sites]
    cookies, runners = [signed_in_cookie(site) for site in sites], [Jobs(site.settings) for site in sites]
    for number in range(ROUNDS):
        for case in alternating_order(number):
            site, jobs = sites[case], runners[case].of_site | runners[case].of_worker
            timing = clients[case][number % MEASURED_GAMES].play_timed()
            ratios.add("press to next mail", case, timing.press_to_mail)
            ratios.add("board page", case, timing.board_page)
            ratios.add("dashboard", case, request(f"{site.product.url}/", cookie=cookies[case]).seconds)
            ratios.add("idle sweep", case, seconds_of(site, *(job.step for job in jobs.values())))
            later = utc_now() + timedelta(hours=number + 2)
            ratios.add(
                "hourly clean-up", case, seconds_of(site, lambda later=later: housekeeping.delete_old_rows(later))
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, nargs=2, default=(1000, 100_000), metavar=("FEW", "MANY"))
    parser.add_argument("--postgres", action="store_true", help="in place of SQLite")
    options = parser.parse_args()
    if min(options.games) < 10:
        parser.error("--games must be 10 or more")
    with ExitStack() as stack:
        sites = [stack.enter_context(new_site(postgres=options.postgres)) for _ in options.games]
        for site, games in zip(sites, options.games, strict=True):
            print(f"Storing {games:,} games", file=sys.stderr)
            populate(site, play_ten_games, games)
            print(
                f"{site.count(Game.id > 0):,} games ({site.count(Game.due_at > utc_now()):,} with a running clock), "
                f"{site.count(Player.id > 0):,} players, {site.count(StoredEvent.sequence > 0):,} events, "
                f"{site.count(OutboxRow.id > 0):,} mail rows, {sum(site.stored_bytes().values()) / 1e6:,.0f} MB"
            )
            site.start()
        ratios = Ratios(*(f"{games:,} games" for games in options.games))
        compare(sites, ratios)
        print(ratios, describe_machine(), *(line for site in sites for line in site.logged_errors()), sep="\n")


if __name__ == "__main__":
    main()
