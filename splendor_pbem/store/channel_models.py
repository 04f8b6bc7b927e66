"""The tables of personal tokens, and of notices on other channels."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from splendor_pbem.store.models import Base, Player, new_secret

# A stale button or a late report names a row by its id, so none may be used twice.
_NEW_IDS = ({"sqlite_autoincrement": True},)


class ApiToken(Base):
    __tablename__ = "api_tokens"
    __table_args__ = _NEW_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"), index=True)
    name: Mapped[str]
    #: The token itself is not kept.
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime]
    #: To within a day.
    used_at: Mapped[datetime | None]


class Channel(Base):
    """A chat or a webhook: a player's own, or one that they have added for a table or a league."""

    __tablename__ = "channels"
    __table_args__ = _NEW_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"), index=True)
    #: "player:ID", "game:ID" or "league:ID".
    scope: Mapped[str] = mapped_column(index=True)
    #: It holds the service's password, so it is never shown again.
    url: Mapped[str]
    #: Signs a webhook's posts.
    secret: Mapped[str] = mapped_column(default=new_secret)
    posts_moves: Mapped[bool]
    #: How the latest try went: "sent", or why not.
    last_outcome: Mapped[str | None]
    failing_since: Mapped[datetime | None]
    #: In a row.
    failures: Mapped[int] = mapped_column(default=0)
    is_off: Mapped[bool] = mapped_column(default=False)

    player: Mapped[Player] = relationship()


class ChannelNotice(Base):
    """The channels' outbox. A row commits with its event, holds facts and no text, and is deleted once it is done."""

    __tablename__ = "channel_notices"
    __table_args__ = _NEW_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    channel_id: Mapped[int] = mapped_column(ForeignKey("channels.id", ondelete="CASCADE"), index=True)
    #: "your-turn", "last-call", "result", "move", "round" or "test".
    event: Mapped[str]
    #: The public id of its game or league, and its turn or round.
    about: Mapped[str]
    number: Mapped[int]
    #: The same in every try.
    token: Mapped[str] = mapped_column(default=new_secret)
    #: A sender's lease pushes this ahead.
    due_at: Mapped[datetime] = mapped_column(index=True)
    attempts: Mapped[int] = mapped_column(default=0)

    channel: Mapped[Channel] = relationship(lazy="joined", innerjoin=True)
