//! Telling a whole file from an excerpt, which would delete the rest if it were taken for the whole.

use std::collections::HashMap;

use crate::text;

const QUOTED_CHARS: usize = 200;

/// `new`, if each line of `old` that is not blank is in it: as it was, moved, or altered where it stood.
pub(super) fn in_place_of(old: &str, new: &str) -> Result<String, String> {
    let [before, after] = [old, new].map(|text| {
        let lines = text.lines().map(str::trim);
        lines.filter(|line| !line.is_empty()).collect::<Vec<_>>()
    });
    let changes = text::changed_ranges(&before, &after);
    let mut arrivals: HashMap<&str, usize> = HashMap::new();
    for line in changes.iter().flat_map(|(_, added)| &after[added.clone()]) {
        *arrivals.entry(line).or_default() += 1;
    }
    for (removed, added) in changes {
        let is_alone = removed.len() == 1;
        let mut successors = after[added].iter();
        for line in &before[removed] {
            if let Some(count @ 1..) = arrivals.get_mut(line) {
                *count -= 1;
            } else if !successors.any(alters(line, is_alone)) {
                return Err(format!(
                    "the code is not the whole file, for it leaves out `{}`. To delete or rewrite lines, use SEARCH and REPLACE",
                    text::clip(line, QUOTED_CHARS)
                ));
            }
        }
    }
    Ok(new.into())
}

/// Whether over half of `old` is left at the two ends of a new line. Between unchanged lines, its first word is enough. A new
/// ellipsis stands for what is left out.
fn alters(old: &str, is_alone: bool) -> impl Fn(&&str) -> bool {
    let lacking_dots = ["...", "…"].map(|dots| (!old.contains(dots)).then_some(dots));
    let word = is_alone.then(|| first_word(old));
    move |new| {
        let same = |(a, b): &(u8, u8)| a == b;
        let head = old.bytes().zip(new.bytes()).take_while(same).count();
        let [old_rest, new_rest] = [old, new].map(|line| line.bytes().skip(head).rev());
        let tail = old_rest.zip(new_rest).take_while(same).count();
        let is_elided = lacking_dots.iter().flatten().any(|dots| new.contains(dots));
        !is_elided && ((head + tail) * 2 > old.len() || word == Some(first_word(new)))
    }
}

/// With the signs before it, so that a comment never begins as code does.
fn first_word(line: &str) -> &str {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let rest = line
        .trim_start_matches(|c| !is_in_word(c))
        .trim_start_matches(is_in_word);
    &line[..line.len() - rest.len()]
}
