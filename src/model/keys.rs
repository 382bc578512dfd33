//! Which of the user's variables hold keys.

use super::catalog::ROWS;
use crate::config::Config;
use crate::secrets;

const OTHER_KEY_VARIABLES: [&str; 2] = ["HF_TOKEN", "MCP_AUTH_TOKEN"];

/// Hides every key in the environment from now on, whether or not its provider is used.
pub(crate) fn protect_all(config: &Config) {
    let named = config
        .settings()
        .filter(|(name, _)| name.ends_with(".api_key_env"))
        .filter_map(|(_, set)| set.value.as_str());
    let known = ROWS.iter().flat_map(|row| row.key_variables).copied();
    for variable in known.chain(named).chain(OTHER_KEY_VARIABLES) {
        if let Some(key) = config.env.get(variable) {
            secrets::protect(key);
        }
    }
}
