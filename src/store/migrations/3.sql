-- The long fields of a spec, an outcome or an item, in pieces that are stored once however many runs have them.
CREATE TABLE pieces (
    id INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    json BLOB NOT NULL
) STRICT;

CREATE TABLE pieces_of_runs (
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    piece INTEGER NOT NULL,
    PRIMARY KEY (run, piece)
) STRICT, WITHOUT ROWID;
CREATE INDEX runs_by_piece ON pieces_of_runs (piece);

-- A piece goes with the last run that has it.
CREATE TRIGGER pieces_released AFTER DELETE ON pieces_of_runs
WHEN NOT EXISTS (SELECT 1 FROM pieces_of_runs WHERE piece = old.piece) BEGIN
    DELETE FROM pieces WHERE id = old.piece;
END;
