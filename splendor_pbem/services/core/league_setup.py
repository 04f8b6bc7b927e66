"""What an organiser decides about a league, and its limits."""

from collections import Counter
from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import force_setattr

from splendor_pbem.address_lists import read_mailboxes
from splendor_pbem.i18n import all_of, one_of
from splendor_pbem.refusals import Refusal
from splendor_pbem.services.core.setup import DEFAULT_TURN_SECONDS, TIMEOUT_POLICIES, Entrant, invitee
from splendor_pbem.store.league_models import League
from splendor_pbem.text import limited_line, within

LEAGUE_NAME_LIMIT = 50
MOST_MEMBERS, MOST_AT_ONCE = 200, 10
#: By table size. Tables of two need no search.
MOST_ROUNDS = {2: 200, 3: 30, 4: 30}
MEMBER_LIST_LIMIT = 30_000


class LeagueSetup(Struct, frozen=True):
    """It is stored, so a new field needs a default."""

    name: str
    table_size: int = 2
    #: None is the usual number for its size.
    rounds: int | None = None
    at_once: int = 1
    turn_seconds: int | None = DEFAULT_TURN_SECONDS
    on_timeout: str = "stand-in"
    allows_undo: bool = True
    weekends_off: bool = False
    #: Anyone with its link can join until it starts.
    has_link: bool = False
    season: int = 1
    #: For invitees who are new here.
    language: str | None = None

    def __post_init__(self) -> None:
        force_setattr(self, "name", limited_line(self.name, "league_name_too_long", LEAGUE_NAME_LIMIT))
        if not self.name:
            raise Refusal("league_name_missing")
        if self.table_size not in MOST_ROUNDS:
            raise Refusal("league_table_size")
        if self.rounds is not None and not 1 <= self.rounds <= MOST_ROUNDS[self.table_size]:
            raise Refusal("league_rounds", size=self.table_size, most=MOST_ROUNDS[self.table_size])
        if not 1 <= self.at_once <= MOST_AT_ONCE:
            raise Refusal("league_at_once", most=MOST_AT_ONCE)
        if self.on_timeout not in TIMEOUT_POLICIES:
            raise Refusal("timeout_policy", policies=one_of(TIMEOUT_POLICIES))

    def check_members(self, entrants: Sequence[Entrant]) -> None:
        if any(entrant.address is None for entrant in entrants):
            raise Refusal("league_no_bots")
        if twice := [address for address, count in Counter(each.address for each in entrants).items() if count > 1]:
            raise Refusal("league_listed_twice", addresses=all_of(twice[:5]))
        if len(entrants) > MOST_MEMBERS:
            raise Refusal("league_too_many", most=MOST_MEMBERS)
        if len(entrants) < self.table_size and not self.has_link:
            raise Refusal("league_too_few", least=self.table_size)


def read_members(pasted: str) -> list[Entrant]:
    """A repeated address is refused, since in a club's list it may stand for somebody who is missing."""
    text = within(pasted.strip(), "people_too_long", MEMBER_LIST_LIMIT)
    return [invitee(*each) for each in read_mailboxes(text, refuses_repeats=True)]


def setup_of(league: League) -> LeagueSetup:
    return msgspec.convert(league.setup, LeagueSetup)
