"""Each player's language."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("players", sa.Column("language", sa.Text()))
    # They have been written to in English, whatever default the host sets from now on.
    op.execute("UPDATE players SET language = 'en'")
