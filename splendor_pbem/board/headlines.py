"""How a game stands, in a few sentences."""

from collections.abc import Iterator

from splendor_pbem.board.scene import Scene
from splendor_pbem.i18n import CodedMessage, Text, all_of, coded, paragraph


def headline(scene: Scene) -> CodedMessage:
    view = scene.view
    if view.ending is None:
        return coded("paused") if view.status == "paused" else _whose_turn(scene)
    if (result := view.ending.result) is None:
        return coded("ended_by_host" if view.ending.how == "host" else "ended_unscored")
    if view.ending.how == "abandoned" and len(view.seats) == 2:
        return _won_by_leaving(scene, result.winners[0])
    whose = "own" if view.seat in result.winners else "other"
    win = "win_as_last" if view.ending.how == "abandoned" else "shared_win" if result.winners[1:] else "win"
    names = all_of(scene.names[seat] for seat in result.winners if seat != view.seat)
    return coded(f"{whose}_{win}", names=names, num=result.points[result.winners[0]])


def _whose_turn(scene: Scene) -> CodedMessage:
    mover = scene.view.position.mover
    seat = scene.view.seats[mover]
    return scene.sentence_about(mover, "bot_turn" if seat.left else "stand_in_turn" if seat.away else "turn")


def _won_by_leaving(scene: Scene, winner: int) -> CodedMessage:
    loser = 1 - winner
    how = "resigned" if scene.view.seats[loser].left == "resigned" else "forfeited"
    if scene.view.seat == loser:
        return coded(f"you_{how}", name=scene.names[winner])
    return scene.sentence_about(winner, f"win_{how}", loser=scene.names[loser])


def final_round_alert(scene: Scene) -> Text:
    points = [hand.points for hand in scene.view.position.hands]
    seats, leader = scene.view.seats, points.index(max(points))
    lead = (
        coded("other_lead", name=scene.sentence_about(leader, "bot"), num=max(points))
        if seats[leader].left
        else scene.sentence_about(leader, "lead", num=max(points))
    )
    end = coded("ends_with_round") if seats[-1].left else scene.sentence_about(len(seats) - 1, "last_turn")
    return paragraph(lead, end)


def small_print(scene: Scene) -> Iterator[Text]:
    view = scene.view
    if view.ending is None:
        yield from (scene.sentence_about(seat, "end_offer") for seat in view.end_votes)
    elif result := view.ending.result:
        if view.ending.how == "passes":
            yield coded("note_all_passed")
        staying = [points for points, seat in zip(result.points, view.seats, strict=True) if not seat.left]
        level_on_points = staying.count(result.points[result.winners[0]])
        if view.ending.how != "abandoned" and level_on_points > len(result.winners):
            yield coded("note_tie_break")
        if len(view.seats) > 2:
            for number, seat in enumerate(view.seats):
                if seat.left:
                    yield scene.sentence_about(number, "resigned" if seat.left == "resigned" else "forfeited")
    if scene.branches_from:
        yield coded("note_what_if", num=scene.branches_from[1])
    elif view.set_deal:
        yield coded("note_set_deal")
