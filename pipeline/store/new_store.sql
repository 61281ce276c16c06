-- `python -m pipeline.store.new_store` writes this file from the migrations.
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);

CREATE TABLE jobs (
	id INTEGER NOT NULL,
	action TEXT NOT NULL,
	state TEXT NOT NULL,
	on_workers BOOLEAN NOT NULL,
	engine_version SMALLINT NOT NULL,
	settings JSON NOT NULL,
	checkpoint JSON NOT NULL,
	batch_count INTEGER NOT NULL,
	done BIGINT NOT NULL,
	total BIGINT,
	seconds DOUBLE NOT NULL,
	created_at DOUBLE NOT NULL,
	touched_at DOUBLE NOT NULL, error TEXT, owner TEXT, parent_id INTEGER, supervised BOOLEAN DEFAULT 0 NOT NULL,
	PRIMARY KEY (id)
);

CREATE INDEX jobs_by_state ON jobs (state);

CREATE TABLE publications (
	id INTEGER NOT NULL,
	title TEXT NOT NULL,
	title_key TEXT NOT NULL,
	volume INTEGER NOT NULL,
	contents TEXT NOT NULL,
	numbered BOOLEAN NOT NULL,
	published BOOLEAN NOT NULL,
	created_at DOUBLE NOT NULL, day TEXT DEFAULT '' NOT NULL, draft BOOLEAN DEFAULT 0 NOT NULL, former_names TEXT DEFAULT '' NOT NULL,
	PRIMARY KEY (id)
);

CREATE TABLE puzzles (
	number INTEGER NOT NULL,
	id TEXT NOT NULL,
	kind TEXT NOT NULL,
	puzzle TEXT NOT NULL,
	solution TEXT NOT NULL,
	clues SMALLINT NOT NULL,
	symmetry TEXT NOT NULL,
	level TEXT NOT NULL,
	rating DOUBLE NOT NULL,
	lower_bound BOOLEAN NOT NULL,
	technique TEXT,
	techniques TEXT NOT NULL,
	minutes DOUBLE NOT NULL,
	rater_version SMALLINT NOT NULL,
	job_id INTEGER,
	source TEXT,
	tag TEXT, regions TEXT, cages TEXT,
	PRIMARY KEY (number)
);

CREATE UNIQUE INDEX puzzles_by_id ON puzzles (id);

CREATE INDEX puzzles_by_level ON puzzles (kind, level, id);

CREATE INDEX puzzles_by_minutes ON puzzles (minutes, number);

CREATE INDEX puzzles_by_rating ON puzzles (rating, number);

CREATE TABLE stock_changes (
	kind TEXT NOT NULL,
	level TEXT NOT NULL,
	change BIGINT NOT NULL
);

CREATE TABLE workers (
	name TEXT NOT NULL,
	queues TEXT NOT NULL,
	slots INTEGER NOT NULL,
	engine_version SMALLINT NOT NULL,
	seen_at DOUBLE NOT NULL,
	PRIMARY KEY (name)
);

CREATE TABLE batches (
	job_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	stage TEXT NOT NULL,
	state TEXT NOT NULL,
	ticket INTEGER NOT NULL,
	attempts SMALLINT NOT NULL,
	lease_until DOUBLE NOT NULL,
	error TEXT,
	notes JSON NOT NULL,
	payload BLOB NOT NULL,
	PRIMARY KEY (job_id, number),
	FOREIGN KEY(job_id) REFERENCES jobs (id)
);

CREATE TABLE entries (
	puzzle_id TEXT NOT NULL,
	publication_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	page INTEGER,
	answer_page INTEGER,
	kind TEXT NOT NULL,
	level TEXT NOT NULL, date TEXT, cells_1 TEXT, cells_2 TEXT, cells_3 TEXT,
	PRIMARY KEY (puzzle_id),
	FOREIGN KEY(publication_id) REFERENCES publications (id)
);

CREATE UNIQUE INDEX entries_by_publication ON entries (publication_id, number);

CREATE TABLE quotas (
	job_id INTEGER NOT NULL,
	level TEXT NOT NULL,
	wanted BIGINT NOT NULL,
	planned BIGINT NOT NULL,
	stored BIGINT NOT NULL,
	tried BIGINT NOT NULL,
	tried_in_vain BIGINT NOT NULL,
	gave_up BOOLEAN NOT NULL,
	PRIMARY KEY (job_id, level),
	FOREIGN KEY(job_id) REFERENCES jobs (id)
);

CREATE TABLE repeats (
	publication_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	puzzle_id TEXT NOT NULL,
	puzzle TEXT NOT NULL,
	solution TEXT NOT NULL, date TEXT,
	PRIMARY KEY (publication_id, number),
	FOREIGN KEY(publication_id) REFERENCES publications (id)
);

CREATE INDEX puzzles_by_level_and_minutes ON puzzles (level, minutes, number);

CREATE INDEX puzzles_by_job ON puzzles (job_id);

CREATE INDEX puzzles_by_source ON puzzles (source) WHERE source IS NOT NULL;

CREATE INDEX puzzles_by_tag ON puzzles (tag) WHERE tag IS NOT NULL;

CREATE TRIGGER puzzles_first_added BEFORE INSERT ON puzzles WHEN NOT EXISTS (SELECT 1 FROM stock_changes WHERE kind = new.kind AND level = new.level) BEGIN INSERT INTO stock_changes VALUES (new.kind, new.level, 0); END;

CREATE TRIGGER puzzles_first_changed BEFORE UPDATE OF kind, level ON puzzles WHEN NOT EXISTS (SELECT 1 FROM stock_changes WHERE kind = new.kind AND level = new.level) BEGIN INSERT INTO stock_changes VALUES (new.kind, new.level, 0); END;

CREATE TRIGGER puzzles_added AFTER INSERT ON puzzles BEGIN UPDATE stock_changes SET change = change + 1 WHERE kind = new.kind AND level = new.level; END;

CREATE TRIGGER puzzles_removed AFTER DELETE ON puzzles BEGIN UPDATE stock_changes SET change = change - 1 WHERE kind = old.kind AND level = old.level; END;

CREATE TRIGGER puzzles_changed AFTER UPDATE OF kind, level ON puzzles BEGIN UPDATE stock_changes SET change = change - 1 WHERE kind = old.kind AND level = old.level;UPDATE stock_changes SET change = change + 1 WHERE kind = new.kind AND level = new.level; END;

CREATE INDEX jobs_by_parent ON jobs (parent_id);

CREATE UNIQUE INDEX publications_by_title ON publications (title_key, volume, day, draft);

CREATE INDEX repeats_by_puzzle ON repeats (puzzle_id);

CREATE INDEX entries_by_cells_1 ON entries (cells_1);

CREATE INDEX entries_by_cells_2 ON entries (cells_2);

CREATE INDEX entries_by_cells_3 ON entries (cells_3);

CREATE TABLE editions (
	id INTEGER NOT NULL,
	publication_id INTEGER NOT NULL,
	title TEXT NOT NULL,
	title_key TEXT NOT NULL,
	language TEXT NOT NULL,
	printer TEXT,
	trim TEXT,
	binding TEXT,
	large_print BOOLEAN NOT NULL,
	isbn TEXT,
	pages INTEGER,
	published BOOLEAN NOT NULL,
	folder TEXT,
	spec JSON,
	PRIMARY KEY (id),
	FOREIGN KEY(publication_id) REFERENCES publications (id)
);

CREATE INDEX editions_by_publication ON editions (publication_id);

CREATE INDEX editions_by_title ON editions (title_key);

CREATE TABLE edition_pages (
	edition_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	page INTEGER NOT NULL,
	answer_page INTEGER NOT NULL,
	PRIMARY KEY (edition_id, number),
	FOREIGN KEY(edition_id) REFERENCES editions (id)
);

CREATE TABLE pending_entries (
	job_id INTEGER NOT NULL,
	position BIGINT NOT NULL,
	puzzle_id TEXT,
	origin TEXT NOT NULL,
	label JSON NOT NULL,
	PRIMARY KEY (job_id, position),
	FOREIGN KEY(job_id) REFERENCES jobs (id)
);

CREATE TABLE bitmaps (
	block BIGINT NOT NULL,
	field TEXT NOT NULL,
	name TEXT NOT NULL,
	bits BLOB NOT NULL,
	PRIMARY KEY (block, field, name)
);

CREATE INDEX bitmaps_by_field ON bitmaps (field, name, block);

CREATE TABLE bitmap_changes (
	id INTEGER NOT NULL,
	first BIGINT NOT NULL,
	last BIGINT NOT NULL,
	only_used BOOLEAN NOT NULL,
	PRIMARY KEY (id)
);

CREATE TRIGGER note_puzzle_put_back AFTER INSERT ON puzzles WHEN EXISTS (SELECT 1 FROM puzzles WHERE number > new.number) BEGIN INSERT INTO bitmap_changes (first, last, only_used) VALUES (new.number, new.number, 0); END;

CREATE TRIGGER note_puzzle_changed AFTER UPDATE ON puzzles BEGIN INSERT INTO bitmap_changes (first, last, only_used) VALUES (old.number, old.number, 0); END;

CREATE TRIGGER note_puzzle_moved AFTER UPDATE OF number ON puzzles BEGIN INSERT INTO bitmap_changes (first, last, only_used) VALUES (new.number, new.number, 0); END;

CREATE TRIGGER note_puzzle_removed AFTER DELETE ON puzzles BEGIN INSERT INTO bitmap_changes (first, last, only_used) VALUES (old.number, old.number, 0); END;

CREATE TRIGGER note_entry_added AFTER INSERT ON entries BEGIN INSERT INTO bitmap_changes (first, last, only_used) SELECT number, number, 1 FROM puzzles WHERE id = new.puzzle_id; END;

CREATE TRIGGER note_entry_changed AFTER UPDATE OF puzzle_id ON entries BEGIN INSERT INTO bitmap_changes (first, last, only_used) SELECT number, number, 1 FROM puzzles WHERE id = old.puzzle_id;INSERT INTO bitmap_changes (first, last, only_used) SELECT number, number, 1 FROM puzzles WHERE id = new.puzzle_id; END;

CREATE TRIGGER note_entry_removed AFTER DELETE ON entries BEGIN INSERT INTO bitmap_changes (first, last, only_used) SELECT number, number, 1 FROM puzzles WHERE id = old.puzzle_id; END;

INSERT INTO alembic_version VALUES ('0007')
