//! The command line of the `reasoning-tools` server, which editors' config files still hold.

use std::ffi::OsString;

const WITH_ONE_DASH: [&str; 4] = ["-transport", "-port", "-base-url", "-http-path"];
const NOT_FOR_SERVE: [&str; 4] = ["-h", "--help", "-V", "--version"];

/// Rewrites the arguments for clap: no command means `serve`, and the old flags get their second dash.
pub(crate) fn rewrite(mut arguments: Vec<OsString>, root: &clap::Command) -> Vec<OsString> {
    let words: Vec<String> = arguments
        .iter()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let has_command = has_command(&words, root);
    let is_generate_config =
        |word: &String| word.trim_start_matches('-').trim_end_matches("=true") == "generate-config";
    if !has_command && words.iter().any(is_generate_config) {
        return ["reasoning-tools", "config", "init", "--yaml"]
            .map(OsString::from)
            .into();
    }
    let first = words.first().map(String::as_str);
    let names_serve = first == Some("serve");
    let implies_serve = !has_command
        && first.is_none_or(|first| first.starts_with('-') && !NOT_FOR_SERVE.contains(&first));
    if !names_serve && !implies_serve {
        return arguments;
    }
    for (argument, word) in arguments.iter_mut().skip(1).zip(&words) {
        let flag = word.split('=').next().unwrap_or_default();
        if WITH_ONE_DASH.contains(&flag) {
            *argument = format!("-{word}").into();
        }
    }
    if !names_serve {
        arguments.insert(arguments.len().min(1), "serve".into());
    }
    arguments
}

/// In `--toolsets forge`, the word is not the command of that name.
fn has_command(words: &[String], root: &clap::Command) -> bool {
    let is_command = |word: &String| word == "help" || root.find_subcommand(word).is_some();
    words.iter().any(is_command) && !words.iter().any(|word| word.starts_with("--toolsets"))
}
