//! Each arm's accuracy, with its interval, against what one task cost.

use maud::{Markup, html};

use crate::eval::Arm;

const TICKS: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

fn x(share_of_highest_cost: f64) -> f64 {
    60.0 + share_of_highest_cost * 740.0
}

fn y(accuracy: f64) -> f64 {
    270.0 - accuracy * 250.0
}

pub(super) fn accuracy_against_cost(arms: &[Arm]) -> Markup {
    let dollars = |arm: &Arm| arm.usage.cost_usd.unwrap_or_default();
    // Cost is in dollars when every arm has a price.
    let all_have_prices = arms.iter().all(|arm| dollars(arm) > 0.0);
    let (unit, sign, decimals) = match all_have_prices {
        true => ("dollars", "$", 5),
        false => ("tokens", "", 0),
    };
    let cost_of_one_task = |arm: &Arm| {
        let total = match all_have_prices {
            true => dollars(arm),
            false => arm.usage.tokens() as f64,
        };
        total / arm.trials.len().max(1) as f64
    };
    let costs = arms.iter().map(cost_of_one_task);
    let highest = costs.fold(f64::MIN_POSITIVE, f64::max);
    let has_one_model = arms
        .windows(2)
        .all(|pair| pair[0].setting() == pair[1].setting());
    html! {
        svg.chart role="img" viewBox="0 0 1010 316" {
            @for tick in TICKS {
                line x1="50" x2="1000" y1=(y(tick)) y2=(y(tick)) {}
                text x="8" y=(y(tick)) dy="4" { (tick * 100.0) "%" }
                text x=(x(tick)) y="292" text-anchor="middle" { (sign) (format!("{:.decimals$}", highest * tick)) }
            }
            @for arm in arms {
                @if let (Some(accuracy), Some([low, high])) = (arm.accuracy, arm.interval) {
                    @let at = x(cost_of_one_task(arm) / highest);
                    line.range x1=(at) x2=(at) y1=(y(low)) y2=(y(high)) {}
                    circle cx=(at) cy=(y(accuracy)) r="5" {}
                    text x=(at) y=(y(accuracy)) dx="9" dy="-6" {
                        @if has_one_model { (arm.strategy) } @else { (arm.name()) }
                    }
                }
            }
            text x="430" y="312" text-anchor="middle" { (unit) " for one task" }
        }
    }
}
