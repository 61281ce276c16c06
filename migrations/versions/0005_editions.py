"""Gives the ledger editions, dates, drafts, and an index of the printed clues."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    _extend_publications()
    _extend_entries()
    _create_editions()
    _make_an_edition_of_each_book()
    op.create_table(
        "pending_entries",
        sa.Column("job_id", sa.Integer(), sa.ForeignKey("jobs.id"), primary_key=True),
        sa.Column("position", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("puzzle_id", KEY),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("label", sa.JSON(), nullable=False),
    )


def _extend_publications() -> None:
    for column in (
        sa.Column("day", KEY, nullable=False, server_default=""),
        sa.Column("draft", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("former_names", sa.Text(), nullable=False, server_default=""),
    ):
        op.add_column("publications", column)
    op.drop_index("publications_by_title", "publications")
    columns = ["title_key", "volume", "day", "draft"]
    op.create_index("publications_by_title", "publications", columns, unique=True)


def _extend_entries() -> None:
    for table in ("entries", "repeats"):
        op.add_column(table, sa.Column("date", KEY))
    op.create_index("repeats_by_puzzle", "repeats", ["puzzle_id"])
    for part in (1, 2, 3):
        op.add_column("entries", sa.Column(f"cells_{part}", KEY))
    third = "length(puzzle) / 3"
    parts = ", ".join(
        f"cells_{n + 1} = substr(substr(puzzle, 1 + {n} * ({third}), {third}), 1, 16)"
        for n in range(3)
    )
    op.execute(f"UPDATE entries SET {parts} FROM puzzles WHERE puzzles.id = entries.puzzle_id")
    for part in (1, 2, 3):
        op.create_index(f"entries_by_cells_{part}", "entries", [f"cells_{part}"])


def _create_editions() -> None:
    op.create_table(
        "editions",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("publication_id", sa.Integer(), sa.ForeignKey("publications.id"), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("title_key", KEY, nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        *(sa.Column(name, sa.Text()) for name in ("printer", "trim", "binding")),
        sa.Column("large_print", sa.Boolean(), nullable=False),
        sa.Column("isbn", sa.Text()),
        sa.Column("pages", sa.Integer()),
        sa.Column("published", sa.Boolean(), nullable=False),
        sa.Column("folder", sa.Text()),
        sa.Column("spec", sa.JSON()),
    )
    op.create_index("editions_by_publication", "editions", ["publication_id"])
    op.create_index("editions_by_title", "editions", ["title_key"])
    op.create_table(
        "edition_pages",
        sa.Column("edition_id", sa.Integer(), sa.ForeignKey("editions.id"), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("page", sa.Integer(), nullable=False),
        sa.Column("answer_page", sa.Integer(), nullable=False),
    )


def _make_an_edition_of_each_book() -> None:
    """Only its title and its pages were kept. A volume with no pages was never written."""
    op.execute(
        "INSERT INTO editions (publication_id, title, title_key, language, large_print, published) "
        "SELECT id, title, title_key, 'en', false, published FROM publications "
        "WHERE contents <> 'outside' AND NOT EXISTS "
        "(SELECT 1 FROM entries WHERE publication_id = publications.id AND page IS NULL) "
        "ORDER BY id"
    )
    op.execute(
        "INSERT INTO edition_pages (edition_id, number, page, answer_page) "
        "SELECT editions.id, number, page, answer_page FROM editions "
        "JOIN entries ON entries.publication_id = editions.publication_id"
    )
