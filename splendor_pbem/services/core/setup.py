"""What an organiser decides about a new game, read from what they typed."""

import re
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import force_setattr

from splendor_pbem import bots
from splendor_pbem.address_lists import may_be_one_person, read_mailboxes, shared_address
from splendor_pbem.addresses import name_from, read_mailbox
from splendor_pbem.i18n import all_of, one_of
from splendor_pbem.refusals import Refusal
from splendor_pbem.rules import Deal
from splendor_pbem.text import limited_line, shortened, within

NAME_LIMIT = 40
GAME_NAME_LIMIT = 60
PEOPLE_LIMIT = 1000
TIMEOUT_POLICIES = ("stand-in", "forfeit")
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_SPAN = re.compile(
    r"(\d{1,9}(?:\.\d{1,9})?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?) ?"
)
DEFAULT_TURN_SECONDS = 2 * _UNITS["d"]


class Entrant(Struct, frozen=True):
    """A person with an address, a bot with a level, or neither."""

    name: str
    address: str | None = None
    bot: str | None = None
    #: The organiser typed the address, and so may be shown it.
    was_typed: bool = False


#: A seat for whoever comes by the join link.
OPEN = Entrant("")


class Setup(Struct, frozen=True):
    entrants: tuple[Entrant, ...]
    name: str = ""
    turn_seconds: int | None = DEFAULT_TURN_SECONDS
    on_timeout: str = "stand-in"
    deal: Deal | None = None
    draws_seats: bool = False
    allows_undo: bool = True
    weekends_off: bool = False
    #: For invitees who are new here, and for a name if it has none.
    language: str | None = None

    def __post_init__(self) -> None:
        if not 2 <= len(self.entrants) <= 4:
            raise Refusal("player_count", count=len(self.entrants))
        addresses = [entrant.address for entrant in self.entrants if entrant.address]
        if twice := {address for address in addresses if addresses.count(address) > 1}:
            raise Refusal("seated_twice", addresses=all_of(sorted(twice)))
        if self.deal and self.deal.players != len(self.entrants):
            raise Refusal("deal_size", deal=self.deal.players, game=len(self.entrants))
        if self.on_timeout not in TIMEOUT_POLICIES:
            raise Refusal("timeout_policy", policies=one_of(TIMEOUT_POLICIES))
        force_setattr(self, "name", limited_line(self.name, "game_name_too_long", GAME_NAME_LIMIT))


def read_entrant(typed: str) -> Entrant:
    """From 'ada@example.org', 'Ada <ada@example.org>' or 'bot:medium'."""
    kind, _, level = typed.strip().lower().partition(":")
    if kind == "bot":
        return bot_entrant(level.strip() or "medium")
    return invitee(*read_mailbox(typed))


def read_entrants(pasted: str) -> list[Entrant]:
    return [invitee(*each) for each in read_mailboxes(within(pasted.strip(), "people_too_long", PEOPLE_LIMIT))]


def other_people(own: Entrant, people: Iterable[Entrant]) -> list[Entrant]:
    """Each once, and without the organiser. Two people at one address are refused."""
    seen = {own.address: own}
    for person in people:
        earlier, address = seen.setdefault(person.address, person), person.address or ""
        is_guessed = any(each.was_typed and each.name == name_from(address) for each in (earlier, person))
        if not (is_guessed or may_be_one_person(earlier.name, person.name)):
            raise shared_address(address, earlier.name, person.name)
    return list(seen.values())[1:]


def invitee(name: str, address: str) -> Entrant:
    """A mail program fills in the name, so a long one is cut and not refused."""
    return Entrant(read_name(shortened(name, NAME_LIMIT)) or name_from(address), address, was_typed=True)


def bot_entrant(level: str) -> Entrant:
    if level not in bots.LEVELS:
        raise Refusal("no_such_bot", level=shortened(level), levels=one_of(bots.LEVELS))
    return Entrant("", bot=level)


def read_name(typed: str) -> str:
    name = limited_line(typed, "name_too_long", NAME_LIMIT)
    if "@" in name:
        raise Refusal("name_has_at_sign")
    return name


def read_turn_time(typed: str) -> int | None:
    """Seconds, from '2d', '12 hours', '1d 12h' or 'none'."""
    text = " ".join(typed.lower().split())
    if text == "none":
        return None
    seconds = sum(float(count) * _UNITS[unit[0]] for count, unit in _SPAN.findall(text))
    if _SPAN.sub("", text) or not 1 <= seconds <= 365 * _UNITS["d"]:
        raise Refusal("bad_turn_time", text=shortened(typed))
    return round(seconds)
