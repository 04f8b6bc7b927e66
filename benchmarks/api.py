"""The CPU that a move takes by the API, beside one by link: the press and the board that it leads to.

Run it as `python -m benchmarks.api`. The same games are played both ways in turn, in process, with no mail sent.
"""

import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median

from splendor_pbem.board.preview import choice_fields
from splendor_pbem.rules import move_to_json
from splendor_pbem.rules.notation import action_name
from splendor_pbem.services.play import boards
from tests.support.api import Program
from tests.support.club import ADA, BO, Club
from tests.support.scenes import eager_move

GAMES = 3


def main() -> None:
    by_api, by_link = [], []
    with tempfile.TemporaryDirectory() as folder, closing(Club(Path(folder))) as club:
        programs = [Program(club, ADA), Program(club, BO)]
        for seed in range(GAMES):
            one, other = club.new_game(seed=seed), club.new_game(seed=seed)
            while not (position := club.position(one)).over:
                move = eager_move(position, Random(position.turn))
                key = boards.game_for(other, club.player((ADA, BO)[position.mover]), club.now).move_key
                began = time.process_time()
                answer = programs[position.mover].post(
                    f"/games/{one}/moves", turn=position.turn, move=move_to_json(move)
                )
                between = time.process_time()
                with club.app.app_context():
                    link = f"{club.url}/m/{key}/{action_name(move)}"
                    page = club.app.test_client().post(link, data=choice_fields(move), follow_redirects=True)
                by_api.append(between - began)
                by_link.append(time.process_time() - between)
                assert (answer.status_code, page.status_code) == (200, 200)
    api, link = 1000 * median(by_api), 1000 * median(by_link)
    print(f"{len(by_api)} moves: API {api:.1f} ms, link {link:.1f} ms, ratio {api / link:.2f}")


if __name__ == "__main__":
    main()
