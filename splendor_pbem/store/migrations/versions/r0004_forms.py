"""Forms that act once, signing out one browser for good, and seats that were taken by a shared link."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "form_posts",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("answer", sa.JSON(none_as_null=True), nullable=True),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_form_posts")),
    )
    op.create_index(op.f("ix_form_posts_at"), "form_posts", ["at"])
    op.add_column("players", sa.Column("ended_sign_ins", sa.Text(), nullable=False, server_default=""))
    op.add_column("seats", sa.Column("came_by_link", sa.Boolean(), nullable=False, server_default=sa.false()))
