-- Version 1. Any change here needs a new version in database.py, and a migration.

-- A story is the first text that came, with the latest findings in it and people's decisions apart.
CREATE TABLE stories (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    arrived TEXT NOT NULL,
    decisions TEXT,
    record TEXT NOT NULL
);
CREATE INDEX stories_by_arrival ON stories (arrived);
CREATE INDEX decided_stories ON stories (number) WHERE decisions IS NOT NULL;

-- Each document that told a story. Its text is kept here only if it differs from the story's.
CREATE TABLE sources (
    identity BLOB NOT NULL UNIQUE,
    story INTEGER NOT NULL,
    arrived TEXT NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX sources_by_story ON sources (story);

-- The rest is derived from the above. A story is filed under hashes of its wording and its URLs.
CREATE TABLE sketches (
    hash INTEGER NOT NULL,
    story INTEGER NOT NULL,
    PRIMARY KEY (hash, story)
) WITHOUT ROWID;

CREATE VIRTUAL TABLE terms USING fts5 (
    running, loose, tokenize = "ascii tokenchars '.,_'", columnsize = 0
);

CREATE TABLE facets (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    label TEXT NOT NULL,
    key TEXT NOT NULL,
    UNIQUE (kind, value)
);
CREATE INDEX facets_by_key ON facets (kind, key);

-- A changed story gets a new revision, so that a reader need fetch only the later ones.
CREATE TABLE cards (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    story INTEGER NOT NULL UNIQUE,
    moment INTEGER,  -- in seconds; null for a deleted story
    entries BLOB NOT NULL
);
-- Revisions start from the clock, so that a reader can tell a file that was made anew.
INSERT INTO sqlite_sequence VALUES ('cards', CAST((julianday() - 2460000) * 864e8 AS INTEGER));
