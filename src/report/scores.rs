//! The chart of an improvement's score by attempt.

use maud::{Markup, html};

use crate::strategy::cards::Chart;
use crate::text;

pub(super) fn by_attempt(chart: &Chart) -> Markup {
    let (baseline, scores) = (chart.baseline, &chart.scores);
    let values = || scores.iter().filter_map(|(_, score)| *score);
    let low = values().fold(baseline, f64::min);
    let high = values().fold(baseline, f64::max);
    let last = scores.last().map_or(1, |(number, _)| *number);
    let x = |number: usize| 110.0 + 860.0 * number as f64 / last as f64;
    let y = |score: f64| {
        if high > low {
            200.0 - 180.0 * (score - low) / (high - low)
        } else {
            110.0
        }
    };
    let better = if chart.is_higher_better {
        "higher"
    } else {
        "lower"
    };
    html! {
        svg.chart role="img" aria-label="Score by attempt" width="1010" height="244" {
            @for end in [low, high] {
                line x1="100" x2="1000" y1=(y(end)) y2=(y(end)) {}
                text x="8" y=(y(end)) dy="4" { (text::figure(end)) }
            }
            line.range x1="100" x2="1000" y1=(y(baseline)) y2=(y(baseline)) {}
            text x="110" y=(y(baseline)) dy="-6" { "before any change; " (better) " is better" }
            text x="8" y="232" { "attempt" }
            @for (number, score) in scores {
                @if let Some(score) = score {
                    circle cx=(x(*number)) cy=(y(*score)) r="5" { title { "attempt " (number) ": " (text::figure(*score)) } }
                } @else {
                    text x=(x(*number)) y="216" text-anchor="middle" { title { "attempt " (number) " failed" } "×" }
                }
                @if number % last.div_ceil(30) == 0 { text x=(x(*number)) y="232" text-anchor="middle" { (number) } }
            }
        }
    }
}
