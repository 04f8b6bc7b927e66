"""The games that are meant in a reply to a mail about several, such as a digest."""

import re
from datetime import timedelta

from msgspec.structs import replace
from sqlalchemy import select

from splendor_pbem.services.core import locks, players
from splendor_pbem.services.inbound.conversation import Conversation
from splendor_pbem.store.models import Game, Seat

_ENDED_LATELY = timedelta(days=30)
_MOST_GAMES = 10


def by_game(talk: Conversation) -> list[Conversation]:
    """A line that starts with a game's name opens the part about that game.

    With no name, it is about the only game that waits for the player, or else the only one in play.
    """
    in_play = locks.seats_in_play(talk.session, talk.player.id)
    ended = select(Game).join(Seat).where(Seat.player_id == talk.player.id, Game.status == "over")
    ended = ended.where(Game.ended_at > talk.now - _ENDED_LATELY).order_by(Game.ended_at)
    waiting = [seat.game for seat in in_play if players.mover_of(seat.game) is seat.player]
    games = [*talk.session.scalars(ended), *(seat.game for seat in in_play)]
    # Of games that share a name, the last one here is meant.
    named = {game.name.lower(): game for game in games + waiting}
    names = "|".join(map(re.escape, sorted(named, key=len, reverse=True)))
    parts = re.split(rf"(?im)^[^\w\n]*({names})(?!\w)[ :\uff1a,.-]*", talk.reply.text)[1:] if names else []
    if parts:
        return [
            replace(talk.about(named.get(name.lower())), reply=replace(talk.reply, text=text), has_turn_key=False)
            for name, text in list(zip(parts[::2], parts[1::2], strict=True))[:_MOST_GAMES]
        ]
    likeliest = waiting or [seat.game for seat in in_play] or games
    if len(likeliest) != 1:
        return [talk]
    return [replace(talk.about(likeliest[0]), has_turn_key=False, is_game_guessed=len(games) > 1)]
