-- Version 2. Any change here needs a new version in database.py, and a step in migration.py.

-- A document is a distinct title and text. Near copies share a story, the first one's number.
CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    key BLOB UNIQUE,
    story INTEGER,
    language TEXT,
    date TEXT,  -- the earliest that a source gives, as precise as it gives it
    arrived TEXT NOT NULL
);
CREATE INDEX documents_by_arrival ON documents (arrived);
CREATE TABLE texts (document INTEGER PRIMARY KEY, text TEXT NOT NULL);

-- Each place that a document came from, with the id and the metadata that it had there.
CREATE TABLE sources (
    document INTEGER NOT NULL,
    key BLOB NOT NULL,
    url TEXT,
    arrived TEXT NOT NULL,
    record TEXT NOT NULL,
    UNIQUE (document, key)
);
CREATE INDEX sources_by_url ON sources (url) WHERE url IS NOT NULL;

-- One project's findings and decisions. Version 1 had no projects: its rows have an empty one,
-- and serve every project that has no row of its own.
CREATE TABLE analyses (
    document INTEGER NOT NULL,
    project TEXT NOT NULL,
    fold INTEGER NOT NULL,  -- the collapse key; facets.py describes this and the next three
    flags INTEGER NOT NULL,
    confidence REAL,
    entries BLOB NOT NULL,
    verdicts INTEGER,  -- a hash of the decisions on subjects, if there are any
    decisions TEXT,
    findings TEXT NOT NULL,
    UNIQUE (document, project)
);
CREATE INDEX analysis_facets ON analyses (document, project, fold, flags, confidence, entries);
CREATE INDEX decided_analyses ON analyses (project, document, verdicts) WHERE decisions IS NOT NULL;

-- JSON values: a project's own, such as its watch list, and under an empty project the file's.
CREATE TABLE state (project TEXT, name TEXT, value TEXT, PRIMARY KEY (project, name));

-- The rest is derived from the above.
CREATE TABLE sketches (hash INTEGER, story INTEGER, PRIMARY KEY (hash, story)) WITHOUT ROWID;
CREATE VIRTUAL TABLE terms USING fts5 (title, text, loose, tokenize = "ascii tokenchars '.,_=~+^'");
CREATE TABLE languages (code TEXT PRIMARY KEY);

-- Each label that a facet's value has had. A facet has the number of its first label.
CREATE TABLE labels (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    facet INTEGER,  -- null in the first
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    label TEXT NOT NULL,
    key TEXT NOT NULL,
    UNIQUE (kind, value, label)
);
CREATE INDEX labels_by_key ON labels (kind, key);

-- A changed or deleted document gets a new revision, so that a reader need fetch only later ones.
CREATE TABLE changes (revision INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER UNIQUE);
-- Revisions start from the clock, so that a reader can tell a file that was made anew.
INSERT INTO sqlite_sequence VALUES ('changes', CAST((julianday() - 2460000) * 864e8 AS INTEGER));
INSERT INTO state VALUES ('', 'id', json_quote(hex(randomblob(8))));
