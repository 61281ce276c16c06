"""Declares the tables. `docs/database.md` describes them, and `migrations/` creates them."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    false,
)

# The Alembic revision that these tables match.
SCHEMA = "0007"

# Keys sort in byte order on both databases, so that they page and pick alike.
Key = Text().with_variant(Text(collation="C"), "postgresql")
# Only a column declared INTEGER numbers itself in SQLite.
Serial = BigInteger().with_variant(Integer, "sqlite")

metadata = MetaData()


puzzles = Table(
    "puzzles",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("id", Key, nullable=False),
    Column("kind", Key, nullable=False),
    Column("puzzle", Text, nullable=False),
    Column("solution", Text, nullable=False),
    Column("clues", SmallInteger, nullable=False),
    Column("symmetry", Text, nullable=False),
    Column("level", Key, nullable=False),
    Column("rating", Double, nullable=False),
    Column("lower_bound", Boolean, nullable=False),
    Column("technique", Text),
    Column("techniques", Text, nullable=False),
    Column("minutes", Double, nullable=False),
    Column("rater_version", SmallInteger, nullable=False),
    Column("job_id", Integer),
    Column("source", Text),
    Column("tag", Text),
    # Only a puzzle with a layout of its own has these. The cages are JSON.
    Column("regions", Text),
    Column("cages", Text),
    Index("puzzles_by_id", "id", unique=True),
    Index("puzzles_by_level", "kind", "level", "id"),
    Index("puzzles_by_rating", "rating", "number"),
    Index("puzzles_by_minutes", "minutes", "number"),
    Index("puzzles_by_level_and_minutes", "level", "minutes", "number"),
    Index("puzzles_by_job", "job_id"),
    # These two leave out nulls. Saying so here would load the dialect of PostgreSQL at every start.
    Index("puzzles_by_source", "source"),
    Index("puzzles_by_tag", "tag"),
)

# Counting rows is slow, so triggers record each change to the stock here.
stock_changes = Table(
    "stock_changes",
    metadata,
    Column("kind", Key, nullable=False),
    Column("level", Key, nullable=False),
    Column("change", BigInteger, nullable=False),
)

# A row has one field's bits for a block of row numbers: see `bitmaps/`.
bitmaps = Table(
    "bitmaps",
    metadata,
    Column("block", BigInteger, primary_key=True, autoincrement=False),
    Column("field", Key, primary_key=True),
    Column("name", Key, primary_key=True),
    Column("bits", LargeBinary, nullable=False),
    Index("bitmaps_by_field", "field", "name", "block"),
)

# Triggers note here the spans of row numbers whose bits may be out of date.
bitmap_changes = Table(
    "bitmap_changes",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("first", BigInteger, nullable=False),
    Column("last", BigInteger, nullable=False),
    Column("only_used", Boolean, nullable=False),
)

publications = Table(
    "publications",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("title", Text, nullable=False),
    Column("title_key", Key, nullable=False),
    Column("volume", Integer, nullable=False),
    Column("contents", Text, nullable=False),
    Column("numbered", Boolean, nullable=False),
    Column("published", Boolean, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("day", Key, nullable=False, server_default=""),
    Column("draft", Boolean, nullable=False, server_default=false()),
    Column("former_names", Text, nullable=False, server_default=""),
    Index("publications_by_title", "title_key", "volume", "day", "draft", unique=True),
)

entries = Table(
    "entries",
    metadata,
    Column("puzzle_id", Key, primary_key=True),
    Column("publication_id", ForeignKey("publications.id"), nullable=False),
    Column("number", Integer, nullable=False),
    Column("page", Integer),
    Column("answer_page", Integer),
    # These are copies, so that counting the used stock needs no join.
    Column("kind", Key, nullable=False),
    Column("level", Key, nullable=False),
    Column("date", Key),
    # These are copies of three runs of cells: see `nearest.py`.
    *(Column(f"cells_{part}", Key) for part in (1, 2, 3)),
    *(Index(f"entries_by_cells_{part}", f"cells_{part}") for part in (1, 2, 3)),
    Index("entries_by_publication", "publication_id", "number", unique=True),
)

# A row is a puzzle that is shown again. It shares the numbering of its publication's entries.
repeats = Table(
    "repeats",
    metadata,
    Column("publication_id", ForeignKey("publications.id"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("puzzle_id", Key, nullable=False),
    Column("puzzle", Text, nullable=False),
    Column("solution", Text, nullable=False),
    Column("date", Key),
    Index("repeats_by_puzzle", "puzzle_id"),
)

editions = Table(
    "editions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("publication_id", ForeignKey("publications.id"), nullable=False),
    Column("title", Text, nullable=False),
    Column("title_key", Key, nullable=False),
    Column("language", Text, nullable=False),
    Column("printer", Text),
    Column("trim", Text),
    Column("binding", Text),
    Column("large_print", Boolean, nullable=False),
    Column("isbn", Text),
    Column("pages", Integer),
    Column("published", Boolean, nullable=False),
    Column("folder", Text),
    Column("spec", JSON),
    Index("editions_by_publication", "publication_id"),
    Index("editions_by_title", "title_key"),
)

edition_pages = Table(
    "edition_pages",
    metadata,
    Column("edition_id", ForeignKey("editions.id"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("page", Integer, nullable=False),
    Column("answer_page", Integer, nullable=False),
)

pending_entries = Table(
    "pending_entries",
    metadata,
    Column("job_id", ForeignKey("jobs.id"), primary_key=True),
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    Column("puzzle_id", Key),
    Column("origin", Text, nullable=False),
    Column("label", JSON, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("action", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("on_workers", Boolean, nullable=False),
    Column("engine_version", SmallInteger, nullable=False),
    Column("settings", JSON, nullable=False),
    Column("checkpoint", JSON, nullable=False),
    Column("batch_count", Integer, nullable=False),
    Column("done", BigInteger, nullable=False),
    Column("total", BigInteger),
    Column("seconds", Double, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("touched_at", Double, nullable=False),
    Column("error", Text),
    Column("owner", Text),
    Column("parent_id", Integer),
    Column("supervised", Boolean, nullable=False, server_default=false()),
    Index("jobs_by_state", "state"),
    Index("jobs_by_parent", "parent_id"),
)

quotas = Table(
    "quotas",
    metadata,
    Column("job_id", ForeignKey("jobs.id"), primary_key=True),
    Column("level", Text, primary_key=True),
    Column("wanted", BigInteger, nullable=False),
    Column("planned", BigInteger, nullable=False),
    Column("stored", BigInteger, nullable=False),
    Column("tried", BigInteger, nullable=False),
    Column("tried_in_vain", BigInteger, nullable=False),
    Column("gave_up", Boolean, nullable=False),
)

batches = Table(
    "batches",
    metadata,
    Column("job_id", ForeignKey("jobs.id"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("stage", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("ticket", Integer, nullable=False),
    Column("attempts", SmallInteger, nullable=False),
    Column("lease_until", Double, nullable=False),
    Column("error", Text),
    Column("notes", JSON, nullable=False),
    Column("payload", LargeBinary, nullable=False),
)

workers = Table(
    "workers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("queues", Text, nullable=False),
    Column("slots", Integer, nullable=False),
    Column("engine_version", SmallInteger, nullable=False),
    Column("seen_at", Double, nullable=False),
)
