//! What a problem's own words say about the strategy that it needs.

use super::Choice;
use crate::answer::{self, Form};
use crate::run::Brief;
use crate::task::Algorithm;

struct Cues {
    strategy: Algorithm,
    suggest: &'static str,
    /// These hold even in a question that opens like one about a fact.
    firm: &'static str,
    /// These may as well be what a question of fact is about: "Who won the debate?"
    loose: &'static str,
}

/// Earlier rows win a tie.
const CUES: [Cues; 3] = [
    Cues {
        strategy: Algorithm::Dialectic,
        suggest: "a debate or a trade-off",
        firm: "trade off|tradeoff|pros and cons|for and against|which is better|is it better|is it worth|is it ethical|\
               权衡|利弊|优缺点|取舍|是否应该|应不应该|该不该|哪个更好",
        loose: "debate|versus|vs|better than|argue|controversial|ethical|辩论|争议|对比",
    },
    Cues {
        strategy: Algorithm::Reflexion,
        suggest: "a puzzle",
        firm: "puzzle|riddle|brain teaser|brainteaser|sudoku|next number|next term|next letter|missing number|comes next|\
               谜题|谜语|脑筋急转弯|数独|智力题|逻辑题|找规律",
        loose: "prove|proof|debug|证明|调试",
    },
    Cues {
        strategy: Algorithm::GraphOfThoughts,
        suggest: "design or brainstorming",
        firm: "brainstorm|brainstorming|some ways to|some ideas|alternatives to|头脑风暴|创意|点子",
        loose: "design|designing|architect|architecture|ideas|explore|alternatives|ways to|设计|架构|方案|探索",
    },
];

/// The problem may call for judgement, though nothing says of which kind.
const HINTS: &str =
    "best way|best approach|recommend|strategy|plan|decide|choose|should|opinion|建议|计划";
const FACT_OPENINGS: &str = "who|whom|whose|when|where|what is|what s|what are|what was|what were|what does|what did|\
                             what year|which|in which|in what|how do i|how to|tell me who|tell me what|tell me when|tell me where|name|define|is|are|was|were|does|did|do";
/// In a problem that opens with one of these, any cue belongs to the material: "Summarise this design".
const CHORES: &str = "summarize|summarise|translate|convert|rename|proofread|list|rewrite|reformat|extract|sort|count|define|explain|implement|what does";
const FACT_WORDS: &str = "是谁|是什么|什么是|哪一年|在哪";
/// A sum, or work on a word, that is asked for with no digit: "What is the tenth prime?"
const TOOL_WORK: &str = "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|\
                         seventeen|eighteen|nineteen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand|\
                         million|billion|number|digit|prime|factorial|root|pi|\
                         times|plus|minus|multiplied|divided|squared|cubed|sine|cosine|tangent|logarithm|\
                         upper|lower|uppercase|lowercase|sha|\
                         letter|character|vowel|backward|reverse|reversed|palindrome|anagram|hash|length";
const OPENING_QUOTES: [char; 5] = ['"', '\'', '`', '“', '‘'];
/// A question of so many words that asks for a figure tells a story, and its sums are small ones.
const WORD_PROBLEM_WORDS: usize = 16;
/// Sums with a number of so many digits are a calculator's work in any story.
const LONG_NUMBER_DIGITS: usize = 8;

pub(super) struct Reading {
    pub(super) choice: Choice,
    /// The model may be asked for its opinion. It never is about a sum, a fact or code.
    pub(super) is_in_doubt: bool,
}

/// An English cue is whole words, which may be in the plural.
struct Wording<'a> {
    problem: &'a str,
    spaced: String,
}

pub(super) fn read(problem: &str, form: Form) -> Reading {
    let wording = Wording::of(problem);
    let has_one_answer = match form {
        Form::Code => Some("it asks for code"),
        Form::Number | Form::Short => Some("it has one short answer"),
        _ if answer::asks_for_quantity(problem) => Some("it asks for a figure"),
        _ if wording.opens_with(CHORES) => Some("it is a plain task"),
        _ if wording.is_mostly_figures() => Some("it has one short answer"),
        Form::Json | Form::Document | Form::Open => None,
    };
    let is_fact = wording.asks_for_fact();

    let mut most = 0;
    let mut choice = None;
    for cues in &CUES {
        if has_one_answer.is_some() && cues.strategy != Algorithm::Reflexion {
            continue;
        }
        let mut found = wording.found(cues.firm);
        if cues.strategy == Algorithm::Dialectic && wording.asks_what_ought_to_be() {
            found.push("should");
        }
        if !is_fact {
            found.extend(wording.found(cues.loose));
        }
        if cues.strategy == Algorithm::Dialectic && wording.opens_with("compare|please compare") {
            found.push("compare");
        }
        if found.len() > most {
            most = found.len();
            choice = Some(Choice {
                reason: format!("\"{}\" suggests {}", found[0], cues.suggest),
                strategy: cues.strategy,
            });
        }
    }
    let reason = has_one_answer.unwrap_or("nothing suggests a debate, a puzzle or a design");
    Reading {
        is_in_doubt: choice.is_none()
            && has_one_answer.is_none()
            && !is_fact
            && !wording.found(HINTS).is_empty(),
        choice: choice.unwrap_or(Choice {
            reason: reason.into(),
            strategy: Algorithm::Sequential,
        }),
    }
}

/// For code, word problems and plain facts, a list of tools would double the prompt and lead a weak model astray.
pub(crate) fn does_without_tools(brief: &Brief) -> bool {
    let problem = &brief.problem;
    let form = brief.form();
    let has_long_number =
        |word: &str| word.matches(|c: char| c.is_ascii_digit()).count() >= LONG_NUMBER_DIGITS;
    let is_word_problem = (form == Form::Number || answer::asks_for_quantity(problem))
        && brief.context.is_empty()
        && problem.split_whitespace().count() >= WORD_PROBLEM_WORDS
        && !problem.split_whitespace().any(has_long_number);
    form == Form::Code || is_word_problem || asks_for_plain_fact(brief)
}

/// A fact with nothing in it to work out, count or take apart.
fn asks_for_plain_fact(brief: &Brief) -> bool {
    let problem = &brief.problem;
    let wording = Wording::of(problem);
    let has_material = !brief.context.is_empty()
        || !brief.earlier.is_empty()
        || problem.contains(char::is_numeric)
        || problem
            .split_whitespace()
            .any(|word| word.starts_with(OPENING_QUOTES))
        || answer::asks_for_quantity(problem)
        || !wording.found(TOOL_WORK).is_empty();
    // Chinese numerals are words, so there a sum cannot be told from a fact.
    wording.opens_with(FACT_OPENINGS)
        && wording.asks_for_fact()
        && !has_material
        && read(problem, brief.form()).choice.strategy == Algorithm::Sequential
}

impl<'a> Wording<'a> {
    fn of(problem: &'a str) -> Self {
        let words: Vec<_> = problem
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        Self {
            problem,
            spaced: format!(" {} ", words.join(" ").to_lowercase())
                .replace(" vs code ", " vscode "),
        }
    }

    fn found(&self, cues: &'static str) -> Vec<&'static str> {
        let occurs = |cue: &&str| {
            if cue.is_ascii() {
                self.spaced.contains(&format!(" {cue} "))
                    || self.spaced.contains(&format!(" {cue}s "))
            } else {
                self.problem.contains(cue)
            }
        };
        cues.split('|').filter(occurs).collect()
    }

    fn opens_with(&self, openings: &str) -> bool {
        openings
            .split('|')
            .any(|opening| self.spaced.starts_with(&format!(" {opening} ")))
    }

    /// As in "Compare 9.11 and 9.9".
    fn is_mostly_figures(&self) -> bool {
        let words = self.problem.split_whitespace();
        let figures = words
            .clone()
            .filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        figures.count() * 2 >= words.count().max(4)
    }

    fn asks_for_fact(&self) -> bool {
        let opens_so = self.opens_with(FACT_OPENINGS);
        let asks_for_view = !self
            .found("best way|best approach|should we|better than")
            .is_empty();
        (opens_so || !self.found(FACT_WORDS).is_empty()) && !asks_for_view
    }

    /// "Should we …?" does. "How should I boil an egg?" does not.
    fn asks_what_ought_to_be(&self) -> bool {
        let mut clauses = self.problem.split(['.', '?', '!', ':', ',', '\n']);
        clauses.any(|clause| clause.trim_start().to_lowercase().starts_with("should "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reading(problem: &str) -> Reading {
        read(problem, Form::of(problem, []))
    }

    #[test]
    fn a_fact_does_without_tools_unless_one_could_help() {
        let does_without = |problem: &str| {
            does_without_tools(&Brief {
                problem: problem.into(),
                ..Brief::default()
            })
        };
        for fact in ["What is Peru's capital?", "Who wrote Emma?"] {
            assert!(does_without(fact), "{fact}");
        }
        for work in [
            "What is 47 * 86?",
            "Is 2100 a leap year?",
            "What is MCMXCIV times XLII?",
            "What is strawberry in upper case?",
            "What is the best way to learn Rust?",
            "What is the tenth prime?",
            "What is seventeen multiplied by ninety-three?",
            "三十七乘以四十八是什么",
            "What is 'rtk' in Morse code?",
            "Is level a palindrome?",
            "Which month is longest, and how many hours has it?",
            "What are some ways to reduce churn?",
        ] {
            assert!(!does_without(work), "{work}");
        }
        assert!(!does_without_tools(&Brief {
            problem: "Who sold most?".into(),
            context: vec![crate::run::Source::new("sales.csv", "Ann,3")],
            ..Brief::default()
        }));
    }

    #[test]
    fn cues_are_whole_words_in_english_and_chinese() {
        for (problem, expected) in [
            (
                "What are the trade-offs of a monorepo?",
                Algorithm::Dialectic,
            ),
            (
                "Should companies adopt a 4-day work week?",
                Algorithm::Dialectic,
            ),
            (
                "Compare Postgres and MongoDB for our shop",
                Algorithm::Dialectic,
            ),
            ("微服务的利弊是什么", Algorithm::Dialectic),
            ("Solve this PUZZLE", Algorithm::Reflexion),
            (
                "What is the next number in the sequence 2, 6, 12, 20, 30?",
                Algorithm::Reflexion,
            ),
            (
                "Design a rate limiter for 10,000 users",
                Algorithm::GraphOfThoughts,
            ),
            (
                "Design a query cache for our shop",
                Algorithm::GraphOfThoughts,
            ),
            ("帮我设计一个缓存", Algorithm::GraphOfThoughts),
            ("Improve the designated CSVs", Algorithm::Sequential),
        ] {
            assert_eq!(reading(problem).choice.strategy, expected, "{problem}");
        }
    }

    #[test]
    fn a_sum_a_fact_or_code_stays_cheap_whatever_words_it_holds() {
        for problem in [
            "Ann plans a debate, red vs blue, with 3 teams of 4. How many should she choose?",
            "Should I pay 15% or 20% on $40? How much is the difference?",
            "Who won the 1960 debate of Kennedy vs Nixon?",
            "What is the best-selling design of chair?",
            "Compare 9.11 and 9.9",
            "Open a folder in VS Code",
            "Design a SQL query that finds duplicate emails",
            "Explain the bias-variance trade-off",
            "How do I compare two strings in Java?",
            "Write a Rust struct to compare two versions",
            "Implement compare(a, b) for semver strings",
            "Tell me who directed Kramer vs. Kramer",
            "Summarize this design document.",
            "Translate to French: Should we go?",
            "What does trade-off mean?",
            "Write a function to compare two versions, and choose the best design",
            "def compare(a, b):\n    \"\"\"Should we argue? Pros and cons.\"\"\"",
        ] {
            let Reading {
                choice,
                is_in_doubt,
            } = reading(problem);
            assert_eq!(
                (choice.strategy, is_in_doubt),
                (Algorithm::Sequential, false),
                "{problem}"
            );
        }
        assert!(reading("Recommend a way to move our team to a monorepo").is_in_doubt);
    }
}
