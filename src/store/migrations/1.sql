-- Strategy runs and forge sessions. `spec` and `outcome` are JSON, and come last because they are large.
CREATE TABLE runs (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    title TEXT NOT NULL,
    created TEXT NOT NULL,
    updated TEXT NOT NULL,
    spec TEXT NOT NULL,
    outcome TEXT
) STRICT;
CREATE INDEX runs_by_kind ON runs (kind, seq);

-- What a run has written down: journal entries, preambles, events and forge steps, in order of arrival.
CREATE TABLE items (
    seq INTEGER PRIMARY KEY,
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    shelf TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (run, shelf, key)
) STRICT;

CREATE TABLE thoughts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    topic TEXT,
    thought TEXT NOT NULL
) STRICT;

CREATE TABLE episodes (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    time TEXT NOT NULL,
    successful INTEGER NOT NULL,
    proven INTEGER NOT NULL,
    lesson TEXT,
    provider TEXT NOT NULL,
    problem TEXT NOT NULL,
    answer TEXT NOT NULL,
    evaluation TEXT NOT NULL
) STRICT;
CREATE INDEX episodes_by_time ON episodes (time);
CREATE INDEX episodes_with_lessons ON episodes (seq) WHERE lesson IS NOT NULL;

CREATE VIRTUAL TABLE episode_terms USING fts5 (terms, content = '', contentless_delete = 1, tokenize = 'porter');
CREATE TRIGGER episodes_forgotten AFTER DELETE ON episodes BEGIN
    DELETE FROM episode_terms WHERE rowid = old.seq;
END;

CREATE TABLE embeddings (
    episode INTEGER PRIMARY KEY REFERENCES episodes (seq) ON DELETE CASCADE,
    model TEXT NOT NULL,
    vector BLOB NOT NULL
) STRICT;

-- Small facts as JSON: a provider's record, what a server refused, what was imported.
CREATE TABLE notes (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;
