//! Running rtk on a real model. That takes hours on a CPU, so each reply is kept in a pool, and none is drawn twice.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde_json::Value;

use crate::needs;
use crate::support::Home;

/// A server decodes several replies together in little more than the time of one.
const TASKS_AT_ONCE_ON_A_SERVER: usize = 12;
/// The embedded model does too, within one process.
const ROWS_AT_ONCE: &str = "24";

pub(crate) struct Trials {
    /// None for the embedded model.
    url: Option<String>,
    model: String,
    pool: PathBuf,
    /// The folder of task files.
    pub(crate) tasks: String,
}

impl Trials {
    pub(crate) fn from_environment() -> Option<Self> {
        let tasks = needs("TASKS_DIR", "the folder of task files")?;
        let model = needs(
            "QUALITY_MODEL",
            "`default`, a GGUF file's full path, or a model that QUALITY_URL serves",
        )?;
        let usual = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pool");
        let pool = std::env::var_os("LLM_POOL").map_or(usual, PathBuf::from);
        println!("To start afresh, delete {}.\n", pool.display());
        Some(Self {
            url: std::env::var("QUALITY_URL").ok(),
            model,
            pool,
            tasks,
        })
    }

    /// The results of `rtk batch` with these arguments, in the order of `rows`, each of which has a `problem`.
    pub(crate) fn batch(&self, home: &Home, rows: &[Value], arguments: &[&str]) -> Vec<Value> {
        home.write("work/rows.jsonl", itertools::join(rows, "\n"));
        let batch = [
            "batch",
            "rows.jsonl",
            "--template",
            "{{problem}}",
            "--json",
            "--jobs",
            ROWS_AT_ONCE,
        ];
        let printed = home.run(&[&batch, arguments].concat()).stdout;
        let results = Vec::from_iter(
            printed
                .lines()
                .map(|line| serde_json::from_str(line).unwrap()),
        );
        assert_eq!(results.len(), rows.len());
        results
    }

    /// Side by side, each in a home of its own.
    pub(crate) fn for_each(&self, rows: Range<usize>, work: impl Fn(&Home, usize) + Sync) {
        let rows = Mutex::new(rows);
        let next_row = || rows.lock().unwrap().next();
        std::thread::scope(|scope| {
            for _ in 0..self.tasks_at_once() {
                scope.spawn(|| {
                    while let Some(row) = next_row() {
                        let home = self.home().env("RAYON_NUM_THREADS", "1");
                        work(&home, row);
                    }
                });
            }
        });
    }

    /// The embedded model gets more done as one process to each core than as one on all of them.
    fn tasks_at_once(&self) -> usize {
        match self.url {
            Some(_) => TASKS_AT_ONCE_ON_A_SERVER,
            None => std::thread::available_parallelism().map_or(1, usize::from),
        }
    }

    pub(crate) fn home(&self) -> Home {
        let home = match self.model.as_str() {
            "default" => Home::with_hub().config(""),
            model => Home::new().env("LLM_MODEL", model),
        };
        let home = (home.env("LLM_POOL", &self.pool.display().to_string()))
            .env("LLM_MAX_CONCURRENT", "16");
        match &self.url {
            // On a CPU, a request may wait long for the others' prompts to be read.
            Some(url) => home.env("LLM_BASE_URL", url).env("OPENAI_TIMEOUT", "1h"),
            None => home.env("LLM_PROVIDER", "local"),
        }
    }
}

/// Of one run.
pub(crate) fn outcome(home: &Home, arguments: &[&str]) -> Value {
    let outcome = home.run(&[arguments, &["--json"]].concat()).json();
    assert!(
        outcome["error"].is_null() || outcome["stop_reason"] == "no_usable_reply",
        "{outcome}"
    );
    outcome
}
