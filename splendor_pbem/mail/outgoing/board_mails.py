"""The mails that show a game: your turn, and game over."""

import unicodedata
from itertools import accumulate

from markupsafe import escape
from msgspec.structs import replace

from splendor_pbem.board.describe import Board, describe
from splendor_pbem.board.examples import as_typed
from splendor_pbem.board.offers import card_spots, offers
from splendor_pbem.board.scene import Scene
from splendor_pbem.board.story import Story
from splendor_pbem.i18n import Language, coded
from splendor_pbem.mail.outgoing.links import Links
from splendor_pbem.mail.outgoing.rendering import Content, render_mail
from splendor_pbem.rules import PASS, with_defaults

# What table talk may add to a mail that must stay under 60 kB.
_TALK_BYTES = 2500
_LEFT_TO_RIGHT_MARK = "\u200e"


def turn_mail(
    scene: Scene, links: Links, language: Language, occasion: str = "turn", by: int = 0, frame: str = "layout"
) -> Content:
    """The news, a few moves, and the whole board with a link for every legal action.

    `occasion` is "turn", "restored", "undone", "reminder", "nudge" (`by` that seat), "last-call", or "board" for a
    player who is waiting. With the `frame` "section", it is a part of another mail.
    """
    board, position = _describe_for_mail(scene, language), scene.view.position
    offered, example = offers(board), ""
    # A reply to a mail with several games must name one, so that mail gives its own example.
    if links.takes_replies and board.can_move and frame == "layout":
        example = language.show(
            as_typed(with_defaults(position, offered[0].action.move if offered else PASS), position)
        )
    return render_mail(
        "turn",
        "heads/turn",
        language,
        board=board,
        links=links,
        occasion=occasion,
        frame=frame,
        name=board.players[by].name,
        biggest_news=max(board.news, key=_importance, default=None),
        offers=offered,
        buys=[spot for spot in card_spots(board) if spot.buy],
        example=example,
    )


def game_over_mail(scene: Scene, links: Links, language: Language) -> Content:
    return render_mail("game_over", "heads/game_over", language, board=_describe_for_mail(scene, language), links=links)


def _describe_for_mail(scene: Scene, language: Language) -> Board:
    names = tuple(_isolate_direction(language.show(name)) for name in scene.names)
    board = describe(replace(scene, name=_isolate_direction(scene.name), names=names))
    sizes = accumulate(len(escape(f"{line.who}{line.text}").encode()) + 120 for line in reversed(board.talk))
    if unshown := sum(size > _TALK_BYTES for size in sizes):
        return replace(board, talk=board.talk[unshown:], notes=(coded("note_more_talk", num=unshown), *board.notes))
    return board


def _isolate_direction(name: str) -> str:
    """Stops a right-to-left name from pulling in the numbers beside it, also in a subject or in plain text."""
    if any(unicodedata.bidirectional(character) in ("R", "AL") for character in name):
        return f"{_LEFT_TO_RIGHT_MARK}{name}{_LEFT_TO_RIGHT_MARK}"
    return name


def _importance(story: Story) -> tuple[int, int]:
    """Points won, and then the later turn."""
    played = story.played
    return sum(piece.points for piece in (played.move.buy, played.move.noble) if piece), played.turn
