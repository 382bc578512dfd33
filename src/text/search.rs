//! Finding words, and names that are nearly right.

/// A question that names the candidate which `wrong` was most likely meant to be.
pub(crate) fn suggestion<'a>(
    wrong: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let wrong = wrong.to_lowercase();
    let rated = candidates
        .into_iter()
        .map(|name| (strsim::normalized_damerau_levenshtein(&wrong, name), name));
    rated
        .filter(|(likeness, _)| *likeness >= 0.5)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, near)| format!("did you mean `{near}`?"))
}

/// Whether `text` holds every one of `words`, in any case and any script.
pub(crate) fn mentions(text: &str, words: &str) -> bool {
    let text = text.to_lowercase();
    words
        .to_lowercase()
        .split_whitespace()
        .all(|word| text.contains(word))
}

/// A line of `text` from a little before the first of `words`.
pub(crate) fn passage_with(text: &str, words: &str) -> String {
    const CHARS_BEFORE: usize = 12;
    const CHARS: usize = 100;
    let first = regex::escape(words.split_whitespace().next().unwrap_or_default());
    let search = regex::RegexBuilder::new(&first)
        .case_insensitive(true)
        .build();
    let at = search
        .ok()
        .and_then(|search| Some(search.find(text)?.start()));
    match text[..at.unwrap_or(0)]
        .char_indices()
        .nth_back(CHARS_BEFORE)
    {
        Some((start, _)) => format!("…{}", super::one_line(&text[start..], CHARS)),
        None => super::one_line(text, CHARS),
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
    fn chinese_is_split_into_pairs() {
        assert_eq!(terms("SQL慢查询, ok"), ["sql", "慢查", "查询", "ok"]);
    }
}
