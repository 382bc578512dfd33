//! Notices a reply that says one thing over and over. A small model does not leave such a loop, and on a CPU the way to
//! the token limit takes many minutes.

/// So much exact repetition is hardly ever meant.
const LEAST_TURNS: usize = 6;
const LEAST_TOKENS: usize = 512;

pub(super) fn ends_in_circles(tokens: &[u32]) -> bool {
    (1..=tokens.len() / LEAST_TURNS).any(|period| {
        let backwards = tokens.iter().rev();
        let repeated = (backwards.clone().zip(backwards.skip(period)))
            .take_while(|(token, earlier)| token == earlier)
            .count();
        period + repeated >= LEAST_TOKENS.max(period * LEAST_TURNS)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_an_opening(period: u32, length: usize) -> Vec<u32> {
        (1000..1300)
            .chain((0..period).cycle().take(length))
            .collect()
    }

    #[test]
    fn a_loop_is_seen_once_it_is_long_and_has_turned_often() {
        for (period, length) in [(1, 512), (7, 512), (150, 900)] {
            assert!(ends_in_circles(&after_an_opening(period, length)));
            assert!(!ends_in_circles(&after_an_opening(period, length - 1)));
        }
    }

    #[test]
    fn rows_that_differ_in_one_token_are_no_loop() {
        let rows: Vec<u32> = (100..400).flat_map(|row| (0..20).chain([row])).collect();
        assert!(!ends_in_circles(&rows[..rows.len() - 1]));
        assert!(!ends_in_circles(&[]));
    }
}
