//! A run as one page that needs no network and runs no script.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::story::{CallSummary, Story};
use super::{DiffPart, dollars, hue, prose, scores, seconds, svg};
use crate::strategy::cards::{Card, Layout};
use crate::text;

const TITLE_CHARS: usize = 160;

pub(crate) fn page(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { (body) }
        }
    };
    format!("{}\n", text::printable(&page.into_string()))
}

pub(super) fn render(story: &Story) -> String {
    let title = text::one_line(&story.problem, TITLE_CHARS);
    let body = html! {
        small { "rtk · " (story.kind) " · " (story.id) " · " (story.status) }
        h1 { (title) }
        @if title != story.problem {
            details {
                summary { "The whole problem" }
                .card.text { (story.problem) }
            }
        }
        @if !story.earlier.is_empty() { h2 { "Earlier in the conversation" } }
        @for exchange in &story.earlier {
            .card { h3.text { (exchange.problem) } (prose::render(&exchange.answer)) }
        }
        (account(story))
        @if !story.calls.is_empty() { (timeline(&story.calls)) }
    };
    page(&title, &body)
}

/// The answer, its evidence and the reasoning.
pub(crate) fn account(story: &Story) -> Markup {
    html! {
        h2 { "Answer" }
        .card {
            .answer.text {
                @match &story.answer {
                    Some(answer) if story.layout == Layout::Diffs => (diff(answer)),
                    Some(answer) => (text_of(story, answer)),
                    None => small { "There is no answer." },
                }
            }
            (definitions(story, &story.facts))
        }
        @if let Some(start) = &story.broken_off {
            h2 { "A reply that broke off" }
            .card.text { (text_of(story, start)) }
        }
        @if let Some(chart) = &story.chart {
            h2 { "Score by attempt" }
            .card.scroll { (scores::by_attempt(chart)) }
        }
        @if !story.cards.is_empty() { h2 { "Reasoning" } }
        @match story.layout {
            Layout::Graph => {
                .card.scroll { (svg::graph(story)) }
                .legend {
                    "Red to green is a low to high score. Blue is the best path, "
                    "and a dashed line is a merge. Click a node to read it."
                }
                .nodes { (cards(story)) }
            }
            Layout::Rounds => .rounds { (cards(story)) },
            Layout::List | Layout::Revisions | Layout::Diffs => (cards(story)),
        }
    }
}

fn definitions(story: &Story, pairs: &[(&str, String)]) -> Markup {
    html! {
        dl {
            @for (label, text) in pairs {
                dt { (label) }
                dd { @if Card::WRITTEN_NOTES.contains(label) { (text_of(story, text)) } @else { (text) } }
            }
        }
    }
}

fn cards(story: &Story) -> Markup {
    html! {
        @for (index, card) in story.cards.iter().enumerate() {
            .card.best[card.is_best] id={ (story.id) "-" (card.id) } {
                @if story.layout == Layout::Graph { a.close href="#closed" { "close" } }
                h3 {
                    (card.title)
                    @if let Some(score) = card.score {
                        " " span.badge style=(hue(score)) { (format!("{score:.2}")) }
                    }
                }
                @for call in &card.tools_used { .tool.text { "tool: " (call) } }
                .text { (card_text(story, card, index)) }
                (definitions(story, &card.notes))
            }
        }
    }
}

fn card_text(story: &Story, card: &Card, index: usize) -> Markup {
    if story.layout == Layout::Revisions
        && index > 0
        && let Some(marked) = changes(&story.cards[index - 1].text, &card.text)
    {
        return marked;
    }
    if story.layout == Layout::Diffs {
        return diff(&card.text);
    }
    match card.is_code {
        true => html! { pre { (card.text) } },
        false => text_of(story, &card.text),
    }
}

fn text_of(story: &Story, text: &str) -> Markup {
    match story.is_prose {
        true => prose::render(text),
        false => html! { (text) },
    }
}

fn diff(patch: &str) -> Markup {
    html! {
        pre.diff {
            @for (part, line) in super::diff_lines(patch) {
                @match part {
                    DiffPart::Heading => b { (line) },
                    DiffPart::Added => ins { (line) },
                    DiffPart::Removed => del { (line) },
                    DiffPart::Kept => (line),
                }
                "\n"
            }
        }
    }
}

/// The new text with its changes marked. None when it is a different text rather than a revision.
fn changes(old: &str, new: &str) -> Option<Markup> {
    // Some scripts put no spaces between words.
    let has_spaces = new.split_whitespace().count() * 20 > new.chars().count();
    let [before, after] = [old, new].map(|text| {
        let ends_token = |c: char| !has_spaces || c.is_whitespace();
        let tokens = text.split_inclusive(ends_token);
        let parted =
            tokens.flat_map(|token| <[&str; 2]>::from(token.split_at(token.trim_end().len())));
        parted.filter(|token| !token.is_empty()).collect::<Vec<_>>()
    });
    let (mut marked, mut next, mut kept_bytes) = (Vec::new(), 0, 0);
    let end = (before.len()..before.len(), 0..0);
    for (removed, added) in text::changed_ranges(&before, &after)
        .into_iter()
        .chain([end])
    {
        let kept = &before[next..removed.start];
        kept_bytes += kept.iter().map(|token| token.trim().len()).sum::<usize>();
        next = removed.end;
        marked.push(html! {
            (kept.concat())
            @if !removed.is_empty() { del { (before[removed].concat()) } }
            @if !added.is_empty() { ins { (after[added].concat()) } }
        });
    }
    (kept_bytes >= old.len().min(new.len()).div_ceil(5))
        .then(|| html! { @for part in marked { (part) } })
}

fn timeline(calls: &[CallSummary]) -> Markup {
    let ends = calls
        .iter()
        .map(|call| call.started_ms.saturating_add(call.took_ms));
    let end = ends.fold(1, u64::max);
    let percent = |millis: u64| format!("{:.1}%", millis as f64 * 100.0 / end as f64);
    html! {
        h2 { "Calls" }
        .card.scroll {
            table {
                tr {
                    @for heading in ["question", "", "time", "tokens", "cost"] { th { (heading) } }
                }
                @for call in calls {
                    tr title=(call.model) {
                        td { (call.key) }
                        td.track {
                            div style={
                                "margin-left:" (percent(call.started_ms))
                                ";width:" (percent(call.took_ms))
                            } {}
                        }
                        td { (seconds(call.took_ms)) }
                        td { (call.tokens) }
                        td { (dollars(call.cost_usd)) }
                    }
                }
            }
        }
        @for call in calls {
            @if let (Some(prompt), Some(reply)) = (&call.prompt, &call.reply) {
                details {
                    summary { "Sent for " (call.key) }
                    pre.card { (prompt) }
                    pre.card { (reply) }
                }
            }
        }
    }
}
