//! Keeps keys out of everything that rtk shows or stores, even when a server echoes them.

use std::sync::Mutex;

use super::catalog::ROWS;
use crate::config::Config;
use crate::sync::lock;

/// Anything shorter is a placeholder such as `none`, and hiding it would garble answers.
const SHORTEST: usize = 8;
/// Ollama's and LM Studio's guides tell people to use these as keys.
const PLACEHOLDERS: &[&str] = &["lm-studio", "not-needed", "anything"];

#[derive(Default)]
pub(crate) struct Secrets(Mutex<Vec<String>>);

impl Secrets {
    /// Every key in the environment.
    pub(crate) fn of(config: &Config) -> Self {
        let secrets = Secrets::default();
        let named = config
            .settings()
            .filter(|(name, _)| name.ends_with(".api_key_env"))
            .filter_map(|(_, set)| set.value.as_str());
        let known = ROWS
            .iter()
            .flat_map(|row| row.key_variables)
            .copied()
            .chain(["HF_TOKEN", "MCP_AUTH_TOKEN"]);
        known
            .chain(named)
            .filter_map(|name| config.env.get(name))
            .for_each(|key| secrets.add(key));
        secrets
    }

    pub(crate) fn add(&self, key: &str) {
        let mut keys = lock(&self.0);
        if key.len() >= SHORTEST
            && !PLACEHOLDERS.contains(&key)
            && !keys.iter().any(|known| known == key)
        {
            keys.push(key.to_owned());
        }
    }

    pub(crate) fn scrub(&self, text: &str) -> String {
        lock(&self.0).iter().fold(text.to_owned(), |text, key| {
            text.replace(key, "[key hidden]")
        })
    }

    /// Takes from `pending` what is safe to show, leaving any end that could be the start of a key.
    pub(crate) fn release(&self, pending: &mut String) -> String {
        let mut safe = self.scrub(pending);
        let keys = lock(&self.0);
        let held = safe
            .char_indices()
            .map(|(at, _)| at)
            .find(|at| keys.iter().any(|key| key.starts_with(&safe[*at..])));
        *pending = safe.split_off(held.unwrap_or(safe.len()));
        safe
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_split_between_deltas_is_not_shown() {
        let secrets = Secrets::default();
        secrets.add("sk-12345678");
        let mut pending = String::new();
        let shown = ["use sk-12", "345678 or s", "o."].map(|delta| {
            pending.push_str(delta);
            secrets.release(&mut pending)
        });
        assert_eq!(shown, ["use ", "[key hidden] or ", "so."]);
    }
}
