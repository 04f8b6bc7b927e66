"""The mails that show no board. Each has its wording in a template of templates/mail/short, named for it."""

from urllib.parse import urlencode

from splendor_pbem.board.examples import as_typed, example_moves, ways_to_finish
from splendor_pbem.board.preview import choice_fields
from splendor_pbem.i18n import Language
from splendor_pbem.mail.outgoing.links import Link, Links
from splendor_pbem.mail.outgoing.rendering import Content, render_mail
from splendor_pbem.rules import Colour, Gems, Position, move_from_json
from splendor_pbem.rules.notation import action_name
from splendor_pbem.services.core.notifications import Help

_OPTIONAL = (
    *("game", "ranking", "examples", "buttons", "primer", "terms"),
    *("links", "sections", "small_print", "is_last_answer", "footer"),
)


def short_mail(template: str, language: Language, **values: object) -> Content:
    """The template sets `heading` and `paragraphs`. It may set a `subject`, and any of the `optional` parts."""
    optional = dict.fromkeys(_OPTIONAL, ())
    return render_mail("note", f"short/{template}", language, **(optional | values))


def example_links(mail: Help, position: Position, links: Links) -> list[Link]:
    """Moves like the one that the player tried, each as it is typed and with its link."""
    if mail.move is None:
        moves = example_moves(position, Gems.of(map(Colour, mail.colours)))
    else:
        moves = ways_to_finish(position, move_from_json(mail.move))
    queries = (f"{action_name(move)}?{urlencode(choice_fields(move))}".removesuffix("?") for move in moves)
    return [(as_typed(move, position), f"{links.board}/{query}") for move, query in zip(moves, queries, strict=True)]
