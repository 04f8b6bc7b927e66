"""What is remembered of an erased account: that it is erased, and which mail its address must not get."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from splendor_pbem.store.database import upsert
from splendor_pbem.store.markers import identity_hash
from splendor_pbem.store.models import Erasure, Player

#: The columns of both Player and Erasure that keep mail from an address.
RESTRICTIONS = ("refuses_invitations", "unsubscribed_at", "blocked_at")


def hash_of(address: str) -> str:
    """Not keyed with SECRET_KEY, which may change and is in no backup."""
    return identity_hash(f"erased:{address}")


def remember(session: Session, player: Player) -> None:
    restrictions = {name: getattr(player, name) for name in RESTRICTIONS}
    address_hash = hash_of(player.address) if any(restrictions.values()) else None
    put(session, {"player_id": player.id, "created_at": player.created_at, "address_hash": address_hash} | restrictions)


def put(session: Session, row: Mapping[Any, Any]) -> None:
    insert = upsert(Erasure).values(dict(row))
    session.execute(insert.on_conflict_do_update(index_elements=["player_id", "created_at"], set_=dict(row)))


def of_address(session: Session, address: str) -> list[Erasure]:
    return list(session.scalars(select(Erasure).filter_by(address_hash=hash_of(address))))


def hand_over(session: Session, player: Player) -> None:
    """The address has a row again. That takes over the restrictions, so that they can be lifted as usual."""
    for erasure in of_address(session, player.address):
        restrict(player, erasure)
        erasure.address_hash = None


def restrict(player: Player, like: object) -> None:
    """Add the restrictions of another row, and lift none."""
    for name in RESTRICTIONS:
        setattr(player, name, getattr(player, name) or getattr(like, name))
    # A confirmed row is never forgotten.
    player.is_confirmed = player.is_confirmed or player.blocked_at is not None
