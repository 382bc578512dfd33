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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::store::Status;

    #[test]
    fn an_older_reply_counts_though_it_is_long_and_superseded() {
        let folder = tempfile::tempdir().unwrap();
        let db = Database::open(&folder.path().join("db")).unwrap();
        db.write_run("a", |rows| rows.create("ask", Status::Answered, "", &0))
            .unwrap();
        let reply = json!({"kind": "reply", "provider": "p", "text": "思".repeat(500_000), "tokens": {"prompt": 7}});
        let item = json!({"key": "k", "entry": reply}).to_string();
        let cell = db.split("a", |to| to.write_all(item.as_bytes())).unwrap();
        let sql = "INSERT INTO items (run, shelf, key, value) VALUES ('a', 'superseded', '0', ?1)";
        db.execute(sql, [cell]).unwrap();
        let again = concat!("DROP TABLE spending;", include_str!("migrations/4.sql"));
        db.connection.execute_batch(again).unwrap();
        let expenses = db.expenses(&["0".into(), "9".into()]).unwrap();
        assert_eq!(expenses[0].amount.prompt_tokens, 7);
    }
}
