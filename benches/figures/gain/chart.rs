//! Accuracy against tokens, with a panel for each set.

use maud::{Markup, html};

use super::{Arm, FIRST_CALL, Set, statistics};

const PANEL: usize = 290;
const MOST_TIMES: f64 = 5.0;
const STYLE: &str = "text{font:12px sans-serif;fill:#333}line{stroke:#ddd}\
    circle{fill:#777}.arm line{stroke:#777}.own circle{fill:#0a6ebd}.own line{stroke:#0a6ebd}.own text,.set{font-weight:bold}";

fn x(times: f64) -> f64 {
    (40.0 + times / MOST_TIMES * 230.0).round()
}

fn y(accuracy: f64) -> f64 {
    (230.0 - accuracy * 200.0).round()
}

pub(super) fn of(sets: &[Set]) -> String {
    let chart = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (PANEL * sets.len()) " 275" } {
            style { (STYLE) }
            rect width="100%" height="100%" fill="white" {}
            @for (index, set) in sets.iter().enumerate() {
                g transform={ "translate(" (PANEL * index) ")" } { (panel(set)) }
            }
        }
    };
    chart.into_string() + "\n"
}

fn panel(set: &Set) -> Markup {
    html! {
        text.set x=(x(0.0)) y="18" { (set.name) }
        @for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            line x1=(x(0.0)) x2=(x(MOST_TIMES)) y1=(y(share)) y2=(y(share)) {}
            text x="35" y=(y(share)) dy="4" text-anchor="end" { (100.0 * share) "%" }
        }
        @for times in 1..=4 {
            text x=(x(times.into())) y="246" text-anchor="middle" { (times) "×" }
        }
        text x=(x(MOST_TIMES / 2.0)) y="265" text-anchor="middle" { "tokens, against one plain call" }
        @for (number, arm) in (1..).zip(&set.arms).filter(|(_, arm)| arm.name != FIRST_CALL) {
            g.arm.own[number == set.arms.len()] { (point(arm, &set.arms[0])) }
        }
    }
}

fn point(arm: &Arm, plain: &Arm) -> Markup {
    let (at, accuracy) = (x(arm.tokens as f64 / plain.tokens as f64), arm.accuracy());
    let [low, high] = statistics::wilson(accuracy, arm.right.len());
    html! {
        line x1=(at) x2=(at) y1=(y(low)) y2=(y(high)) {}
        circle cx=(at) cy=(y(accuracy)) r="4" {}
        text x=(at) y=(y(accuracy)) dx="8" dy="4" { (arm.name) " " (format!("{:.0}", 100.0 * accuracy)) }
    }
}
