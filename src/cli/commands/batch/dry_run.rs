//! What `batch --dry-run` prints.

use super::{Exit, Judge};
use crate::batch::estimate::{Estimate, REPLY_TOKENS};
use crate::cli::ui::Ui;
use crate::task::Algorithm;
use crate::{report, text};

pub(super) fn show(estimate: Estimate, strategy: Algorithm, judge: Judge, ui: Ui) -> Exit {
    let rows = text::counted(estimate.rows, "row");
    let mut summary = format!("{} of {rows} would be asked", estimate.to_ask);
    if estimate.to_ask > 0 {
        let cost = match estimate.cost_usd {
            None => "The model's price is not known".into(),
            cost => format!("That is about {}", report::dollars(cost)),
        };
        summary += &format!(
            " of {}, in about {} tokens. {cost}, if a row takes one call and a reply {REPLY_TOKENS} tokens.",
            estimate.model, estimate.prompt_tokens
        );
        if strategy != Algorithm::Direct {
            summary += &format!(" `{}` may take several calls a row.", strategy.command());
        }
    }
    if matches!(judge, Judge::Check) && estimate.to_ask < estimate.rows {
        summary += "\nA stored row is asked again if the check now judges it otherwise.";
    }
    ui.show(&estimate, || {
        if let Some(prompt) = &estimate.first_prompt {
            ui.print(&format!(
                "The first prompt:\n\n{}",
                textwrap::indent(prompt, "  ")
            ));
            ui.print("");
        }
        ui.print_prose(&summary);
    });
    Ok(0)
}
