"""The time from a press to the next player's mail, beside the floor: a bare request, commit and send.

Run it as `python -m benchmarks.latency`, on Linux. One four-player game is played on a `serve` process, and each move
is paired with a request to benchmarks/floor.py. Both are timed on loopback, from the start of the POST until the same
mail server has received the whole mail.
"""

import argparse
import sys
import time

from benchmarks import floor
from benchmarks.load.players import TIMEOUT_SECONDS, request
from benchmarks.load.ratios import Ratios
from benchmarks.load.site import Site, describe_machine, new_site
from splendor_pbem.store.models import Game
from tests.support.club import ADA, BO, CY, DI
from tests.support.inbox import Mail
from tests.support.programs import free_port, listens, wait_for

#: Before each sample, so that both servers are idle when it starts.
PAUSE_SECONDS = 0.1
#: The game lasts longer than this.
MOST_TURNS = 100


def start_floor(site: Site, sample: Mail) -> str:
    """Start the floor's server on the site's disk and mail server, and return the URL to post to."""
    folder, port = site.product.folder, free_port()
    (folder / "sample.eml").write_bytes(sample.raw)
    site.product.spawn("floor", [sys.executable, floor.__file__, folder, str(port), str(site.inbox.port)])
    wait_for(lambda: listens(port), "the floor's server")
    return f"http://{floor.HOST}:{port}/turn"


def start_judge(site: Site) -> None:
    """Start games of the master bot, which outlast the benchmark, and wait for its first move."""
    for seed in range(3):
        site.start_game(["bot:master"] * 4, seed)
    wait_for(lambda: site.count(Game.turn > 1), "the master's first move", TIMEOUT_SECONDS)


def time_floor(site: Site, url: str) -> float:
    time.sleep(PAUSE_SECONDS)
    began = time.perf_counter()
    request(url, {})
    return site.inbox.next_mail("floor").at - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=MOST_TURNS)
    parser.add_argument("--judge", action="store_true", help="while the master bot thinks in other games")
    options = parser.parse_args()
    if not 1 <= options.turns <= MOST_TURNS:
        parser.error(f"--turns must be from 1 to {MOST_TURNS}")
    ratios = Ratios("floor", "serve")
    with new_site() as site:
        site.start()
        if options.judge:
            start_judge(site)
        [client] = site.start_games([ADA, BO, CY, DI], range(1))
        url = start_floor(site, client.mail)
        for _ in range(options.turns):
            ratios.add("press to next mail", 0, time_floor(site, url))
            ratios.add("press to next mail", 1, client.play_timed(PAUSE_SECONDS).press_to_mail)
        floor_size, turn_size = (site.inbox.sizes[kind] / site.inbox.counts[kind] for kind in ("floor", "turn"))
        sizes = f"mean mail size: floor {floor_size / 1000:.0f} kB, serve {turn_size / 1000:.0f} kB"
        print(ratios, sizes, describe_machine(), *site.logged_errors(), sep="\n")


if __name__ == "__main__":
    main()
