"""One reply from a known player: what it is about, and the ways to answer it."""

from collections.abc import Callable
from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy.orm import Session

from splendor_pbem.addresses import Mailbox
from splendor_pbem.refusals import Refusal, Stale
from splendor_pbem.rules import Move, Position
from splendor_pbem.services.core import game_log, limits, notify, questions
from splendor_pbem.services.core.notifications import Done, Help, Notification
from splendor_pbem.services.core.organisers import Organiser
from splendor_pbem.services.core.questions import Question
from splendor_pbem.services.core.seats import KeyedSeat, key_number, keyed_seat, seat_of
from splendor_pbem.settings import Settings
from splendor_pbem.store.markers import is_first_arrival, record_outcome
from splendor_pbem.store.models import Game, Player, Seat, Ticket, new_secret
from splendor_pbem.table.plans import next_turn
from splendor_pbem.table.state import Table
from splendor_pbem.typed import Reading, read_typed

#: In one turn: to unclear replies, and of any one other kind. They end a loop with a robot that we took for a person.
UNCLEAR_ANSWERS, OTHER_ANSWERS = 5, 30
# Long, so that a slow robot reaches the limit too.
_ANSWER_WINDOW = timedelta(days=90)


class Reply(Struct, frozen=True):
    identity: str
    message_id: str | None
    sender: str
    #: Keys from the addresses that it was sent to, and then from the mail that it answers.
    keys: tuple[str, ...]
    text: str
    #: Why its text could not be read, if it couldn't.
    fault: Refusal | None = None
    #: The text may not be the writer's own.
    may_be_quoted: bool = False
    subject: str = ""
    #: Everyone in To and Cc.
    recipients: tuple[Mailbox, ...] = ()
    is_to_our_address: bool = False
    #: Such as an away notice.
    is_automatic: bool = False


class WhichGame(Exception):
    """The reply needs a game, and is about none."""


class Conversation(Struct, frozen=True):
    """Each method that answers says what became of the reply, for the log."""

    session: Session
    settings: Settings
    reply: Reply
    now: datetime
    player: Player
    keyed: KeyedSeat | None = None
    #: The question that it replies to, open or not.
    ticket: Ticket | None = None
    #: Without one, `keyed` was worked out, and the player may not have seen that turn.
    has_turn_key: bool = True
    #: It names none of the player's several games.
    is_game_guessed: bool = False
    has_unsaid_remark: bool = False

    @property
    def seat(self) -> Seat:
        if self.keyed is None:
            raise WhichGame
        return self.keyed.seat

    @property
    def is_in_lobby(self) -> bool:
        return self.keyed is not None and not self.keyed.game.sequence

    @property
    def table(self) -> Table:
        if self.is_in_lobby:
            raise Stale("game_cancelled" if self.seat.game.status == "cancelled" else "reply_before_deal")
        return game_log.load_table(self.session, self.seat.game)

    @property
    def position(self) -> Position | None:
        """As the player sees it, with them to move. None unless the game is running."""
        if self.keyed is None or self.is_in_lobby or (table := self.table).ending:
            return None
        return table.position.seen_by(self.seat.number)._replace(turn=next_turn(table.position, self.seat.number))

    @property
    def language(self) -> str:
        return self.player.language or self.settings.default_language

    def read(self, text: str, position: Position | None = None, unfinished: Move | None = None) -> Reading:
        return read_typed(text, position, unfinished=unfinished, language=self.language)

    @property
    def organiser(self) -> Organiser:
        return Organiser(self.player.id, f"mail:{self.player.id}", self.settings.may_organise(self.player.address))

    def once(self, respond: Callable[["Conversation"], str]) -> str:
        """Unless the same mail has come before."""
        identity = f"{self.keyed.seat.id if self.keyed else f'player {self.player.id}'}:{self.reply.identity}"
        if not is_first_arrival(self.session, identity, self.now):
            return "seen before"
        outcome = respond(self)
        about = f" (a reply about {self.keyed.game.name}, turn {max(0, self.keyed.turn)})" if self.keyed else ""
        record_outcome(self.session, identity, self.player.id, self.reply.sender, outcome + about)
        return outcome

    def about(self, game: Game | None) -> "Conversation":
        """The same, as if it replied to that game's newest mail."""
        seat = game and seat_of(game, self.player.id)
        return replace(self, keyed=seat and keyed_seat(seat, key_number(seat, seat.game.turn)))

    def done(self, request: str) -> str:
        return self.answer(Done(request, had_talk=self.has_unsaid_remark))

    def ask(self, question: Question, mail: Help | None = None) -> str:
        return self.answer(mail or Help(question.action), question)

    def answer(self, mail: Notification, question: Question | None = None, most: int = OTHER_ANSWERS) -> str:
        turn = self.keyed and (self.keyed.game.id, self.keyed.game.turn)
        what = f"answers:{self.player.id}:{turn}:{mail.name}:{mail.request if isinstance(mail, Done) else ''}"
        count = limits.count(self.session, what, _ANSWER_WINDOW, self.now)
        if count > most:
            return "not answered: too many this turn"
        return self.send(replace(mail, is_last=count == most) if isinstance(mail, Help) else mail, question)

    def answer_unclear(self, mail: Help) -> str:
        if self.keyed:
            seat, turn = self.seat, self.seat.game.turn
            count = seat.answers = seat.answers + 1 if seat.answers_turn == turn else 1
            seat.answers_turn = turn
        else:
            count = self.player.unclear_replies = self.player.unclear_replies + 1
        if count > UNCLEAR_ANSWERS:
            return "not answered: too many this turn"
        return self.send(replace(mail, is_last=count == UNCLEAR_ANSWERS))

    def send(self, mail: Notification, question: Question | None = None, cause: str = "answer") -> str:
        """Always to the address on file, and never to the mail's From."""
        mail = replace(mail, is_answer=True, in_reply_to=self.reply.message_id)
        if question:
            mail = replace(mail, ticket=self._store(question))
        to, turn = (self.seat, self.seat.game.turn or None) if self.keyed else (self.player.id, None)
        notify.queue_notification(self.session, to, mail, f"{cause}:{new_secret()}", self.now, turn)
        # Nobody may learn that a player has a plan.
        if not isinstance(mail, Help) or mail.why == "plan":
            return f"answered with a {mail.kind.name} mail"
        # Only the code, since its values may tell of a hidden card.
        why = mail.cause["code"] if isinstance(mail.cause, dict) else mail.why
        return f"answered with a help mail: {why.replace('_', ' ')}"

    def _store(self, question: Question) -> int:
        question, about = (
            (questions.at_seat(question, self.seat), self.seat.game.public_id) if self.keyed else (question, "")
        )
        about = self.reply.sender if question.action == "allow" else about
        return questions.store(self.session, question, self.player.id, about, self.now)
