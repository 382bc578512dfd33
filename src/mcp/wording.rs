//! Errors in an agent's words. They are written for the shell, and stored so, whichever front end later reads them.

use crate::Error;
use crate::model::router::ALL_FAILED;

const PHRASES: [(&str, &str); 19] = [
    ("with -p or LLM_PROVIDER", "with `provider`"),
    ("with -p", "with `provider`"),
    ("with --var NAME=VALUE", "in `vars`"),
    ("with -m", "with `model`"),
    (
        "pipe it in, or give it with -f",
        "give it as `context` or `files`",
    ),
    ("with --fallback", "with `fallback_providers`"),
    ("with --split", "with `split`"),
    ("with --continue=ID", "with `continue`"),
    ("higher --max-tokens", "higher `max_tokens`"),
    (
        "or pipe a diff into `rtk review -`",
        "or send the change as `diff`",
    ),
    ("pipe it to `rtk review -`", "send it as `diff`"),
    ("`rtk sop list`", "forge_sop_list"),
    (
        "`rtk runs list` shows the ids",
        "use the id from the result, or `last`; forge_list shows what is open",
    ),
    ("`rtk runs show ID`", "run_result"),
    ("`rtk forge resume ID`", "forge_review"),
    ("`rtk providers", "the user's command `rtk providers"),
    ("run `rtk review - < FILE`", "send its text as `diff`"),
    (
        "`rtk import` brings",
        "the user's command `rtk import` brings",
    ),
    ("`rtk config show`", "the user's command `rtk config show`"),
];

pub(super) fn for_agent(error: &Error) -> Error {
    let reworded = |text: &str| {
        PHRASES
            .iter()
            .fold(text.to_owned(), |text, (shell, agent)| {
                text.replace(shell, agent)
            })
    };
    Error {
        kind: error.kind,
        // Several providers' hints are listed in the message. Any other may quote what a command has printed.
        message: if error.message.starts_with(ALL_FAILED) {
            reworded(&error.message)
        } else {
            error.message.clone()
        },
        hint: reworded(&error.hint),
    }
}
