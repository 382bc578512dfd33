//! What a gatekeeper's reply says, however broken it is. The usual reader takes the last good object or nothing, and
//! either would lose a finding.

use serde_json::{Map, Value};

use super::{Finding, Grounds, Severity};
use crate::agent::{Fault, Received};
use crate::model::repair::repair;
use crate::model::reply;
use crate::run::Unused;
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

#[derive(Debug, Default)]
pub(crate) struct Reading {
    /// It was not cut off, and is nothing but a well-formed object that has a verdict or findings.
    pub(super) is_whole: bool,
    /// A `verdict` field says so, in a well-formed object or not.
    pub(super) says_fail: bool,
    says_pass: bool,
    /// Its `findings` are a list, or one finding.
    has_list: bool,
    /// It has words outside its verdict and its findings. What they mean is never guessed.
    has_prose: bool,
    findings: Vec<WrittenFinding>,
    /// The start of each finding that breaks off before its severity.
    unfinished: Vec<String>,
}

#[derive(Debug, Default)]
struct WrittenFinding {
    text: String,
    file: Option<String>,
    line: Option<u64>,
    quote: Option<String>,
    severity: Option<Severity>,
}

impl Reading {
    /// `shown` is the user's text in the prompt.
    pub(crate) fn of(reply: &str, cut_off: bool, shown: &str) -> Self {
        let after_thinking = reply::after_thinking(reply, shown);
        let own = text::unfenced(after_thinking.as_deref().unwrap_or(reply).trim()).to_owned();
        let mut reading = Self::default();
        let loose = reading.take_objects(&own);
        reading.says_fail = values_of("verdict", &own).any(|word| word.starts_with("fail"));
        reading.take_fragments(&loose);
        reading.has_prose |= has_words(if reading.is_whole {
            &loose
        } else {
            before_broken_verdict(&loose)
        });
        reading.is_whole &= !cut_off && after_thinking.is_ok() && !reading.has_prose;
        reading
    }

    /// Words that the model was asked about are settled by what it then said.
    pub(crate) fn of_unused(reply: &Unused, shown: &str) -> Self {
        let mut reading = Self::of(&reply.text, true, shown);
        reading.has_prose &= !reply.was_answered;
        reading
    }

    /// For a reply that could not be used: whether it may have named a fault that is not among the `listed` ones. That
    /// does not matter once one reaches `bar`.
    pub(crate) fn may_say_more_than(&self, listed: &[Finding], bar: Severity) -> bool {
        let is_listed =
            |start: &String| listed.iter().any(|finding| finding.text.starts_with(start));
        let is_explained =
            self.reaches(bar) || listed.iter().any(|finding| finding.severity >= bar);
        !is_explained && (self.has_prose || self.says_fail || !self.unrated_starts().all(is_listed))
    }

    /// Whether it can be taken for all that a reviewer has found.
    pub(crate) fn is_whole_list(&self) -> bool {
        let is_explained = !self.says_fail || self.reaches(Severity::High);
        self.is_whole && self.has_list && !self.has_unrated_findings() && is_explained
    }

    /// Why it cannot be used, in words for its author.
    pub(crate) fn fault(&self, received: &Received<'_>) -> Fault {
        match received.json::<Value>() {
            _ if self.has_prose && !received.cut_off => {
                "it has words besides the JSON that was asked for; list any fault \
                that they name as a finding, and if you could not do the review, say so again"
                    .into()
            }
            Err(fault) => fault,
            Ok(_) => {
                "it is not one whole JSON object that lists every fault, with its severity".into()
            }
        }
    }

    /// How each finding without a known severity begins.
    fn unrated_starts(&self) -> impl Iterator<Item = &String> {
        let unrated = self
            .findings
            .iter()
            .filter(|finding| finding.severity.is_none());
        unrated.map(|finding| &finding.text).chain(&self.unfinished)
    }

    /// Whether a finding is rated at `bar` or above.
    pub(super) fn reaches(&self, bar: Severity) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.severity >= Some(bar))
    }

    pub(super) fn findings_begun(&self) -> usize {
        self.findings.len() + self.unfinished.len()
    }

    fn has_unrated_findings(&self) -> bool {
        self.unrated_starts().next().is_some()
    }

    /// Why it cannot be the ground for a pass, if it cannot.
    pub(super) fn doubt(&self) -> Option<&'static str> {
        if !self.is_whole {
            Some("no verdict could be read")
        } else if self.says_pass == self.says_fail {
            Some("the model gave no clear verdict")
        } else if self.has_unrated_findings() {
            Some("a finding has no known severity")
        } else {
            None
        }
    }

    pub(crate) fn findings(&self) -> Vec<Finding> {
        self.findings.iter().map(WrittenFinding::listed).collect()
    }

    pub(crate) fn rated_findings(&self) -> Vec<Finding> {
        let all = self.findings.iter();
        let rated = all.filter(|finding| finding.severity.is_some());
        rated.map(WrittenFinding::listed).collect()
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
            // A finding may have a `verdict` of its own, and a verdict may have a `severity`.
            let is_verdict = start >= covered_to
                && (fields.contains_key("verdict") || fields.contains_key("findings"));
            let finding = WrittenFinding::of(&fields)
                .filter(|finding| !is_verdict || finding.severity.is_some());
            if is_verdict {
                self.take_verdict(&fields);
            } else if finding.is_some() {
                in_finding_to = end;
            } else {
                continue;
            }
            self.findings.extend(finding);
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
        for (name, value) in fields {
            let is_asked_for = ["verdict", "findings", "severity"].contains(&name.as_str());
            self.has_prose |= !is_asked_for && holds_words(value);
        }
        let word = fields
            .get("verdict")
            .and_then(Value::as_str)
            .unwrap_or_default();
        self.says_pass |= ["pass", "passed"].contains(&word.trim().to_lowercase().as_str());
        let findings = fields.get("findings");
        self.has_list |= matches!(findings, Some(Value::Array(_) | Value::Object(_)));
        let items = match findings {
            Some(Value::Array(items)) => items.as_slice(),
            Some(one) => std::slice::from_ref(one),
            None => &[],
        };
        for item in items {
            let text = item.as_str().map_or(item.to_string(), String::from);
            let is_loose_finding = match item {
                Value::Null => false,
                Value::Object(fields) => {
                    !fields.is_empty() && WrittenFinding::of(&lower_case(fields)).is_none()
                }
                _ => !["", "none"].contains(&text.trim().to_lowercase().as_str()),
            };
            if is_loose_finding {
                self.findings.push(WrittenFinding {
                    text,
                    ..WrittenFinding::default()
                });
            }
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
                    severity,
                    ..WrittenFinding::default()
                });
            } else if let Some(start) = TEXT_FIELDS
                .iter()
                .find_map(|field| text_of(field, fragment))
            {
                self.unfinished.push(start.to_owned());
            }
        }
    }
}

impl WrittenFinding {
    /// One without a known severity is listed as high, since it too keeps the gate shut.
    fn listed(&self) -> Finding {
        let remark = self
            .severity
            .map_or(" (no known severity was given)", |_| "");
        Finding {
            text: format!("{}{remark}", self.text),
            file: self.file.clone(),
            line: self.line,
            quote: self.quote.clone(),
            severity: self.severity.unwrap_or(Severity::High),
            grounds: Grounds::default(),
        }
    }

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
            quote: first_text(&["quote", "code", "snippet"]),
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
    let fields = serde_json::from_str(&repair(&text[..length])).ok()?;
    Some((length, lower_case(&fields)))
}

fn lower_case(fields: &Map<String, Value>) -> Map<String, Value> {
    fields
        .iter()
        .map(|(name, value)| (name.to_lowercase(), value.clone()))
        .collect()
}

fn holds_words(value: &Value) -> bool {
    match value {
        Value::String(text) => has_words(text),
        Value::Array(items) => items.iter().any(holds_words),
        Value::Object(fields) => fields.values().any(holds_words),
        _ => false,
    }
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}

/// What is left of a verdict's JSON is read as findings, not as prose.
fn before_broken_verdict(loose: &str) -> &str {
    match loose.split_once('{') {
        Some((before, rest)) if rest.contains("findings") || rest.contains("verdict") => before,
        _ => loose,
    }
}

/// The text of the field `name` in broken JSON, as far as it goes.
fn text_of<'a>(name: &str, fragment: &'a str) -> Option<&'a str> {
    let (_, rest) = fragment.split_once(name)?;
    let value = rest
        .strip_prefix(['"', '\''])?
        .trim_start()
        .strip_prefix(':')?;
    value
        .trim_start()
        .trim_start_matches(['"', '\''])
        .split(['"', '\\'])
        .next()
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
