//! Each arm's accuracy, with its interval, against what one task cost.

use maud::{Markup, html};

use crate::eval::Arm;

const TICKS: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Cost is in dollars when every arm has a price.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Unit {
    Dollars,
    Tokens,
}

impl Unit {
    fn cost_of_one_task(self, arm: &Arm) -> f64 {
        let total = match self {
            Self::Dollars => arm.usage.cost_usd.unwrap_or_default(),
            Self::Tokens => arm.usage.tokens() as f64,
        };
        total / arm.trials.len().max(1) as f64
    }

    fn label(self, cost: f64) -> String {
        match self {
            Self::Dollars => format!("${cost:.5}"),
            Self::Tokens => format!("{cost:.0}"),
        }
    }
}

fn x(share_of_highest_cost: f64) -> f64 {
    60.0 + share_of_highest_cost * 740.0
}

fn y(accuracy: f64) -> f64 {
    270.0 - accuracy * 250.0
}

pub(super) fn accuracy_against_cost(arms: &[Arm]) -> Markup {
    let has_price = |arm: &Arm| arm.usage.cost_usd.is_some_and(|cost| cost > 0.0);
    let unit = if arms.iter().all(has_price) {
        Unit::Dollars
    } else {
        Unit::Tokens
    };
    let costs = arms.iter().map(|arm| unit.cost_of_one_task(arm));
    let highest = costs.fold(f64::MIN_POSITIVE, f64::max);
    let has_one_model = arms.windows(2).all(|pair| pair[0].model == pair[1].model);
    html! {
        svg.chart role="img" viewBox="0 0 1010 316" {
            @for tick in TICKS {
                line x1="50" x2="1000" y1=(y(tick)) y2=(y(tick)) {}
                text x="8" y=(y(tick)) dy="4" { (tick * 100.0) "%" }
                text x=(x(tick)) y="292" text-anchor="middle" { (unit.label(highest * tick)) }
            }
            @for arm in arms {
                @if let (Some(accuracy), Some([low, high])) = (arm.accuracy, arm.interval) {
                    @let at = x(unit.cost_of_one_task(arm) / highest);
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
