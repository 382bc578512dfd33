//! An evaluation as a table, a JUnit file or a page.

use std::fmt::Write;

use super::{Arm, Evaluation, Grade, Trial};
use crate::report::html::{self, escaped};
use crate::report::story::Story;
use crate::{report, text};

pub(crate) const HEADINGS: [&str; 10] = [
    "STRATEGY",
    "ACCURACY (95%)",
    "VS DIRECT (95%)",
    "WRONG",
    "FAILED",
    "CALLS",
    "TOKENS",
    "COST",
    "TIME",
    "MODEL",
];

impl Arm {
    pub(crate) fn cells(&self) -> [String; 10] {
        let accuracy = self
            .accuracy
            .zip(self.interval)
            .map(|(share, [low, high])| {
                format!(
                    "{:.0}% ({:.0} to {:.0})",
                    share * 100.0,
                    low * 100.0,
                    high * 100.0
                )
            });
        let difference = self.difference_from_direct.zip(self.difference_interval);
        let difference = difference.map(|(by, [low, high])| {
            format!(
                "{:+.0} ({:+.0} to {:+.0})",
                by * 100.0,
                low * 100.0,
                high * 100.0
            )
        });
        [
            self.strategy.into(),
            accuracy.unwrap_or("-".into()),
            difference.unwrap_or("-".into()),
            self.wrong.to_string(),
            self.provider_failures.to_string(),
            self.usage.calls.to_string(),
            self.usage.tokens().to_string(),
            self.usage
                .cost_usd
                .map_or("-".into(), |cost| report::dollars(Some(cost))),
            report::seconds(self.elapsed_ms),
            self.model.clone(),
        ]
    }

    fn name(&self) -> String {
        format!("{} on {}", self.strategy, self.model)
    }
}

impl Trial {
    fn name(&self) -> String {
        format!(
            "row {}{}: {}",
            self.row,
            if self.repeat > 1 {
                format!(", repeat {}", self.repeat)
            } else {
                String::new()
            },
            text::one_line(&self.problem, 100)
        )
    }

    fn fault(&self) -> String {
        match (&self.outcome.error, &self.answer, &self.expected) {
            (Some(error), ..) => error.message.clone(),
            (_, None, _) => "no answer".into(),
            (_, Some(answer), Some(expected)) => {
                format!(
                    "expected {}, got {}",
                    text::one_line(expected, 300),
                    text::one_line(answer, 300)
                )
            }
            (_, Some(answer), None) => format!("the check refused {}", text::one_line(answer, 300)),
        }
    }
}

pub(crate) fn junit(evaluation: &Evaluation) -> String {
    // XML has no way to write these two.
    let attribute = |text: &str| escaped(&text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"));
    let mut out =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"rtk eval\">\n".to_owned();
    for arm in &evaluation.arms {
        let (name, tests, time) = (
            attribute(&arm.name()),
            arm.trials.len(),
            arm.elapsed_ms as f64 / 1000.0,
        );
        let _ = writeln!(
            out,
            r#"  <testsuite name="{name}" tests="{tests}" failures="{}" errors="{}" time="{time}">"#,
            arm.wrong, arm.provider_failures
        );
        for trial in &arm.trials {
            let body = match trial.grade {
                Grade::Correct => String::new(),
                Grade::Wrong => format!(r#"<failure message="{}"/>"#, attribute(&trial.fault())),
                Grade::ProviderFailure => {
                    format!(r#"<error message="{}"/>"#, attribute(&trial.fault()))
                }
            };
            let time = trial.outcome.elapsed_ms as f64 / 1000.0;
            let _ = writeln!(
                out,
                r#"    <testcase classname="{name}" name="{}" time="{time}">{body}</testcase>"#,
                attribute(&trial.name())
            );
        }
        out += "  </testsuite>\n";
    }
    out + "</testsuites>\n"
}

pub(crate) fn page(evaluation: &Evaluation, title: &str) -> String {
    let row = |tag: &str, cells: &[String]| {
        format!(
            "<tr>{}</tr>",
            cells
                .iter()
                .map(|cell| format!("<{tag}>{}</{tag}>", escaped(cell)))
                .collect::<String>()
        )
    };
    let rows: String = evaluation
        .arms
        .iter()
        .map(|arm| row("td", &arm.cells()))
        .collect();
    let mut out = format!(
        r#"<small>rtk eval · {}</small><h1>{}</h1><div class="card scroll"><table>{}{rows}</table></div><h2>Accuracy against cost</h2><div class="card scroll">{}</div>"#,
        text::counted(evaluation.tasks, "task"),
        escaped(title),
        row("th", &HEADINGS.map(str::to_lowercase)),
        chart(evaluation),
    );
    for arm in &evaluation.arms {
        let _ = write!(out, "<h2>{}</h2>", escaped(&arm.name()));
        for trial in &arm.trials {
            let (mark, fault) = match trial.grade {
                Grade::Correct => (r#"style="--hue:130">right"#, String::new()),
                Grade::Wrong => (r#"style="--hue:0">wrong"#, trial.fault()),
                Grade::ProviderFailure => (">failed", trial.fault()),
            };
            let account = html::account(&Story::of_outcome(&trial.outcome));
            let _ = writeln!(
                out,
                r#"<details><summary><span class="badge" {mark}</span> {} <small>{}</small></summary>{account}</details>"#,
                escaped(&trial.name()),
                escaped(&fault)
            );
        }
    }
    html::page(title, &out)
}

/// Cost is in dollars when every arm has a price, and otherwise in tokens.
fn chart(evaluation: &Evaluation) -> String {
    let in_dollars = evaluation
        .arms
        .iter()
        .all(|arm| arm.usage.cost_usd.is_some_and(|cost| cost > 0.0));
    let cost = |arm: &Arm| {
        arm.usage
            .cost_usd
            .filter(|_| in_dollars)
            .unwrap_or(arm.usage.tokens() as f64)
            / arm.trials.len().max(1) as f64
    };
    let most = evaluation
        .arms
        .iter()
        .map(cost)
        .fold(f64::MIN_POSITIVE, f64::max);
    let (x, y) = (
        |cost: f64| 60.0 + cost / most * 740.0,
        |share: f64| 270.0 - share * 250.0,
    );
    let mut out = String::new();
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let tick = if in_dollars {
            format!("${:.5}", most * share)
        } else {
            format!("{:.0}", most * share)
        };
        let _ = write!(
            out,
            r#"<line x1="50" x2="1000" y1="{0}" y2="{0}"/><text x="8" y="{0}" dy="4">{1}%</text>"#,
            y(share),
            share * 100.0
        );
        let _ = write!(
            out,
            r#"<text x="{}" y="292" text-anchor="middle">{tick}</text>"#,
            x(most * share)
        );
    }
    let has_one_model = evaluation
        .arms
        .windows(2)
        .all(|pair| pair[0].model == pair[1].model);
    for arm in &evaluation.arms {
        if let Some((share, [low, high])) = arm.accuracy.zip(arm.interval) {
            let (at, label) = (
                x(cost(arm)),
                escaped(&if has_one_model {
                    arm.strategy.into()
                } else {
                    arm.name()
                }),
            );
            let _ = write!(
                out,
                r#"<line class="range" x1="{at}" x2="{at}" y1="{}" y2="{}"/>"#,
                y(low),
                y(high)
            );
            let _ = write!(
                out,
                r#"<circle cx="{at}" cy="{0}" r="5"/><text x="{at}" y="{0}" dx="9" dy="-6">{label}</text>"#,
                y(share)
            );
        }
    }
    let unit = if in_dollars { "dollars" } else { "tokens" };
    format!(
        r#"<svg class="chart" role="img" width="1010" height="316">{out}<text x="430" y="312" text-anchor="middle">{unit} for one task</text></svg>"#
    )
}
