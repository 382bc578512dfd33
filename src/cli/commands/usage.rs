//! `rtk usage`.

use chrono::{DateTime, Datelike, Local, NaiveDate};
use serde_json::json;

use super::Exit;
use crate::cli::ui::Table;
use crate::cli::{Context, examples, flags};
use crate::engine::spending::Grouping;
use crate::store::spending::Amount;
use crate::{Error, report, text};

/// Show the calls, tokens and dollars that you have spent
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk usage", "rtk usage --by day --since 2027-01-01 --until 2027-01-31"]))]
pub(in crate::cli) struct Args {
    /// What a line is for
    #[arg(long, value_name = "WHAT", default_value = "model", value_parser = flags::one_of::<Grouping>())]
    by: Grouping,
    /// The first day, as 2027-01-31 or 7d; left out, the first of this month
    #[arg(long, value_name = "WHEN", value_parser = flags::moment)]
    since: Option<DateTime<Local>>,
    /// The last day; left out, today
    #[arg(long, value_name = "WHEN", value_parser = flags::moment)]
    until: Option<DateTime<Local>>,
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let until = args.until.unwrap_or_else(Local::now).date_naive();
    let first_of_month = until.with_day(1).unwrap_or(until);
    let since = args
        .since
        .as_ref()
        .map_or(first_of_month, DateTime::date_naive);
    if since > until {
        return Err(Error::usage(
            format!("{since} is after {until}"),
            "give an earlier --since",
        ));
    }
    let days = [since, until].each_ref().map(NaiveDate::to_string);
    let mut groups = Vec::from_iter(context.engine()?.spending(days.clone(), args.by).await?);
    if args.by != Grouping::Day {
        groups.sort_by(|(_, a), (_, b)| {
            b.cost_usd
                .total_cmp(&a.cost_usd)
                .then(b.calls.cmp(&a.calls))
        });
    }
    let mut total = Amount::default();
    let by = args.by.to_string();
    let mut table = Table::new(&[
        &by.to_uppercase(),
        "CALLS",
        "TOKENS IN",
        "TOKENS OUT",
        "COST",
    ])
    .with_spare(&["TOKENS IN", "TOKENS OUT"]);
    let mut rows = Vec::new();
    for (name, amount) in &groups {
        total += *amount;
        table.row(cells(name, amount));
        rows.push_mut(json!(amount))[&by] = name.as_str().into();
    }
    table.row(cells("total", &total));
    let ui = context.ui;
    ui.show(&json!({"since": days[0], "until": days[1], "total": total, "rows": rows}), || {
        table.print_whole();
        ui.note(&format!("from {since} to {until}"));
        if total.unpriced_requests > 0 {
            let requests = text::counted(total.unpriced_requests, "request");
            ui.warn(&format!(
                "the cost leaves out {requests} of unknown price; a provider's `input_price` and `output_price` price its later ones"
            ));
        }
    });
    Ok(0)
}

fn cells(name: &str, amount: &Amount) -> [String; 5] {
    let known = report::dollars(Some(amount.cost_usd));
    let cost = match amount.unpriced_requests {
        0 => known,
        _ if amount.cost_usd == 0.0 => "unknown".into(),
        _ => known + " and more",
    };
    let [calls, sent, received] = [amount.calls, amount.prompt_tokens, amount.completion_tokens]
        .map(|count| count.to_string());
    [name.into(), calls, sent, received, cost]
}
