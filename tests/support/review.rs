//! A reviewer that finds what it is told to, in whatever lines it is shown.

use serde_json::{Value, json};

use super::{Act, Endpoint, Home, Seen};

/// An added line, as a reviewer is shown it.
pub struct Shown {
    pub file: String,
    pub line: u64,
    pub text: String,
}

impl Seen {
    pub fn added_lines(&self) -> Vec<Shown> {
        let mut file = String::new();
        let mut added = Vec::new();
        for line in self.question().lines() {
            if let Some(title) = line.strip_prefix("File ") {
                file = title.split(" (").next().unwrap().into();
            } else if let Some((number, text)) = line.split_once(" +")
                && let Ok(line) = number.parse()
            {
                added.push(Shown {
                    file: file.clone(),
                    line,
                    text: text.into(),
                });
            }
        }
        added
    }

    pub fn is_refutation(&self) -> bool {
        self.asks_for("ruling")
    }
}

impl Shown {
    /// As a model would give it: with a prefix, and with the line miscounted.
    pub fn finding(&self, severity: &str, text: &str) -> Value {
        json!({"file": format!("b/{}", self.file), "line": self.line + 700, "quote": self.text, "text": text, "severity": severity})
    }
}

impl Act {
    pub fn findings(findings: impl IntoIterator<Item = Value>) -> Self {
        Self::Say(json!({"findings": Vec::from_iter(findings)}).to_string())
    }

    pub fn ruling(ruling: &str) -> Self {
        Self::Say(json!({"reason": "the line above guards it", "ruling": ruling}).to_string())
    }

    /// A high finding at each added line with `BUG`, and no refutation.
    pub fn review(seen: &Seen) -> Self {
        if seen.is_refutation() {
            return Self::ruling("holds");
        }
        let bugs = seen
            .added_lines()
            .into_iter()
            .filter(|shown| shown.text.contains("BUG"));
        Self::findings(bugs.map(|shown| shown.finding("high", "this is wrong")))
    }

    /// The refusal of a server that counts three bytes to a token, if it has one.
    pub fn beyond_window(seen: &Seen, window: u64) -> Option<Self> {
        let message = format!("This model's maximum context length is {window} tokens.");
        let is_too_long = seen.prompt().len() as u64 / 3 + seen.max_tokens() > window;
        is_too_long.then(|| {
            Self::status(
                400,
                json!({"error": {"code": "context_length_exceeded", "message": message}}),
            )
        })
    }
}

impl Endpoint {
    pub fn reviewing() -> Self {
        Self::new(Act::review)
    }

    /// Of the calls after the first `skipped`.
    pub fn characters_sent(&self, skipped: usize) -> usize {
        self.calls()
            .iter()
            .skip(skipped)
            .map(|call| call.prompt().len())
            .sum()
    }
}

impl Home {
    /// Commits all that is in `work` to `main`, and goes to a new branch.
    pub fn branch_off(&self) -> &Self {
        self.shell("git init -q -b main; git config user.name test; git config user.email test@example.com; git add -A; git commit -qm start --allow-empty; git switch -qc change").exits(0);
        self
    }
}

/// A diff that adds a file with these lines.
pub fn new_file(path: &str, lines: &[impl AsRef<str>]) -> String {
    let body: String = lines
        .iter()
        .map(|line| format!("+{}\n", line.as_ref()))
        .collect();
    format!(
        "diff --git a/{path} b/{path}\nnew file mode 100644\n--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{} @@\n{body}",
        lines.len()
    )
}

/// 130 files of 100 lines, each with its own text. The file `edited` has a few more, one of them with a bug.
pub fn large_diff(edited: usize) -> String {
    let file = |index: usize| {
        let mut lines: Vec<String> = (0..100)
            .map(|line| format!("    total += weigh(item_{index}_{line}, scale)"))
            .collect();
        if index == edited {
            lines.extend(["    if total < 0:", "        return BUG"].map(String::from));
        }
        new_file(
            &format!("src/area_{}/module_{index}.py", index / 10),
            &lines,
        )
    };
    (0..130).map(file).collect()
}
