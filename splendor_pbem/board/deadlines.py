"""The clock, and who is absent, in words."""

from splendor_pbem.board.scene import Absence, Scene
from splendor_pbem.board.times import Span, day_in_words, moment_in_words
from splendor_pbem.i18n import CodedMessage, Text, coded, paragraph


def deadline_in_words(scene: Scene) -> CodedMessage | None:
    mover, clock = scene.view.waits_for, scene.view.clock
    if mover is None:
        return None
    if scene.paused_until and clock.stopped_until in (None, scene.paused_until):
        return coded("table_paused", moment=moment_in_words(scene.paused_until, scene.zone))
    if clock.stopped_until and scene.view.seat is not None:
        return scene.sentence_about(mover, "holiday", moment=moment_in_words(clock.stopped_until, scene.zone))
    moment = clock.deadline and moment_in_words(clock.deadline, scene.zone)
    return scene.sentence_about(mover, "deadline", moment=moment) if moment else None


def clock_rule(turn_seconds: int | None, on_timeout: str, *, weekends_off: bool = False) -> Text:
    if not turn_seconds:
        return coded("rule_no_clock")
    rule = coded("rule_forfeit" if on_timeout == "forfeit" else "rule_stand_in", span=Span(turn_seconds))
    return paragraph(rule, coded("rule_weekends_off") if weekends_off else None)


def labels_for(scene: Scene, number: int) -> tuple[Text, ...]:
    seat = scene.view.seats[number]
    labels = [coded("label_bot")] if seat.bot else []
    if seat.left:
        labels.append(coded("label_resigned" if seat.left == "resigned" else "label_forfeited"))
    if seat.is_person and not scene.view.ending:
        until, trouble, is_daily, is_program = scene.absences[number] if scene.absences else Absence()
        labels += [coded("label_program")] if is_program else []
        labels += [coded("label_away")] if seat.away else []
        labels += [coded("label_holiday", day=day_in_words(until, scene.zone))] if until else []
        labels += [coded(f"label_mail_{trouble}")] if trouble else [coded("label_daily_mail")] if is_daily else []
    return tuple(labels)
