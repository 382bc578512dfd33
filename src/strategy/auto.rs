//! Chooses a strategy for a problem.

use serde::{Deserialize, Serialize};

use super::Algorithm;
use super::params;
use crate::config::Kind;
use crate::model::shape::Shape;
use crate::run::{Event, EventKind, Flow, Question, Run};

params! {
    /// Choose the strategy by cue words, without a model call
    quick_select: bool = false, Kind::Switch;
}

pub(super) const CHOICES: [Algorithm; 4] = [
    Algorithm::Sequential,
    Algorithm::GraphOfThoughts,
    Algorithm::Reflexion,
    Algorithm::Dialectic,
];

/// Earlier rows win a tie.
const CUES: [(Algorithm, &str, &str); 3] = [
    (
        Algorithm::Dialectic,
        "a debate or a trade-off",
        "debate|trade off|tradeoff|pros and cons|for and against|versus|vs|should we|should i|which is better|better than|argue|\
         controversial|ethical|compare|辩论|权衡|利弊|优缺点|取舍|是否应该|应不应该|该不该|哪个更好|争议|对比",
    ),
    (
        Algorithm::Reflexion,
        "a puzzle",
        "puzzle|riddle|brain teaser|brainteaser|sudoku|prove|proof|debug|谜题|谜语|脑筋急转弯|数独|证明|智力题|逻辑题|调试",
    ),
    (
        Algorithm::GraphOfThoughts,
        "design or brainstorming",
        "design|designing|brainstorm|brainstorming|architect|architecture|ideas|explore|alternatives|ways to|设计|头脑风暴|架构|创意|方案|探索|点子",
    ),
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Selection {
    method: How,
    pub(crate) reason: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum How {
    Cues,
    Model,
    Check,
}

#[derive(Deserialize)]
struct Choice {
    reason: String,
    strategy: Algorithm,
}

pub(super) async fn select(run: &Run, params: Params) -> Flow<(Algorithm, Selection)> {
    let (method, Choice { reason, strategy }) = if run.brief.checked {
        (
            How::Check,
            Choice {
                reason: "there is a check to learn from".into(),
                strategy: Algorithm::Reflexion,
            },
        )
    } else if !params.quick_select
        && let Some(choice) = run.ask("select", &question()).await?
    {
        (How::Model, choice)
    } else {
        (How::Cues, by_cues(&run.brief.problem))
    };
    run.emit(
        "selected",
        Event::new(
            EventKind::Progress,
            format!("{}: {reason}", strategy.command()),
        )
        .of("auto"),
    );
    Ok((strategy, Selection { method, reason }))
}

fn question() -> Question {
    let instruction = "Do not solve this. Weigh how complex it is, how far reasonable people would disagree, and how much it \
        needs exploring. Then choose the cheapest strategy that will do, and give the reason in one sentence.\n\
        sequential_thinking: the path is clear (about 2 calls)\n\
        reflexion: one right answer that is easy to get wrong (up to 6 calls)\n\
        dialectic_reason: contested, or a trade-off (up to 22 calls)\n\
        graph_of_thoughts: many approaches to explore (about 20 calls)";
    let shape = Shape::object([
        ("reason", Shape::Text(Some(300))),
        ("strategy", Shape::choice(CHOICES.map(Algorithm::name))),
    ]);
    Question::new("planner", "", instruction, shape).sized(256)
}

fn by_cues(problem: &str) -> Choice {
    let words: Vec<_> = problem
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let spaced = format!(" {} ", words.join(" ").to_lowercase());
    let occurs = |cue: &&str| {
        if cue.is_ascii() {
            ["", "s"]
                .iter()
                .any(|plural| spaced.contains(&format!(" {cue}{plural} ")))
        } else {
            problem.contains(cue)
        }
    };
    let found = CUES.iter().rev().map(|(strategy, kind, cues)| {
        (
            cues.split('|').filter(occurs).collect::<Vec<_>>(),
            strategy,
            kind,
        )
    });
    match found.max_by_key(|(cues, ..)| cues.len()) {
        Some((cues, strategy, kind)) if !cues.is_empty() => Choice {
            reason: format!("\"{}\" suggests {kind}", cues[0]),
            strategy: *strategy,
        },
        _ => Choice {
            reason: "nothing suggests a debate, a puzzle or a design".into(),
            strategy: Algorithm::Sequential,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cues_are_whole_words_in_english_and_chinese() {
        for (problem, expected) in [
            (
                "What are the trade-offs of a monorepo?",
                Algorithm::Dialectic,
            ),
            ("微服务的利弊是什么", Algorithm::Dialectic),
            ("Solve this PUZZLE", Algorithm::Reflexion),
            ("帮我设计一个缓存", Algorithm::GraphOfThoughts),
            ("Improve the designated CSVs", Algorithm::Sequential),
        ] {
            assert_eq!(by_cues(problem).strategy, expected, "{problem}");
        }
    }
}
