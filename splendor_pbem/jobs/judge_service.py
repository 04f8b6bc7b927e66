"""The program that `judge_process` starts. It answers pickled requests until its input closes."""

import os
import pickle
import signal
import sys
from contextlib import suppress


def main(niceness: int) -> None:
    # Ctrl-C reaches the whole process group, and the server ends this process itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    # Nothing that a library prints may get between the answers.
    answers, sys.stdout = os.fdopen(os.dup(1), "wb", buffering=0), sys.stderr
    os.dup2(2, 1)

    from splendor_pbem import bots
    from splendor_pbem.judge.search import chances
    from splendor_pbem.review.turning_points import review
    from splendor_pbem.rules import new_game

    def send(kind: str, value: object) -> None:
        message = memoryview(pickle.dumps((kind, value)))
        while message:
            message = message[answers.write(message) :]

    # This compiles or loads all the machine code.
    chances(new_game(2, 0).seen_by(None), work=0)
    with suppress(EOFError, BrokenPipeError):
        send("ready", None)
        while True:
            name, arguments = pickle.load(sys.stdin.buffer)
            if name == "review":
                send("answer", review(arguments[0], lambda share: send("progress", share)))
            else:
                send("answer", bots.choose(*arguments))


if __name__ == "__main__":
    main(int(sys.argv[1]))
