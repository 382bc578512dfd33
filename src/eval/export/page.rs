//! An evaluation as one page: the table, a chart, and every trial's reasoning.

use maud::{Markup, html};

use super::chart::accuracy_against_cost;
use super::{HEADINGS, PAIR_HEADINGS};
use crate::eval::{Evaluation, Grade, Trial};
use crate::report::html::{self, account};
use crate::report::hue;
use crate::report::story::Story;
use crate::text;

pub(crate) fn page(evaluation: &Evaluation, title: &str) -> String {
    let body = html! {
        small { "rtk eval · " (text::counted(evaluation.tasks, "task")) }
        h1 { (title) }
        .card.scroll {
            table {
                tr { @for heading in HEADINGS { th { (heading.to_lowercase()) } } }
                @for arm in &evaluation.arms {
                    tr { @for cell in arm.cells() { td { (cell) } } }
                }
            }
        }
        @if !evaluation.model_pairs.is_empty() {
            h2 { "Models in pairs" }
            .card.scroll {
                table {
                    tr { @for heading in PAIR_HEADINGS { th { (heading.to_lowercase()) } } }
                    @for pair in &evaluation.model_pairs {
                        tr { @for cell in pair.cells() { td { (cell) } } }
                    }
                }
            }
        }
        h2 { "Accuracy against cost" }
        .card.scroll { (accuracy_against_cost(&evaluation.arms)) }
        @for arm in &evaluation.arms {
            h2 { (arm.name()) }
            @for trial in &arm.trials { (folded_trial(trial)) }
        }
    };
    html::page(title, &body)
}

fn folded_trial(trial: &Trial) -> Markup {
    html! {
        details {
            summary {
                @match trial.grade {
                    Grade::Correct => span.badge style=(hue(1.0)) { "right" },
                    Grade::Wrong => span.badge style=(hue(0.0)) { "wrong" },
                    Grade::ProviderFailure => span.badge { "failed" },
                }
                " " (trial.name())
                @if trial.grade != Grade::Correct { " " small { (trial.fault()) } }
            }
            (account(&Story::of_outcome(&trial.outcome)))
        }
    }
}
