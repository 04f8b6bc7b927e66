"""The game that is meant in a reply to a mail about several, such as a digest."""

import re

from msgspec.structs import replace

from splendor_pbem.services.core import players
from splendor_pbem.services.inbound.conversation import Conversation
from splendor_pbem.store.models import Seat


def with_inferred_game(talk: Conversation) -> Conversation:
    """The one whose name opens the text, or else the only one that waits for the player, or the only one of all."""
    seats = players.seats_in_play(talk.session, talk.player.id)
    names = {seat: re.match(rf"\W*{re.escape(seat.game.name)}(?!\w)[ :,.-]*", talk.reply.text, re.I) for seat in seats}
    if ends := {seat: found.end() for seat, found in names.items() if found}:
        seats = [seat for seat, end in ends.items() if end == max(ends.values())]
        talk = replace(talk, reply=replace(talk.reply, text=talk.reply.text[max(ends.values()) :]))
    likeliest = list(filter(_is_to_move, seats)) or seats
    return replace(talk.about(likeliest[0].game), is_game_inferred=True) if len(likeliest) == 1 else talk


def _is_to_move(seat: Seat) -> bool:
    return players.mover_of(seat.game) is seat.player
