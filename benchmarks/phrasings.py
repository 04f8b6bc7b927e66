"""How well typed replies are read: wrong moves, clear orders played, and rough ones played or proposed."""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from splendor_pbem.rules import write_move
from tests.typed.corpus import FILES, load, marks, tried


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=FILES, help="default: the CSV files in tests/typed")
    parser.add_argument("--misses", action="store_true", help="list the rows that were not read as labelled")
    options = parser.parse_args()
    for path in options.files:
        trials = [tried(row) for row in load(path)]
        found = marks(trials)
        print(
            f"{path.name}: wrong moves {found.wrong} of {len(trials)}; "
            f"clear orders played {found.played} of {found.clear}; "
            f"others understood {found.understood} of {found.rough}"
        )
        for trial in trials if options.misses else ():
            if not trial.is_right:
                row = trial.row
                wanted, played, proposed = (
                    write_move(move, row.position) if move else "-"
                    for move in (row.wanted, trial.played, trial.proposed)
                )
                print(f"  {row.expect} {row.text!r}: wanted {wanted}, played {played}, proposed {proposed}")


if __name__ == "__main__":
    main()
