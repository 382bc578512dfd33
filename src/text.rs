//! Text as people save it, and as it is safe to show.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::{Error, Result};

/// The most text that one input, or a run's problem and context together, may hold.
pub(crate) const MAX_INPUT_BYTES: usize = 4 << 20;
/// The same for context that is read in parts.
pub(crate) const MAX_SPLIT_BYTES: usize = 256 << 20;

/// Reads a text file of at most [`MAX_INPUT_BYTES`].
pub(crate) fn read_file(path: &Path) -> Result<String> {
    read_file_up_to(path, MAX_INPUT_BYTES)
}

pub(crate) fn read_file_up_to(path: &Path, limit: usize) -> Result<String> {
    read(open(path)?, &path.display().to_string(), limit)
}

pub(crate) fn open(path: &Path) -> Result<std::fs::File> {
    std::fs::File::open(path).map_err(|error| unreadable(&path.display().to_string(), &error))
}

/// Reads a stream to its end. `name` stands for it in errors.
pub(crate) fn read(source: impl Read, name: &str, limit: usize) -> Result<String> {
    decode(&read_bytes(source, name, limit)?, name)
}

pub(crate) fn read_bytes(source: impl Read, name: &str, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    read_more(source, name, limit + 1, &mut bytes)?;
    check_size_within(name, bytes.len(), limit)?;
    Ok(bytes)
}

/// Adds at most `most` bytes of a stream to `bytes`.
pub(crate) fn read_more(
    source: impl Read,
    name: &str,
    most: usize,
    bytes: &mut Vec<u8>,
) -> Result<()> {
    source
        .take(most as u64)
        .read_to_end(bytes)
        .map(drop)
        .map_err(|error| unreadable(name, &error))
}

pub(crate) fn check_size(name: &str, bytes: usize) -> Result<()> {
    check_size_within(name, bytes, MAX_INPUT_BYTES)
}

/// `is_split` says whether it is to be read in parts.
pub(crate) fn check_context_size(name: &str, bytes: usize, is_split: bool) -> Result<()> {
    if is_split {
        return check_size_within(name, bytes, MAX_SPLIT_BYTES);
    }
    check_size(name, bytes).map_err(|error| Error {
        hint: format!(
            "{}, or have up to {} MiB read in parts with --split",
            error.hint,
            MAX_SPLIT_BYTES >> 20
        ),
        ..error
    })
}

pub(crate) fn check_size_within(name: &str, bytes: usize, limit: usize) -> Result<()> {
    if bytes <= limit {
        return Ok(());
    }
    Err(Error::usage(
        format!("{name} is over the limit of {} MiB", limit >> 20),
        "give only the part that matters",
    ))
}

fn unreadable(name: &str, error: &std::io::Error) -> Error {
    Error::usage(
        format!("cannot read {name}: {error}"),
        "give the path of a text file that you may read",
    )
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark.
pub(crate) fn decode(bytes: &[u8], name: &str) -> Result<String> {
    let (encoding, mark) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((encoding_rs::UTF_8, 0));
    let (text, malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
    if text.contains('\0') {
        return Err(Error::usage(
            format!("{name} is binary, not text"),
            "give a text file, saved as UTF-8",
        ));
    }
    if malformed {
        let line = text
            .split('\u{fffd}')
            .next()
            .unwrap_or_default()
            .matches('\n')
            .count()
            + 1;
        let message = format!("{name} is not {} text (line {line})", encoding.name());
        return Err(Error::usage(
            message,
            "save it as UTF-8, or convert it with iconv",
        ));
    }
    Ok(text.into_owned())
}

/// The text with every line ending as a line feed.
pub(crate) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Whether a character could move a terminal's cursor, change its state or reorder what it shows.
pub(crate) fn is_control(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Anywhere in a line of a log, GitHub's runner takes what follows this for a command.
pub(crate) const RUNNER_COMMAND: &str = "##[";

/// Text that is safe to print: control characters are spelled out, as in `\u{1b}`.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) && !text.contains(RUNNER_COMMAND) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for c in text
        .replace("\r\n", "\n")
        .replace(RUNNER_COMMAND, "## [")
        .chars()
    {
        if is_control(c) {
            safe.extend(c.escape_unicode())
        } else {
            safe.push(c)
        }
    }
    Cow::Owned(safe)
}

/// The first few of `names`, with commas, and how many more there are.
pub(crate) fn some_of(names: &[String], most: usize) -> String {
    match names.split_at_checked(most) {
        Some((shown, rest)) if !rest.is_empty() => {
            format!("{} and {} more", shown.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

/// At most `limit` characters, ending in an ellipsis when some were left out.
pub(crate) fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    match text.chars().nth(limit) {
        None => Cow::Borrowed(text),
        Some(_) => Cow::Owned(
            text.chars()
                .take(limit.saturating_sub(1))
                .chain(['…'])
                .collect(),
        ),
    }
}

/// About `limit` characters from its start and its end, with a line between them that says how many are left out.
pub(crate) fn clip_middle(text: &str, limit: usize) -> Cow<'_, str> {
    let left_out = text.chars().count().saturating_sub(limit);
    if left_out == 0 {
        return Cow::Borrowed(text);
    }
    let start: String = text.chars().take(limit / 2).collect();
    let end: String = text.chars().skip(limit / 2 + left_out).collect();
    Cow::Owned(format!("{start}{}{end}", cut_mark(left_out, "character")))
}

/// The line that stands where so many of `unit` were left out.
pub(crate) fn cut_mark(count: usize, unit: &str) -> String {
    format!("\n[… {} left out …]\n", counted(count, unit))
}

/// What follows the last such line, or else all.
pub(crate) fn after_last_cut(text: &str) -> &str {
    text.rsplit(" left out …]").next().unwrap_or(text)
}

/// The text on one line, in at most `limit` characters.
pub(crate) fn one_line(text: &str, limit: usize) -> String {
    clip(
        &text
            .split_whitespace()
            .take(limit)
            .collect::<Vec<_>>()
            .join(" "),
        limit,
    )
    .into_owned()
}

/// A measured number, to four significant digits or as a whole number.
pub(crate) fn figure(value: f64) -> String {
    if value.fract() == 0.0 {
        // Adding zero takes the sign off a negative zero.
        return (value + 0.0).to_string();
    }
    let places = (3.0 - value.abs().log10().floor()).clamp(0.0, 20.0) as usize;
    format!("{value:.places$}")
}

/// `1 call`, `2 calls`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A question that names the candidate which `wrong` was most likely meant to be.
pub(crate) fn suggestion<'a>(
    wrong: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    nearest(wrong, candidates).map(|near| format!("did you mean `{near}`?"))
}

fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong = wrong.to_lowercase();
    let rated = candidates
        .into_iter()
        .map(|name| (strsim::normalized_damerau_levenshtein(&wrong, name), name));
    rated
        .filter(|(likeness, _)| *likeness >= 0.5)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// Whether `text` holds every one of `words`, in any case and any script.
pub(crate) fn mentions(text: &str, words: &str) -> bool {
    let text = text.to_lowercase();
    words
        .to_lowercase()
        .split_whitespace()
        .all(|word| text.contains(word))
}

/// The SHA-256 of `parts`, in hex. Where one part ends and the next begins is part of it.
pub(crate) fn digest(parts: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hex(&hasher.finalize())
}

/// The first 16 digits of [`digest`], which tell apart the texts of one run.
pub(crate) fn short_digest(parts: &[&str]) -> String {
    digest(parts)[..16].to_owned()
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A code fence that nothing in `text` can close.
pub(crate) fn fence_for(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(longest_run.max(2) + 1)
}

/// The inside of a code fence that encloses the whole text, or else the text.
pub(crate) fn unfenced(text: &str) -> &str {
    let trimmed = text.trim();
    let fence = &trimmed[..trimmed.len() - trimmed.trim_start_matches('`').len()];
    let inside = trimmed
        .split_once('\n')
        .and_then(|(_, rest)| rest.strip_suffix(fence));
    match inside {
        Some(inside) if fence.len() >= 3 && !inside.lines().any(|line| line.starts_with(fence)) => {
            inside.trim_end_matches(['\r', '\n'])
        }
        _ => text,
    }
}

/// Lower-case words, and overlapping pairs of characters for scripts that are written without spaces.
pub(crate) fn terms(text: &str) -> Vec<String> {
    let unspaced = |c: &char| matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}');
    let mut terms = Vec::new();
    for word in text.to_lowercase().split(|c: char| !c.is_alphanumeric()) {
        let letters: Vec<char> = word.chars().collect();
        for run in letters.chunk_by(|a, b| unspaced(a) == unspaced(b)) {
            let width = if run.iter().all(unspaced) {
                run.len().min(2)
            } else {
                run.len()
            };
            terms.extend(run.windows(width).map(String::from_iter));
        }
    }
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_editors_save() {
        assert_eq!(decode(b"\xef\xbb\xbfhi", "f").unwrap(), "hi");
        assert_eq!(decode(b"\xff\xfeh\0i\0", "f").unwrap(), "hi");
        assert_eq!(
            decode(b"a\0b", "f").unwrap_err().message,
            "f is binary, not text"
        );
        assert_eq!(
            decode(b"a\ncaf\xe9", "f").unwrap_err().message,
            "f is not UTF-8 text (line 2)"
        );
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(
            printable("a\x1b[2J\r\nb\u{9b}\tc\r"),
            "a\\u{1b}[2J\nb\\u{9b}\tc\\u{d}"
        );
    }

    #[test]
    fn only_a_fence_around_everything_is_removed() {
        assert_eq!(unfenced("```py\n  x = 1\n```\n"), "  x = 1");
        assert_eq!(unfenced("````\n```\nx\n```\n````"), "```\nx\n```");
        let two = "```\na\n```\nand\n```\nb\n```";
        assert_eq!(unfenced(two), two);
    }

    #[test]
    fn chinese_is_split_into_pairs() {
        assert_eq!(terms("SQL慢查询, ok"), ["sql", "慢查", "查询", "ok"]);
    }

    #[test]
    fn clips_by_characters() {
        assert_eq!(clip("思考思考", 3), "思考…");
        assert_eq!(one_line(" a\n b ", 3), "a b");
        assert_eq!(
            clip_middle("思考abc思考", 4),
            "思考\n[… 3 characters left out …]\n思考"
        );
    }
}
