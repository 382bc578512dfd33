//! Whether the strategies beat one plain call, on a real model. It takes hours on a CPU, so each outcome is kept, and a
//! run that was broken off goes on. It executes the model's code, unconfined.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::support::Home;
use crate::{heading, json_lines, needs};

/// No prompt was tuned on these rows.
const GSM8K_ROWS: Range<usize> = 140..170;
const HUMANEVAL_ROWS: Range<usize> = 70..100;
const CHECK: [&str; 4] = ["--check", "python3 check.py", "--check-timeout", "10s"];
/// A server decodes several replies together in little more than the time of one.
const TASKS_AT_ONCE_ON_A_SERVER: usize = 12;
/// Ample for these tasks. Without it, a small model that goes round in circles fills its whole context.
const REPLY_TOKENS: u32 = 512;
const Z: f64 = 1.96;

#[derive(Deserialize)]
struct WordProblem {
    question: String,
    answer: String,
}

#[derive(Deserialize)]
struct Exercise {
    prompt: String,
    entry_point: String,
    test: String,
}

pub(crate) struct Trials {
    /// None for the embedded model.
    url: Option<String>,
    model: String,
    kept_in: PathBuf,
}

/// An outcome, and whether its answer is right.
type Graded = (Value, bool);

#[derive(Clone, Default)]
pub(crate) struct Tally {
    right: usize,
    tasks: usize,
    calls: u64,
    tokens: u64,
}

pub(crate) fn gsm8k() {
    let Some((trials, problems)) = Trials::with_tasks::<WordProblem>("gsm8k.jsonl") else {
        return;
    };
    let arms = [&["ask"][..], &["auto"], &["vote", "--max-samples", "5"]];
    let tallies = trials.tally(GSM8K_ROWS, &arms, |home, row, arm| {
        let WordProblem { question, answer } = &problems[row];
        let outcome = trials.outcome(home, &format!("gsm8k-{row}"), arm, question);
        let given = outcome["final_answer"].as_str().and_then(final_number);
        (outcome, given == final_number(answer))
    });
    print_table("GSM8K", &arms, &tallies);
}

/// It owes nothing to rtk's own grading: the number in the last box, or else the last number.
fn final_number(text: &str) -> Option<f64> {
    let boxed = text
        .rsplit_once("\\boxed{")
        .and_then(|(_, rest)| rest.split('}').next());
    let digits = boxed.unwrap_or(text).replace(',', "");
    let mut words = digits
        .split(|c: char| !c.is_ascii_digit() && c != '.' && c != '-')
        .rev();
    words.find_map(|word| word.trim_end_matches('.').parse().ok())
}

pub(crate) fn humaneval() {
    let Some((trials, exercises)) = Trials::with_tasks::<Exercise>("humaneval.jsonl") else {
        return;
    };
    // The check gives `ask` no second try: it only picks the code out of the reply and grades it.
    let checked = |arguments: &[&'static str]| [arguments, &CHECK].concat();
    let arms = [
        &checked(&["ask"])[..],
        &["auto"],
        &checked(&["reflexion", "--max-attempts", "3", "--no-memory"]),
        &checked(&["vote", "--max-samples", "3", "--batch-size", "1"]),
    ];
    let tallies = trials.tally(HUMANEVAL_ROWS, &arms, |home, row, arm| {
        let exercise = &exercises[row];
        home.write("work/check.py", exercise.check());
        let outcome = trials.outcome(home, &format!("humaneval-{row}"), arm, &exercise.prompt);
        home.write(
            "work/answer.py",
            outcome["final_answer"].as_str().unwrap_or_default(),
        );
        let graded = home.shell("timeout 10 python3 check.py < answer.py");
        (outcome, graded.stdout.ends_with("passed\n"))
    });
    print_table("HumanEval", &arms, &tallies);
}

impl Exercise {
    /// As in the data set's own harness, the answer follows the prompt, and so has its imports and helpers. It cannot
    /// pass by ending the program.
    fn check(&self) -> String {
        let Self {
            prompt,
            entry_point,
            test,
        } = self;
        let prompt = Value::from(prompt.as_str());
        format!(
            r#"import sys
try:
    exec({prompt} + '\n' + sys.stdin.read())
except SystemExit:
    sys.exit('The answer ended the program before the tests could run.')
{test}
check({entry_point})
print('passed')
"#
        )
    }
}

impl Trials {
    /// With the rows of `file`.
    pub(crate) fn with_tasks<T: DeserializeOwned>(file: &str) -> Option<(Self, Vec<T>)> {
        let folder = needs("TASKS_DIR", &format!("a folder with {file}"))?;
        Some((Self::from_environment()?, json_lines(&folder, file)))
    }

    fn from_environment() -> Option<Self> {
        let url = std::env::var("QUALITY_URL").ok();
        let model = needs(
            "QUALITY_MODEL",
            "`default`, a GGUF file's full path, or a model that QUALITY_URL serves",
        )?;
        let kept_in = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join("quality")
            .join(model.replace(['/', '\\', ':'], "-"));
        std::fs::create_dir_all(&kept_in).unwrap();
        println!("To start afresh, delete {}.\n", kept_in.display());
        Some(Self {
            url,
            model,
            kept_in,
        })
    }

    /// Puts each row to each arm, and gives a tally for each arm.
    pub(crate) fn tally(
        &self,
        rows: Range<usize>,
        arms: &[&[&str]],
        attempt: impl Fn(&Home, usize, &[&str]) -> Graded + Sync,
    ) -> Vec<Tally> {
        let tallies = Mutex::new(vec![Tally::default(); arms.len()]);
        self.for_each(rows, |home, row| {
            for (index, arm) in arms.iter().enumerate() {
                let (outcome, is_right) = attempt(home, row, arm);
                tallies.lock().unwrap()[index].add(&outcome, is_right);
            }
        });
        tallies.into_inner().unwrap()
    }

    /// Side by side, each in a home of its own.
    pub(crate) fn for_each(&self, rows: Range<usize>, work: impl Fn(&Home, usize) + Sync) {
        let rows = Mutex::new(rows);
        let next_row = || rows.lock().unwrap().next();
        std::thread::scope(|scope| {
            for _ in 0..self.tasks_at_once() {
                scope.spawn(|| {
                    while let Some(row) = next_row() {
                        work(&self.home(), row);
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

    fn home(&self) -> Home {
        let home = match self.model.as_str() {
            "default" => Home::with_hub().config(""),
            model => Home::new()
                .env("LLM_MODEL", model)
                .config(&format!("rate_limiting.max_tokens_cap = {REPLY_TOKENS}")),
        };
        let home = home.env("LLM_MAX_CONCURRENT", "1");
        match &self.url {
            // On a CPU, a request may wait long for the others' prompts to be read.
            Some(url) => home.env("LLM_BASE_URL", url).env("OPENAI_TIMEOUT", "1h"),
            None => home
                .env("LLM_PROVIDER", "local")
                .env("RAYON_NUM_THREADS", "1"),
        }
    }

    /// Keeps the home's store too, so that a review which was broken off reuses the replies that it has got.
    pub(crate) fn keep_store(&self, home: &Home, task: &str) {
        let folder = self.kept_in.join(task).display().to_string();
        let script = format!(
            "mkdir -p '{folder}' && cp ../state/* '{folder}' && rm -r ../state && ln -s '{folder}' ../state"
        );
        home.shell(&script).exits(0);
    }

    pub(crate) fn outcome(&self, home: &Home, task: &str, arm: &[&str], problem: &str) -> Value {
        let path = self.kept_in.join(format!("{task}-{}.json", arm[0]));
        if let Ok(kept) = std::fs::read(&path) {
            return serde_json::from_slice(&kept).unwrap();
        }
        let outcome = home.run(&[arm, &[problem, "--json"]].concat()).json();
        assert!(
            outcome["error"].is_null() || outcome["stop_reason"] == "no_usable_reply",
            "{outcome}"
        );
        let whole = home.json(&["runs", "show", "--prompts"]);
        std::fs::write(path, whole.to_string()).unwrap();
        whole
    }
}

impl Tally {
    fn add(&mut self, outcome: &Value, is_right: bool) {
        let used = |field: &str| outcome["usage"][field].as_u64().unwrap();
        self.right += usize::from(is_right);
        self.tasks += 1;
        self.calls += used("calls");
        self.tokens += used("prompt_tokens") + used("completion_tokens");
    }

    /// Wilson's, at 95%, in percent.
    fn interval(&self) -> [f64; 2] {
        let tasks = self.tasks as f64;
        let share = self.right as f64 / tasks;
        let spread = Z * (share * (1.0 - share) / tasks + Z * Z / (4.0 * tasks * tasks)).sqrt();
        [-spread, spread]
            .map(|by| 100.0 * (share + Z * Z / (2.0 * tasks) + by) / (1.0 + Z * Z / tasks))
    }
}

/// The first arm is the baseline.
pub(crate) fn print_table(name: &str, arms: &[&[&str]], tallies: &[Tally]) {
    heading(&[
        name,
        "Right",
        "95% interval",
        "Calls",
        "Tokens",
        "Times `ask`'s",
    ]);
    for (arm, tally) in arms.iter().zip(tallies) {
        let Tally {
            right,
            tasks,
            calls,
            tokens,
        } = tally;
        let [low, high] = tally.interval();
        let ratio = *tokens as f64 / tallies[0].tokens as f64;
        println!(
            "| `{}` | {right} of {tasks} | {low:.0}% to {high:.0}% | {calls} | {tokens} | {ratio:.1} |",
            arm.join(" ")
        );
    }
}
