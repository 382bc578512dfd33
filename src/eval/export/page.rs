//! An evaluation as one page: the table, a chart, and every trial's reasoning.

use maud::{Markup, html};

use super::chart::accuracy_against_cost;
use super::{HEADINGS, PAIR_HEADINGS};
use crate::eval::{Arm, Evaluation, Grade, ModelPair, Trial};
use crate::report::html::{self, account};
use crate::report::hue;
use crate::report::story::Story;
use crate::text;

pub(crate) fn page(evaluation: &Evaluation, title: &str) -> String {
    let body = html! {
        small { "rtk eval · " (text::counted(evaluation.tasks, "task")) }
        h1 { (title) }
        (table(HEADINGS, evaluation.arms.iter().map(Arm::cells)))
        @if !evaluation.model_pairs.is_empty() {
            h2 { "Models in pairs" }
            (table(PAIR_HEADINGS, evaluation.model_pairs.iter().map(ModelPair::cells)))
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

fn table<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Markup {
    html! {
        .card.scroll { table {
            tr { @for heading in headings { th { (heading.to_lowercase()) } } }
            @for row in rows { tr { @for cell in row { td { (cell) } } } }
        } }
    }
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
