"""Turns that have been played, in words."""

from msgspec import Struct

from splendor_pbem.board.pieces import card_in_words, taken_in_words
from splendor_pbem.board.scene import Scene
from splendor_pbem.i18n import Capitalised, Text, coded, paragraph
from splendor_pbem.table.state import Played


class Story(Struct, frozen=True):
    """One turn as a viewer may know it."""

    played: Played
    #: "Ada" or "Ada's stand-in". None if the viewer played it.
    name: Text | None

    def told(self, name: Text | None = None, bold: str = "", end_bold: str = "") -> Text:
        """In full sentences. A template may pass the `name` in its own markup, and the tags that go round "You"."""
        move, card, place = self.played.move, self.played.card, self.played.place
        if move.buy:
            action = "buy_reserved" if place and place.startswith("R") else "buy"
        else:
            action = "reserve_with_gold" if self.played.got_gold else self._action
        source = place or (card and coded("the_deck", level=card.level))
        facts = filter(None, (action, "return" if move.returned else None, "noble" if move.noble else None))
        values = {"place": source, "returned": move.returned, "bold": bold, "end_bold": end_bold}
        return paragraph(*(self._message(fact, name=name or self.name, **values) for fact in facts))

    def summary(self, game: str = "") -> Text:
        """For a subject line. Given the `game`, the viewer's own move is a whole subject that names it."""
        move, card = self.played.move, self.played.card
        action = (
            "buy_noble" if move.buy and move.noble else "reserve_unseen" if card and card.face_down else self._action
        )
        form = "subject" if game and self.name is None else "short"
        return self._message(
            f"{form}_{action}", name=self.name, game=game, turn=self.played.turn, level=card and card.level
        )

    @property
    def _action(self) -> str:
        move = self.played.move
        return "take" if move.take is not None else "buy" if move.buy else "reserve" if self.played.card else "pass"

    def _message(self, fact: str, **values: object) -> Text:
        whose, card, take = "own" if self.name is None else "other", self.played.card, self.played.move.take
        return coded(f"{whose}_{fact}", card=card and card_in_words(card), gems=take and taken_in_words(take), **values)


def story_of(played: Played, scene: Scene) -> Story:
    if played.by == "stand-in":
        return Story(played, scene.sentence_about(played.seat, "stand_in"))
    if played.by == "bot" and scene.view.seats[played.seat].left:
        return Story(played, Capitalised(scene.sentence_about(played.seat, "bot")))
    return Story(played, None if played.seat == scene.view.seat else scene.names[played.seat])


def story_of_turn(turn: int, scene: Scene) -> Story:
    """A turn of the last round needs no history in the scene."""
    return story_of({played.turn: played for played in scene.history or scene.view.recent}[turn], scene)
