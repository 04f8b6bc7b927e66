"""The board, described once for every template."""

from itertools import takewhile

from msgspec import Struct

from splendor_pbem.board.deadlines import deadline_in_words, labels_for
from splendor_pbem.board.headlines import final_round_alert, headline, small_print
from splendor_pbem.board.hints import hints
from splendor_pbem.board.pieces import Action, CardSpot, NobleSpot, action_for
from splendor_pbem.board.planning import dropped_plan_in_words
from splendor_pbem.board.scene import Scene
from splendor_pbem.board.story import Story, story_of
from splendor_pbem.board.table_actions import table_actions
from splendor_pbem.board.times import day_in_words
from splendor_pbem.i18n import CodedMessage, Text, _, coded
from splendor_pbem.rules import LEVELS, PASS, Gems, Hand, Move, legal_actions
from splendor_pbem.rules.position import SLOTS


class MarketRow(Struct, frozen=True):
    level: int
    in_deck: int
    spots: tuple[CardSpot, ...]
    reserve_deck: Action | None


class PlayerSummary(Struct, frozen=True):
    seat: int
    name: Text
    is_viewer: bool
    is_mover: bool
    #: Short remarks to show beside the name, such as "bot".
    labels: tuple[Text, ...]
    hand: Hand
    reserved: tuple[CardSpot, ...]
    #: The final place, from 1, once the game is scored.
    place: int | None


class TalkLine(Struct, frozen=True):
    who: Text
    text: str
    day: Text


class Board(Struct, frozen=True):
    scene: Scene
    game_id: str
    name: str
    turn: int
    round: int
    goal: int
    is_over: bool
    can_move: bool
    #: "Your turn", "Ada's turn", "Ada won with 16 points".
    headline: CodedMessage
    #: Sentences that nobody should miss, such as that this is the final round.
    alerts: tuple[Text, ...]
    #: Sentences for the small print, such as that the deal was set.
    notes: tuple[Text, ...]
    final_round: bool
    #: "Move by Thursday 5 March, 13:00 Berlin time."
    deadline: CodedMessage | None
    table_actions: dict[str, Text]
    talk: tuple[TalkLine, ...]
    hints: tuple[Text, ...]
    #: The turns since the viewer's own last one, oldest first. A spectator gets the last round.
    news: tuple[Story, ...]
    #: The viewer's own last turn.
    own_last: Story | None
    #: Every turn, oldest first, if the scene has them.
    history: tuple[Story, ...]
    players: tuple[PlayerSummary, ...]
    viewer: PlayerSummary | None
    bank: Gems
    nobles: tuple[NobleSpot, ...]
    #: Level 3 first, as they lie on a table.
    rows: tuple[MarketRow, ...]
    takes: tuple[Action, ...]
    #: Set only when passing is the one legal action.
    passing: Action | None
    actions: tuple[Action, ...]

    @property
    def headline_sentence(self) -> Text:
        return coded(f"{self.headline.code}_sentence", **self.headline.values)

    @property
    def short_deadline(self) -> Text | None:
        """With no full stop, for a subject or a label."""
        return self.deadline and coded(f"{self.deadline.code}_short", **self.deadline.values)

    @property
    def new_talk(self) -> int:
        """How many remarks the others have made since the viewer's own last move or remark."""
        scene = self.scene
        latest = takewhile(lambda remark: remark.seat != scene.view.seat, reversed(scene.talk))
        return sum(not self.own_last or remark.at >= self.own_last.played.at for remark in latest)

    @property
    def standings(self) -> list[PlayerSummary]:
        """Best first."""
        return sorted(self.players, key=lambda player: (player.place or 0, -player.hand.points, player.seat))


def describe(scene: Scene, *, brief: bool = False) -> Board:
    """A `brief` board has no actions or hints, for a page that shows only how the game stands."""
    is_playable = scene.can_move and not brief
    view, position = scene.view, scene.view.position
    actions = {move: action_for(position, move) for move in legal_actions(position)} if is_playable else {}
    own = None if view.seat is None or view.ending else position.hands[view.seat]
    stories = [story_of(played, scene) for played in view.recent]
    own_index = next((index for index, played in enumerate(view.recent) if played.seat == view.seat), -1)
    news = tuple(stories[own_index + 1 :])
    new_cards = {played.refill for played in view.recent[max(own_index, 0) :] if played.refill}
    players = tuple(_player(scene, seat, own, actions) for seat in range(len(position.hands)))
    rows = tuple(
        MarketRow(
            level,
            len(position.decks[level - 1]),
            tuple(
                CardSpot(f"{level}{slot}", card, is_new=card in new_cards).priced(own, actions)
                for slot, card in zip(SLOTS, position.row(level), strict=True)
            ),
            actions.get(Move(reserve_deck=level)),
        )
        for level in reversed(LEVELS)
    )
    final_round = max(hand.points for hand in position.hands) >= view.goal and not view.ending
    return Board(
        scene=scene,
        game_id=scene.game_id,
        name=scene.name,
        turn=position.turn,
        round=position.round - 1 if view.ending and position.mover == 0 and position.turn > 1 else position.round,
        goal=view.goal,
        is_over=view.ending is not None,
        can_move=scene.can_move,
        headline=headline(scene),
        alerts=tuple(filter(None, (final_round_alert(scene) if final_round else None, dropped_plan_in_words(scene)))),
        notes=tuple(small_print(scene)),
        final_round=final_round,
        deadline=deadline_in_words(scene),
        table_actions=table_actions(scene),
        talk=tuple(
            TalkLine(_("You") if seat == view.seat else scene.names[seat], text, day_in_words(at, scene.zone))
            for seat, text, at in scene.talk
        ),
        hints=hints(position, scene.names, view.left_seats) if is_playable and scene.wants_hints else (),
        news=news,
        own_last=stories[own_index] if own_index >= 0 else None,
        history=tuple(story_of(played, scene) for played in scene.history),
        players=players,
        viewer=None if view.seat is None else players[view.seat],
        bank=position.bank,
        nobles=tuple(
            NobleSpot(position.noble_place(noble), noble, noble.cost.beyond(own.bonuses) if own else None)
            for noble in position.nobles
        ),
        rows=rows,
        takes=tuple(action for move, action in actions.items() if move.take),
        passing=actions.get(PASS),
        actions=tuple(actions.values()),
    )


def _player(scene: Scene, seat: int, own: Hand | None, actions: dict[Move, Action]) -> PlayerSummary:
    view, hand = scene.view, scene.view.position.hands[seat]
    buyer = own if seat == view.seat else None
    return PlayerSummary(
        seat=seat,
        name=scene.names[seat],
        is_viewer=seat == view.seat,
        is_mover=view.status == "running" and seat == view.position.mover,
        labels=labels_for(scene, seat),
        hand=hand,
        reserved=tuple(
            CardSpot(f"R{number}", card, is_secret=card in hand.secret).priced(buyer, actions)
            for number, card in enumerate(hand.reserved, 1)
        ),
        place=view.ending.result.places[seat] if view.ending and view.ending.result else None,
    )
