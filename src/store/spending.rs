//! What models were asked, by day, command and model.

use std::ops::AddAssign;

use serde::Serialize;

use super::{Database, Survive};
use crate::Result;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Amount {
    pub(crate) calls: u64,
    pub(crate) prompt_tokens: u64,
    pub(crate) completion_tokens: u64,
    pub(crate) cost_usd: f64,
    /// Those that `cost_usd` leaves out.
    pub(crate) unpriced_requests: u64,
}

pub(crate) struct Expense {
    /// In the user's zone, as `2027-01-31`.
    pub(crate) day: String,
    pub(crate) command: String,
    /// As `provider:model`.
    pub(crate) model: String,
    pub(crate) amount: Amount,
}

impl AddAssign for Amount {
    fn add_assign(&mut self, more: Self) {
        self.calls += more.calls;
        self.prompt_tokens = self.prompt_tokens.saturating_add(more.prompt_tokens);
        self.completion_tokens = self
            .completion_tokens
            .saturating_add(more.completion_tokens);
        self.cost_usd += more.cost_usd;
        self.unpriced_requests += more.unpriced_requests;
    }
}

impl Database {
    pub(crate) fn add_expense(&self, expense: &Expense) -> Result<()> {
        let sql = "INSERT INTO spending VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE SET
                   calls = calls + ?4, prompt_tokens = prompt_tokens + ?5, completion_tokens = completion_tokens + ?6,
                   cost_usd = cost_usd + ?7, unpriced = unpriced + ?8";
        let Expense {
            day,
            command,
            model,
            amount,
        } = expense;
        let [calls, prompt, completion, unpriced] = [
            amount.calls,
            amount.prompt_tokens,
            amount.completion_tokens,
            amount.unpriced_requests,
        ]
        .map(|count| u32::try_from(count).unwrap_or(u32::MAX));
        let row = (
            day,
            command,
            model,
            calls,
            prompt,
            completion,
            amount.cost_usd,
            unpriced,
        );
        self.write(Survive::Crash, || self.execute(sql, row).map(drop))
    }

    /// From the first of these days to the second, both included.
    pub(crate) fn expenses(&self, days: &[String; 2]) -> Result<Vec<Expense>> {
        let sql = "SELECT * FROM spending WHERE day BETWEEN ?1 AND ?2";
        self.rows(sql, [&days[0], &days[1]], |row| {
            let count = |column| row.get(column).map(i64::unsigned_abs);
            Ok(Expense {
                day: row.get("day")?,
                command: row.get("command")?,
                model: row.get("model")?,
                amount: Amount {
                    calls: count("calls")?,
                    prompt_tokens: count("prompt_tokens")?,
                    completion_tokens: count("completion_tokens")?,
                    cost_usd: row.get("cost_usd")?,
                    unpriced_requests: count("unpriced")?,
                },
            })
        })
    }
}
