//! An evaluation as one page: the table, a chart, and every trial's reasoning.

use maud::{Markup, html};

use super::chart::accuracy_against_cost;
use super::{HEADINGS, SHOWN_CHARS};
use crate::eval::{Arm, Evaluation, Grade, Trial};
use crate::report::html::{self, account};
use crate::report::hue;
use crate::report::story::Story;
use crate::text;

pub(crate) fn page(evaluation: &Evaluation, title: &str) -> String {
    let body = html! {
        small { "rtk eval · " (text::counted(evaluation.tasks, "task")) }
        h1 { (title) }
        (table(HEADINGS, evaluation.arms.iter().map(Arm::cells)))
        @for (template, number) in evaluation.templates.iter().zip(1..) {
            h2 { "Template " (number) }
            pre.card { (template) }
        }
        @for (headings, rows) in evaluation.pair_tables() {
            h2 { @if headings[1] == "MODEL" { "Models" } @else { "Templates" } " in pairs" }
            (table(headings, rows.into_iter()))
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
                @match trial.mark.grade {
                    Grade::Correct => span.badge style=(hue(1.0)) { "right" },
                    Grade::Wrong => span.badge style=(hue(0.0)) { "wrong" },
                    Grade::Unsure => span.badge { "unsure" },
                    Grade::ProviderFailure => span.badge { "failed" },
                }
                " " (trial.name())
                @if trial.mark.grade != Grade::Correct { " " small { (trial.fault(SHOWN_CHARS)) } }
            }
            (account(&Story::of_outcome(&trial.outcome)))
        }
    }
}
