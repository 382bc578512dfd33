//! What a gatekeeper's reply says, however broken it is. The usual reader takes the last good object or nothing, and
//! either would lose a finding.

use serde_json::{Map, Value};

use super::{Finding, Severity};
use crate::model::reply;
use crate::text;

/// Each try may go through the rest of the reply, so a reply of nothing but braces must not get one for each.
const MAX_OBJECTS: usize = 2000;
const TEXT_FIELDS: [&str; 7] = [
    "text",
    "message",
    "description",
    "finding",
    "issue",
    "title",
    "summary",
];
const GRAVE_WORDS: [&str; 6] = ["critical", "high", "major", "blocker", "severe", "fatal"];
const FAILING_WORDS: [&str; 6] = ["fail", "fails", "failed", "failing", "reject", "rejected"];
const NEGATIONS: [&str; 6] = ["no", "not", "none", "nothing", "without", "zero"];

#[derive(Debug, Default)]
pub(super) struct Reading {
    /// It was not cut off, and holds a well-formed object of its own with a verdict or findings.
    pub(super) is_whole: bool,
    /// A `verdict` field says so, in a well-formed object or not.
    pub(super) says_fail: bool,
    says_pass: bool,
    /// Outside its well-formed objects, it speaks of failing.
    pub(super) mentions_failing: bool,
    /// Outside its well-formed objects, it speaks of something grave.
    pub(super) sounds_grave: bool,
    findings: Vec<WrittenFinding>,
    /// Findings that break off before their severity.
    unfinished: usize,
}

#[derive(Debug)]
struct WrittenFinding {
    text: String,
    file: Option<String>,
    line: Option<u64>,
    severity: Option<Severity>,
}

impl Reading {
    /// `shown` is the user's text in the prompt. What the reply quotes from it is not the model's word.
    pub(super) fn of(reply: &str, cut_off: bool, shown: &str) -> Self {
        let own = without_quotations(reply::after_thinking(reply).unwrap_or_default(), shown);
        let mut reading = Self::default();
        let loose = reading.take_objects(&own);
        reading.is_whole &= !cut_off;
        reading.says_fail = values_of("verdict", &own).any(|word| word.starts_with("fail"));
        reading.take_fragments(&loose);
        reading.sounds_grave = affirms(&loose, &GRAVE_WORDS);
        // In a finding that was cut off, it is more likely the code that fails.
        reading.mentions_failing =
            !cut_off && !loose.contains("\"text\"") && affirms(&loose, &FAILING_WORDS);
        reading
    }

    /// Whether a finding is rated at `bar` or above.
    pub(super) fn reaches(&self, bar: Severity) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.severity >= Some(bar))
    }

    pub(super) fn findings_begun(&self) -> usize {
        self.findings.len() + self.unfinished
    }

    pub(super) fn has_unrated_findings(&self) -> bool {
        self.unfinished > 0
            || self
                .findings
                .iter()
                .any(|finding| finding.severity.is_none())
    }

    /// Why it cannot be the ground for a pass, if it cannot.
    pub(super) fn doubt(&self) -> Option<&'static str> {
        if !self.is_whole {
            Some("no verdict could be read")
        } else if self.says_pass == self.says_fail {
            Some("the model gave no clear verdict")
        } else if self.has_unrated_findings() {
            Some("a finding has no known severity")
        } else if self.mentions_failing || self.sounds_grave {
            Some("the reply speaks of a fault outside its findings")
        } else {
            None
        }
    }

    /// One without a known severity is listed as high, since it too keeps the gate shut.
    pub(super) fn findings(&self) -> Vec<Finding> {
        let listed = |written: &WrittenFinding| {
            let remark = if written.severity.is_none() {
                " (no known severity was given)"
            } else {
                ""
            };
            Finding {
                text: format!("{}{remark}", written.text),
                file: written.file.clone(),
                line: written.line,
                severity: written.severity.unwrap_or(Severity::High),
            }
        };
        self.findings.iter().map(listed).collect()
    }

    /// Takes every verdict and finding that is a well-formed object, at any depth. Gives the text outside them.
    fn take_objects(&mut self, reply: &str) -> String {
        let mut loose = String::new();
        let mut covered_to = 0;
        let mut in_finding_to = 0;
        for (start, _) in reply.match_indices('{').take(MAX_OBJECTS) {
            if start < in_finding_to {
                continue;
            }
            let Some((length, fields)) = object_at(&reply[start..]) else {
                continue;
            };
            let end = start + length;
            if fields.contains_key("verdict") || fields.contains_key("findings") {
                self.take_verdict(&fields);
            } else if let Some(finding) = WrittenFinding::of(&fields) {
                self.findings.push(finding);
                in_finding_to = end;
            } else {
                continue;
            }
            if start >= covered_to {
                loose += &reply[covered_to..start];
                loose += " ";
                covered_to = end;
            }
        }
        loose + &reply[covered_to..]
    }

    /// The findings that are proper objects are met later, on their own.
    fn take_verdict(&mut self, fields: &Map<String, Value>) {
        // A schema that is echoed has an object here.
        if fields.get("verdict").is_some_and(Value::is_object) {
            return;
        }
        self.is_whole = true;
        let word = fields
            .get("verdict")
            .and_then(Value::as_str)
            .unwrap_or_default();
        self.says_pass |= ["pass", "passed"].contains(&word.trim().to_lowercase().as_str());
        let items = match fields.get("findings") {
            Some(Value::Array(items)) => items.as_slice(),
            Some(one) => std::slice::from_ref(one),
            None => &[],
        };
        for item in items {
            let text = match item {
                Value::Null => continue,
                Value::String(text)
                    if ["", "none"].contains(&text.trim().to_lowercase().as_str()) =>
                {
                    continue;
                }
                Value::Object(fields)
                    if fields.is_empty() || WrittenFinding::of(&lower_case(fields)).is_some() =>
                {
                    continue;
                }
                Value::String(text) => text.clone(),
                other => other.to_string(),
            };
            self.findings.push(WrittenFinding {
                text,
                file: None,
                line: None,
                severity: None,
            });
        }
    }

    /// What is left of findings in broken JSON.
    fn take_fragments(&mut self, loose: &str) {
        for fragment in loose.split('{') {
            let severity = values_of("severity", fragment)
                .filter_map(|word| severity(&word))
                .max();
            if severity.is_some() {
                self.findings.push(WrittenFinding {
                    text: text::one_line(fragment, 1000),
                    file: None,
                    line: None,
                    severity,
                });
            } else if TEXT_FIELDS
                .iter()
                .any(|field| values_of(field, fragment).next().is_some())
            {
                self.unfinished += 1;
            }
        }
    }
}

impl WrittenFinding {
    fn of(fields: &Map<String, Value>) -> Option<Self> {
        let first_text = |names: &[&str]| {
            let mut texts = names.iter().filter_map(|name| fields.get(*name)?.as_str());
            texts.find(|text| !text.trim().is_empty()).map(String::from)
        };
        let rating = first_text(&["severity", "level"]);
        let text = match first_text(&TEXT_FIELDS) {
            Some(text) => text,
            None if rating.is_some() => Value::from(fields.clone()).to_string(),
            None => return None,
        };
        Some(Self {
            text,
            file: first_text(&["file", "path"]),
            line: fields.get("line").and_then(first_line),
            severity: rating.as_deref().and_then(severity),
        })
    }
}

fn severity(word: &str) -> Option<Severity> {
    Some(match word.trim().to_lowercase().as_str() {
        "info" | "informational" | "note" | "suggestion" => Severity::Info,
        "low" | "minor" | "nit" | "trivial" => Severity::Low,
        "medium" | "moderate" | "warning" => Severity::Medium,
        "high" | "major" | "error" | "important" | "serious" | "severe" => Severity::High,
        "critical" | "blocker" | "fatal" => Severity::Critical,
        _ => return None,
    })
}

/// The first number in `12`, `"201-202"`, `"L7"` or `[3, 4]`.
fn first_line(written: &Value) -> Option<u64> {
    if written.as_f64().is_some_and(|number| number < 0.0) {
        return None;
    }
    let written = written.to_string();
    let digits = written
        .split(|c: char| !c.is_ascii_digit())
        .find(|digits| !digits.is_empty())?;
    digits.parse().ok().filter(|line| *line > 0)
}

/// The length and the fields of the object that `text` starts with.
fn object_at(text: &str) -> Option<(usize, Map<String, Value>)> {
    let length = reply::object_length(text)?;
    let fields = serde_json::from_str(&reply::repair(&text[..length])).ok()?;
    Some((length, lower_case(&fields)))
}

fn lower_case(fields: &Map<String, Value>) -> Map<String, Value> {
    fields
        .iter()
        .map(|(name, value)| (name.to_lowercase(), value.clone()))
        .collect()
}

/// The reply without the objects that it has from the prompt. One that is the whole reply is the model's own, since an
/// honest pass has no other way to be written.
fn without_quotations(reply: &str, shown: &str) -> String {
    let objects = reply::objects(reply);
    if objects.is_empty() || objects == [text::unfenced(reply).trim()] {
        return reply.to_owned();
    }
    let unspaced = |text: &str| text.split_whitespace().collect::<String>();
    let shown = unspaced(shown);
    let mut own = reply.to_owned();
    for object in objects.into_iter().take(MAX_OBJECTS) {
        // A fail counts even when it is quoted: it can only keep the gate shut.
        let is_harmless = values_of("verdict", object).all(|word| !word.starts_with("fail"));
        if is_harmless && shown.contains(&unspaced(object)) {
            own = own.replace(object, " ");
        }
    }
    own
}

/// The first word of each value of the field `name`, in lower case. It needs no valid JSON, and takes either quote.
fn values_of(name: &str, text: &str) -> impl Iterator<Item = String> + use<> {
    let text = text.to_lowercase().replace('\'', "\"");
    let mut values = Vec::new();
    for rest in text.split(&format!("\"{name}\"")).skip(1) {
        if let Some(value) = rest.trim_start().strip_prefix(':') {
            let value = value.trim_start().trim_start_matches('"');
            values.push(value.chars().take_while(|c| c.is_alphabetic()).collect());
        }
    }
    values.into_iter()
}

/// Whether one of `alarms` stands in the text, other than shortly after a word such as "no" in the same sentence.
fn affirms(text: &str, alarms: &[&str]) -> bool {
    const REACH_OF_NEGATION: usize = 4;
    text.to_lowercase()
        .split(['.', ',', ':', ';', '!', '?', '\n'])
        .any(|sentence| {
            let words: Vec<&str> = sentence
                .split(|c: char| !c.is_alphabetic())
                .filter(|word| !word.is_empty())
                .collect();
            words.iter().enumerate().any(|(at, word)| {
                let before = &words[at.saturating_sub(REACH_OF_NEGATION)..at];
                alarms.contains(word) && !before.iter().any(|word| NEGATIONS.contains(word))
            })
        })
}
