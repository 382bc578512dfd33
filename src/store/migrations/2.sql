-- Where a lesson may be recalled. NULL sets no bound.
-- `project` is the folder of the project whose files the run saw; it is empty where that folder is not known.
ALTER TABLE episodes ADD COLUMN project TEXT;
-- `private_to` names the user's own model that it was learned on.
ALTER TABLE episodes ADD COLUMN private_to TEXT;

-- An episode's id starts with its run's. Format 1 knew a run's folder only through its check.
UPDATE episodes SET project = (
    SELECT coalesce(spec ->> '$.check.folder', '') FROM runs
    WHERE runs.id = substr(episodes.id, 1, 12) AND json_array_length(spec, '$.context') > 0
);
UPDATE episodes SET private_to = provider WHERE provider NOT IN (
    '', 'zai', 'groq', 'deepseek', 'openrouter', 'together', 'anthropic', 'openai', 'gemini', 'host'
);
-- `openai` was also the name of a server in OPENAI_BASE_URL. Its calls had no price.
UPDATE episodes SET private_to = provider WHERE provider = 'openai' AND EXISTS (
    SELECT 1 FROM runs WHERE runs.id = substr(episodes.id, 1, 12) AND outcome ->> '$.usage.cost_usd' IS NULL
);

CREATE INDEX episodes_by_project ON episodes (project) WHERE project IS NOT NULL;

-- Results that a later run may take are found by their key alone.
CREATE INDEX reusable_items ON items (key) WHERE shelf = 'reusable';

CREATE INDEX waiting_runs ON runs (seq) WHERE status = 'waiting';

-- A numbered thought's place in its chain, as JSON.
ALTER TABLE thoughts ADD COLUMN place TEXT;
