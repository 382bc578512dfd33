-- The run or session whose text a run took over.
CREATE TABLE follow_ups (
    run TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    follows TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX follow_ups_by_earlier_run ON follow_ups (follows);
-- An older follow-up is known by the exchange that it holds. A session's answer is not in its row.
WITH exchanges AS MATERIALIZED (
    SELECT seq, id, kind, coalesce(spec ->> '$.problem', spec ->> '$.task') AS problem,
        outcome ->> '$.final_answer' AS answer FROM runs WHERE json_valid(spec) AND json_valid(coalesce(outcome, 0))
), links AS (
    SELECT id, coalesce(spec ->> '$.method.procedure.session', (
        SELECT id FROM exchanges WHERE exchanges.seq < runs.seq AND problem = spec ->> '$.earlier[#-1].problem'
            AND (exchanges.kind = 'forge' OR answer = spec ->> '$.earlier[#-1].answer') ORDER BY seq DESC
    )) AS follows FROM runs
    WHERE json_valid(spec) AND coalesce(spec ->> '$.earlier[0]', spec ->> '$.method.procedure.session') IS NOT NULL
)
INSERT INTO follow_ups SELECT id, follows FROM links WHERE follows IS NOT NULL;
