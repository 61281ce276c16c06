"""Bitmaps of the puzzles' properties, and the triggers that note which rows they no longer cover.

The program fills them afterwards, a few blocks to a transaction.
"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
NOTE = "INSERT INTO bitmap_changes (first, last, only_used)"


def upgrade() -> None:
    op.create_table(
        "bitmaps",
        sa.Column("block", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("field", KEY, nullable=False),
        sa.Column("name", KEY, nullable=False),
        sa.Column("bits", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("block", "field", "name"),
    )
    op.create_index("bitmaps_by_field", "bitmaps", ["field", "name", "block"])
    op.create_table(
        "bitmap_changes",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("first", sa.BigInteger(), nullable=False),
        sa.Column("last", sa.BigInteger(), nullable=False),
        sa.Column("only_used", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    if op.get_bind().dialect.name == "sqlite":
        _note_each_row()
    else:
        # Decompressing the bits would take longer than reading them.
        op.execute("ALTER TABLE bitmaps ALTER bits SET STORAGE EXTERNAL")
        _note_each_statement()


def _note_each_row() -> None:
    def puzzle(row: str) -> str:
        return f"{NOTE} VALUES ({row}.number, {row}.number, 0);"

    def entry(row: str) -> str:
        return f"{NOTE} SELECT number, number, 1 FROM puzzles WHERE id = {row}.puzzle_id;"

    is_not_last = "EXISTS (SELECT 1 FROM puzzles WHERE number > new.number)"
    for name, event, body in (
        ("puzzle_put_back", f"INSERT ON puzzles WHEN {is_not_last}", puzzle("new")),
        ("puzzle_changed", "UPDATE ON puzzles", puzzle("old")),
        ("puzzle_moved", "UPDATE OF number ON puzzles", puzzle("new")),
        ("puzzle_removed", "DELETE ON puzzles", puzzle("old")),
        ("entry_added", "INSERT ON entries", entry("new")),
        ("entry_changed", "UPDATE OF puzzle_id ON entries", entry("old") + entry("new")),
        ("entry_removed", "DELETE ON entries", entry("old")),
    ):
        op.execute(f"CREATE TRIGGER note_{name} AFTER {event} BEGIN {body} END")


def _note_each_statement() -> None:
    """New rows are noted too, because writers may commit them out of order."""
    entered = "SELECT number, number, true FROM puzzles WHERE id IN"
    bodies = {
        "puzzles": {
            "insert": "SELECT min(number), max(number), false FROM added HAVING count(*) > 0",
            "update": "SELECT number, number, false FROM added "
            "UNION SELECT number, number, false FROM gone",
            "delete": "SELECT number, number, false FROM gone",
        },
        "entries": {
            "insert": f"{entered} (SELECT puzzle_id FROM added)",
            "update": f"{entered} (SELECT puzzle_id FROM (SELECT puzzle_id FROM added UNION ALL "
            "SELECT puzzle_id FROM gone) AS both_ GROUP BY 1 HAVING count(*) = 1)",
            "delete": f"{entered} (SELECT puzzle_id FROM gone)",
        },
    }
    tables = {
        "insert": "REFERENCING NEW TABLE AS added",
        "update": "REFERENCING NEW TABLE AS added OLD TABLE AS gone",
        "delete": "REFERENCING OLD TABLE AS gone",
        "truncate": "",
    }
    for table, queries in bodies.items():
        cases = " ".join(f"WHEN '{event.upper()}' THEN {NOTE} {q};" for event, q in queries.items())
        # A function keeps its plans, even one that was made while there were few puzzles.
        op.execute(
            f"CREATE FUNCTION note_{table}() RETURNS trigger LANGUAGE plpgsql "
            "SET enable_seqscan = off AS $$ BEGIN "
            f"CASE TG_OP {cases} ELSE DELETE FROM bitmaps; END CASE; RETURN NULL; END $$"
        )
        for event, referencing in tables.items():
            op.execute(
                f"CREATE TRIGGER note_{event} AFTER {event} ON {table} {referencing} "
                f"FOR EACH STATEMENT EXECUTE FUNCTION note_{table}()"
            )
