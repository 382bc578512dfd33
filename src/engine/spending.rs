//! What has been spent over a span of days.

use std::collections::BTreeMap;

use super::Engine;
use crate::Result;
use crate::store::Database;
use crate::store::spending::Amount;
use crate::task::Algorithm;

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString, strum::VariantNames, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Grouping {
    Day,
    Model,
    Command,
}

impl Engine {
    /// From the first of `days` to the second, both included.
    pub(crate) async fn spending(
        &self,
        days: [String; 2],
        by: Grouping,
    ) -> Result<BTreeMap<String, Amount>> {
        let read = move |db: &Database| db.expenses(&days);
        let mut expenses = self.with_database(read.clone()).await?;
        // All that is in this one was counted from its runs when it was migrated.
        if self.config.places.evaluations().exists() {
            for mut expense in self.for_evaluations().await?.with_database(read).await? {
                expense.command = "batch or eval".into();
                expenses.push(expense);
            }
        }
        let mut groups = BTreeMap::<String, Amount>::new();
        for expense in expenses {
            let group = match by {
                Grouping::Day => expense.day,
                Grouping::Model => expense.model,
                Grouping::Command => Algorithm::named(&expense.command)
                    .map_or(expense.command, |known| known.command().into()),
            };
            *groups.entry(group).or_default() += expense.amount;
        }
        Ok(groups)
    }
}
