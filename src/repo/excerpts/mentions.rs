//! The project's files that a text names, as the frames of a traceback do.

use std::collections::BTreeMap;
use std::path::Path;

/// A name that so many files have says little about which is meant.
const MOST_NAMESAKES: usize = 3;

/// In the order in which `text` names them, each with the number that follows it, as in `a.py:3` or `"a.py", line 3`.
pub(super) fn named_in<'a>(text: &str, paths: &'a [String]) -> Vec<(&'a str, Option<usize>)> {
    let mut by_name = BTreeMap::<&str, Vec<&str>>::new();
    for path in paths {
        by_name
            .entry(path.rsplit('/').next().unwrap_or(path))
            .or_default()
            .push(path);
    }
    let is_in_path = |c: char| c.is_alphanumeric() || "._-/+@".contains(c);
    let text = text.replace('\\', "/");
    let words: Vec<&str> = text
        .split(|c| !is_in_path(c))
        .filter(|word| !word.is_empty())
        .collect();
    let mut named = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let word = word.trim_end_matches('.').trim_start_matches(['.', '/']);
        let namesakes = by_name
            .get(word.rsplit('/').next().unwrap_or(word))
            .into_iter()
            .flatten();
        let meant: Vec<&str> = namesakes
            .copied()
            .filter(|path| Path::new(path).ends_with(word))
            .collect();
        let after = words[index + 1..]
            .iter()
            .take(2)
            .find(|word| **word != "line");
        let line = after.and_then(|number| number.parse().ok());
        match meant.iter().find(|path| **path == word) {
            Some(exact) => named.push((*exact, line)),
            None if meant.len() <= MOST_NAMESAKES => {
                named.extend(meant.into_iter().map(|path| (path, line)))
            }
            None => {}
        }
    }
    named
}
