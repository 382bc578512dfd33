//! A few words that suggest a dearer strategy than `sequential`. They choose only how to reason, never what the answer is.

use super::Choice;
use crate::task::Algorithm;

/// The strategy, what its cues suggest, and the cues. `^` stands for the start of the problem. The first row that fits wins.
const CUES: [(Algorithm, &str, &str); 3] = [
    (
        Algorithm::Dialectic,
        "a debate or a trade-off",
        "trade off|tradeoff|pros and cons|for and against|which is better|should we|^ should|^ debate|^ compare|\
         权衡|利弊|优缺点|是否应该|哪个更好",
    ),
    (
        Algorithm::Reflexion,
        "a puzzle",
        "puzzle|riddle|sudoku|next number|comes next|^ prove|^ debug|谜题|数独|逻辑题|找规律",
    ),
    (
        Algorithm::GraphOfThoughts,
        "design or brainstorming",
        "brainstorm|^ design|^ explore|alternatives to|some ways to|头脑风暴|设计一个",
    ),
];

/// An English cue is whole words, which may be in the plural.
pub(super) fn suggested_by(problem: &str) -> Option<Choice> {
    let words = problem.split(|c: char| !c.is_ascii_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let spaced = format!(" ^ {} ", words.join(" ").to_lowercase());
    let occurs = |cue: &&str| match cue.is_ascii() {
        true => spaced.contains(&format!(" {cue} ")) || spaced.contains(&format!(" {cue}s ")),
        false => problem.contains(cue),
    };
    CUES.iter().find_map(|&(strategy, suggests, cues)| {
        let cue = cues.split('|').find(occurs)?.trim_start_matches("^ ");
        let reason = format!("\"{cue}\" suggests {suggests}");
        Some(Choice { reason, strategy })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cues_are_whole_words_in_english_and_chinese() {
        for (problem, expected) in [
            (
                "What are the trade-offs of a monorepo?",
                Some(Algorithm::Dialectic),
            ),
            (
                "Should companies adopt a 4-day work week?",
                Some(Algorithm::Dialectic),
            ),
            ("微服务的利弊是什么", Some(Algorithm::Dialectic)),
            ("Solve this PUZZLE", Some(Algorithm::Reflexion)),
            ("Design a rate limiter", Some(Algorithm::GraphOfThoughts)),
            ("帮我设计一个缓存", Some(Algorithm::GraphOfThoughts)),
            ("Designate a driver", None),
            ("Summarize this design", None),
            ("How should I boil an egg?", None),
        ] {
            assert_eq!(
                suggested_by(problem).map(|choice| choice.strategy),
                expected,
                "{problem}"
            );
        }
    }
}
