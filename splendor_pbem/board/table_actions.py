"""The buttons for what a player can do besides moving."""

from splendor_pbem.board.scene import Absence, Scene
from splendor_pbem.board.times import span_in_words
from splendor_pbem.i18n import Text, coded
from splendor_pbem.table.clock import extra_time
from splendor_pbem.table.commands import IMPOSED_TURN_TIME, SILENCE_BEFORE_CLOCK


def table_actions(scene: Scene) -> dict[str, Text]:
    """What the viewer can do besides moving: the end of each address to post to, and its button's label."""
    view = scene.view
    if view.seat is None or view.ending or view.seats[view.seat].left:
        return {}
    if view.seats[view.seat].away:
        return {"reclaim": coded("button_reclaim")}
    offered = dict[str, Text]()
    if view.undoable_turn and view.undoable_turn > (scene.branches_from or ("", 0))[1]:
        offered[f"undo/{view.undoable_turn}"] = coded("button_undo")
    if view.waits_for in (None, view.seat):
        return offered
    name = scene.names[view.position.mover]
    if view.allowance and view.clock.deadline:
        offered["more-time"] = coded("button_more_time", name=name, span=span_in_words(extra_time(view.allowance)))
    absence = scene.absences[view.position.mover] if scene.absences else Absence()
    if view.seat not in view.clock.nudged_by and not (absence.holiday_until or absence.mail_trouble):
        offered["nudge"] = coded("button_nudge", name=name)
    if not view.allowance and scene.now and scene.now - view.opened_at >= SILENCE_BEFORE_CLOCK:
        offered["start-clock"] = coded("button_start_clock", name=name, span=span_in_words(IMPOSED_TURN_TIME))
    return offered
