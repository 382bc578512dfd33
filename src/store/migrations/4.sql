-- What models were asked, by the local day. It is kept apart from the runs, since a deleted run has been paid for too.
CREATE TABLE spending (
    day TEXT NOT NULL,
    command TEXT NOT NULL,
    model TEXT NOT NULL,
    calls INTEGER NOT NULL,
    prompt_tokens INTEGER NOT NULL,
    completion_tokens INTEGER NOT NULL,
    cost_usd REAL NOT NULL,
    -- The requests that `cost_usd` leaves out, since their price is not known.
    unpriced INTEGER NOT NULL,
    PRIMARY KEY (day, command, model)
) STRICT, WITHOUT ROWID;

-- Older runs count on the day on which they began. A long superseded entry lies in pieces.
WITH cells AS (
    SELECT run, iif(shelf = 'superseded', value -> '$.entry', value) AS cell FROM items
    WHERE shelf IN ('journal', 'superseded') AND json_valid(value)
), entries AS (
    SELECT run, iif(json_type(cell) = 'array', (
        SELECT group_concat(CAST(pieces.json AS TEXT), '' ORDER BY part.key)
        FROM json_each(cell) AS part JOIN pieces ON pieces.id = part.value
    ), cell) AS entry FROM cells
), replies AS (
    SELECT run, entry ->> '$.provider' AS provider, entry ->> '$.model' AS name, entry ->> '$.cost_usd' AS cost,
        entry ->> '$.tokens.prompt' AS prompt, entry ->> '$.tokens.completion' AS completion
    FROM entries WHERE entry ->> '$.kind' = 'reply'
)
INSERT INTO spending
SELECT coalesce(date(created, 'localtime'), ''), kind, rtrim(provider || ':' || coalesce(name, ''), ':'), count(*),
    CAST(total(prompt) AS INTEGER), CAST(total(completion) AS INTEGER), total(cost), count(*) - count(cost)
FROM replies JOIN runs ON runs.id = run WHERE provider NOT IN ('', 'host') GROUP BY 1, 2, 3;
