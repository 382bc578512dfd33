//! A run as one page that needs no network and runs no script.

use std::fmt::Write;
use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::story::Story;
use super::{dollars, seconds, svg};
use crate::strategy::cards::{Card, Layout};
use crate::text;

/// Safe as an element's text and as a quoted attribute, in HTML and in XML.
pub(crate) fn escaped(text: &str) -> String {
    text::printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// An attribute that colours an element from red at 0 to green at 1.
pub(super) fn hue(score: Option<f64>) -> String {
    score.map_or(String::new(), |score| {
        format!(r#"style="--hue:{:.0}""#, score * 130.0)
    })
}

pub(crate) fn page(title: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
         <title>{}</title><style>\n{}</style></head>\n<body>\n{body}\n</body></html>\n",
        escaped(title),
        include_str!("page.css")
    )
}

pub(super) fn render(story: &Story) -> String {
    let title = text::one_line(&story.problem, 160);
    let mut out = format!(
        "<small>rtk · {} · {} · {}</small><h1>{}</h1>",
        escaped(&story.kind),
        story.id,
        escaped(&story.status),
        escaped(&title)
    );
    if title != story.problem {
        let _ = write!(
            out,
            r#"<details><summary>The whole problem</summary><div class="card text">{}</div></details>"#,
            escaped(&story.problem)
        );
    }
    page(&title, &(out + &account(story) + &timeline(story)))
}

/// The answer, its evidence and the reasoning.
pub(crate) fn account(story: &Story) -> String {
    let answer = story
        .answer
        .as_deref()
        .map_or("<small>There is no answer.</small>".into(), escaped);
    let mut cards = String::new();
    for (index, one) in story.cards.iter().enumerate() {
        let before = index
            .checked_sub(1)
            .map(|before| &story.cards[before])
            .filter(|_| story.layout == Layout::Revisions);
        cards += &card(story, one, before);
    }
    let reasoning = match story.layout {
        Layout::Graph => format!(
            r#"<div class="card scroll">{}</div><div class="legend">Red to green is a low to high score. Blue is the best path, and a dashed line is a merge. Click a node to read it.</div><div class="nodes">{cards}</div>"#,
            svg::graph(story)
        ),
        Layout::Rounds => format!(r#"<div class="rounds">{cards}</div>"#),
        Layout::List | Layout::Revisions => cards,
    };
    format!(
        r#"<h2>Answer</h2><div class="card"><div class="answer text">{answer}</div>{}</div><h2>Reasoning</h2>{reasoning}"#,
        definitions(&story.facts)
    )
}

fn definitions(pairs: &[(&str, String)]) -> String {
    format!(
        "<dl>{}</dl>",
        pairs
            .iter()
            .map(|(label, text)| format!("<dt>{label}</dt><dd>{}</dd>", escaped(text)))
            .collect::<String>()
    )
}

fn card(story: &Story, card: &Card, before: Option<&Card>) -> String {
    let badge = card.score.map_or(String::new(), |score| {
        format!(
            r#" <span class="badge" {}>{score:.2}</span>"#,
            hue(card.score)
        )
    });
    format!(
        "<div class=\"card{}\" id=\"{}-{}\">{}<h3>{}{badge}</h3><div class=\"text\">{}</div>{}</div>\n",
        if card.is_best { " best" } else { "" },
        story.id,
        escaped(&card.id),
        if story.layout == Layout::Graph {
            r##"<a class="close" href="#closed">close</a>"##
        } else {
            ""
        },
        escaped(&card.title),
        before
            .and_then(|before| changes(&before.text, &card.text))
            .unwrap_or_else(|| escaped(&card.text)),
        definitions(&card.notes),
    )
}

/// The new text with its changes marked. None when it is a different text rather than a revision.
fn changes(old: &str, new: &str) -> Option<String> {
    let has_spaces = new.split_whitespace().count() * 20 > new.chars().count();
    let mut config = TextDiff::configure();
    config.timeout(Duration::from_secs(1));
    let diff = if has_spaces {
        config.diff_words(old, new)
    } else {
        config.diff_chars(old, new)
    };
    let kept: usize = diff
        .iter_all_changes()
        .filter(|change| change.tag() == ChangeTag::Equal)
        .map(|change| change.value().trim().len())
        .sum();
    let marked = diff.iter_all_changes().map(|change| match change.tag() {
        ChangeTag::Equal => escaped(change.value()),
        ChangeTag::Delete => format!("<del>{}</del>", escaped(change.value())),
        ChangeTag::Insert => format!("<ins>{}</ins>", escaped(change.value())),
    });
    (kept * 5 >= old.len().min(new.len())).then(|| {
        marked
            .collect::<String>()
            .replace("</ins><ins>", "")
            .replace("</del><del>", "")
    })
}

fn timeline(story: &Story) -> String {
    let Some(end) = story
        .calls
        .iter()
        .map(|call| call.started_ms + call.took_ms)
        .max()
    else {
        return String::new();
    };
    let share = |millis: u64| millis as f64 * 100.0 / end.max(1) as f64;
    let (mut rows, mut prompts) = (String::new(), String::new());
    for call in &story.calls {
        let _ = writeln!(
            rows,
            r#"<tr title="{}"><td>{}</td><td class="track"><div style="margin-left:{:.1}%;width:{:.1}%"></div></td><td>{}</td><td>{}</td><td>{}</td></tr>"#,
            escaped(&call.model),
            escaped(&call.key),
            share(call.started_ms),
            share(call.took_ms),
            seconds(call.took_ms),
            call.tokens,
            escaped(&dollars(call.cost_usd)),
        );
        if let (Some(prompt), Some(reply)) = (&call.prompt, &call.reply) {
            let [key, prompt, reply] = [&call.key, prompt, reply].map(|text| escaped(text));
            let _ = writeln!(
                prompts,
                r#"<details><summary>Sent for {key}</summary><pre class="card">{prompt}</pre><pre class="card">{reply}</pre></details>"#
            );
        }
    }
    format!(
        r#"<h2>Calls</h2><div class="card scroll"><table><tr><th>question</th><th></th><th>time</th><th>tokens</th><th>cost</th></tr>{rows}</table></div>{prompts}"#
    )
}
