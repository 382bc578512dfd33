//! Guesses the next tokens by finding the text's end earlier in the text. A repair mostly copies, and checking several
//! tokens in one pass costs far less than writing each in a pass of its own.

/// No longer match is looked for.
const LONGEST_MATCH: usize = 64;

/// What followed the longest earlier occurrence of the text's end, and of those the latest. The longer that match, the
/// more is ventured: a wrong guess wastes all that comes after it.
pub(super) fn draft(text: &[u32]) -> &[u32] {
    let matched = |end: usize| {
        let pairs = text[..end].iter().rev().zip(text.iter().rev());
        pairs
            .take(LONGEST_MATCH)
            .take_while(|(earlier, last)| earlier == last)
            .count()
    };
    let matches = (1..text.len()).map(|end| (matched(end), end));
    let (length, end) = matches.max().unwrap_or_default();
    // Up to three cost little, since memory holds up a pass of one token. The kernels take tokens in fours.
    let ventured = length.min(3 + length / 12 * 4);
    &text[end..text.len().min(end + ventured)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_match_is_continued_and_a_longer_one_further() {
        assert_eq!(
            draft(&[1, 2, 3, 4, 5, 6, 7, 0, 3, 4, 8, 9, 1, 2, 3, 4]),
            [5, 6, 7]
        );
        assert_eq!(draft(&[1, 2, 3, 4, 0, 1, 2, 5, 6, 0, 7, 1, 2]), [5, 6]);
        let source: Vec<u32> = (0..200).collect();
        let copying = [&source[..], &source[..100]].concat();
        assert_eq!(draft(&copying), &source[100..123]);
    }

    #[test]
    fn nothing_is_guessed_without_a_match() {
        for text in [&[][..], &[1], &[1, 2, 3]] {
            assert!(draft(text).is_empty());
        }
    }
}
