"""The games that a player has uploaded as records."""

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from splendor_pbem.store.models import Game, StoredEvent, StoredReview


def uploaded_by(session: Session, player_id: int) -> list[Game]:
    query = select(Game).filter_by(organiser_id=player_id, is_imported=True).order_by(Game.id.desc())
    return list(session.scalars(query))


def discard_upload(session: Session, imported: Game) -> None:
    for model in (StoredEvent, StoredReview):
        session.execute(delete(model).filter_by(game_id=imported.id))
    session.execute(update(Game).filter_by(parent_id=imported.public_id).values(parent_id=None))
    session.delete(imported)
