//! An answer by a program that the model writes, and a tool runs.

use serde::{Deserialize, Serialize};

use super::ballot::{Sample, Way};
use super::cards::{Card, Cards, Layout, ToCards};
use super::{Descriptor, Method, Report, Strategy, parameters, put_forward};
use crate::agent::{Conversation, Fault, Question, Received, Tools};
use crate::answer::{self, Gist};
use crate::config::Kind;
use crate::pattern::{Pattern, pattern};
use crate::run::{Best, Event, Flow, Opening, Particulars, Prompt, Run, Spread};
use crate::store::Status;
use crate::text;
use crate::tool::{Effect, ToolCall, ToolId, Workbench};

/// Each further rule makes a small model write more, and worse.
const IN_PYTHON: &str = "Write a short Python program that computes this from the given facts, and leaves the result in the \
    variable `answer`. Reply with only the code.";
const VALUE_OF_OPTION: &str = " The result is the value itself, written as the options write it.";
const AS_EXPRESSION: &str = "Write one arithmetic expression that computes this from the given facts. Reply with only that.";
/// Before the result, which neither what the program prints nor a warning can then be taken for.
const MARK: &str = "answer =";
const ERROR_CHARS: usize = 600;

static COMMENT_OR_TEXT: Pattern =
    pattern!(r#"(?m)#.*$|"[^"\n]*"|'[^'\n]*'|\b(?:print|str|int|float|get)\("#);
static ASSIGNMENT: Pattern = pattern!(r"\banswer\b[^=\n]*=");
static OPERATION: Pattern = pattern!(r"[\w)\]] *[-+*/%^<>!]|[=!]=|\w\(|\b(?:for|while|in)\b");

parameters! {
    struct Program {
        /// How often a program that fails is sent back
        max_repairs: usize = 1, Kind::Whole(0, 10), untrusted: Narrow;
    }
}

/// What came of asking for a program.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Computation {
    code: String,
    #[serde(skip)]
    pub(crate) result: Option<String>,
    /// It has run, and computes nothing: it gives up, or only states its answer.
    #[serde(skip)]
    pub(crate) is_idle: bool,
}

/// It is what an evaluation holds `auto` against, besides the plain call.
impl Strategy for Program {
    const DESCRIPTOR: Descriptor = Descriptor {
        has_tools_by_default: true,
        ..Descriptor::named("program")
    };

    type Detail = Computation;

    async fn reason(&self, run: &Run, _: &Method) -> Report<Computation> {
        let (mut detail, mut best) = (Computation::default(), Best::default());
        let ending = self.answer(run, &mut detail, &mut best).await;
        Report {
            ending,
            best,
            detail,
        }
    }
}

impl Program {
    /// The tool that would run it.
    pub(crate) fn runner(run: &Run) -> Option<ToolId> {
        let mut tools = run.brief().tools.iter().copied();
        let python = tools.clone().find(|tool| tool.effect() == Effect::RunsCode);
        python.or_else(|| tools.find(|tool| tool.is_calculator()))
    }

    async fn answer(&self, run: &Run, detail: &mut Computation, best: &mut Best) -> Flow<Status> {
        let runner = Self::runner(run).ok_or_else(|| {
            let hint = "leave `code_exec` or `calculator` on";
            crate::Error::usage("there is no tool to run a program", hint)
        })?;
        *detail = self.compute(run, runner, 1).await?;
        let Some(result) = &detail.result else {
            return Ok(Status::Unsettled);
        };
        let option = answer::as_option(result, &run.brief().problem);
        let evaluation =
            put_forward(run, "answer", option.as_ref().unwrap_or(result), best).await?;
        Ok(Status::of(&evaluation, true).unwrap_or(Status::Unsettled))
    }

    /// The run's program of this `number`. Each is drawn apart from the others.
    pub(crate) async fn compute(
        &self,
        run: &Run,
        runner: ToolId,
        number: usize,
    ) -> Flow<Computation> {
        let run = &run.within(&format!("program/{number}"));
        let question = WriteProgram {
            is_expression: runner.is_calculator(),
            has_options: answer::lists_options(&run.brief().problem),
            spread: if number == 1 {
                Spread::None
            } else {
                Spread::Moderate
            },
        };
        let mut tools = Tools::default();
        let mut conversation = Conversation::new(run, "", &question, &tools);
        let mut computation = Computation::default();
        for turn in 0..=self.max_repairs {
            let Some(code) = conversation.reply(&mut tools).await? else {
                break;
            };
            computation.code = code.trim().into();
            let names_answer = ASSIGNMENT.is_match(&code);
            let input = match names_answer {
                false => code,
                true => format!("{}\nprint({MARK:?}, answer)", code.trim_end()),
            };
            let call = ToolCall {
                tool: runner,
                input,
            };
            let ran = (run.use_tool(&format!("run/{turn}"), call, &Workbench::default())).await?;
            if ran.success {
                let lines = ran
                    .output
                    .lines()
                    .take_while(|line| !line.starts_with("STDERR:"));
                let printed = match (question.is_expression, names_answer) {
                    (true, _) => ran.output.rsplit('≈').next(),
                    (false, true) => ran
                        .output
                        .lines()
                        .rev()
                        .find_map(|line| line.strip_prefix(MARK)),
                    (false, false) => lines.filter(|line| !line.is_empty()).last(),
                };
                computation.result = printed.and_then(value_in);
                computation.is_idle = computation.result.is_none() || !computes(&computation.code);
                break;
            }
            let error = text::clip_middle(&ran.said(), ERROR_CHARS).into_owned();
            conversation.say(
                &format!("It failed:\n{error}\nGive it again, mended."),
                true,
            );
        }
        Ok(computation)
    }
}

impl Computation {
    /// A result that is none of the problem's options has no vote. One that `others` give rounded is taken as theirs.
    pub(crate) fn into_sample(self, run: &Run, others: &[Sample]) -> Sample {
        let problem = &run.brief().problem;
        let result = self.result.filter(|_| !self.is_idle);
        let answer = match answer::lists_options(problem) {
            true => result.and_then(|result| answer::as_option(&result, problem)),
            false => result,
        };
        let mut sample = Sample {
            number: others.len() + 1,
            way: Way::Program,
            thoughts: vec![self.code],
            ..Sample::default()
        };
        if let Some(answer) = answer {
            let exact = Gist::of(&answer, problem);
            let mut gists = others.iter().filter_map(|other| other.gist.as_ref());
            sample.gist = Some(
                gists
                    .find(|gist| gist.is_rounding_of(&exact))
                    .cloned()
                    .unwrap_or(exact),
            );
            let label = sample.label();
            run.report(
                &format!("answer/{label}"),
                Event::answer(&label, &answer).with(Particulars::ByProgram),
            );
            sample.answer = Some(answer);
        }
        sample
    }
}

/// What Python has printed, as a person would write it.
fn value_in(printed: &str) -> Option<String> {
    static TEXTS: Pattern = pattern!(r#"^\[(?:(?:'[^']*'|"[^"]*")(?:, |\]$))+$"#);
    static TEXT: Pattern = pattern!(r#"'([^']*)'|"([^"]*)""#);
    let printed = printed.trim().trim_end_matches(" 00:00:00");
    if TEXTS.is_match(printed) {
        let items = TEXT
            .captures_iter(printed)
            .map(|found| found.extract::<1>().1[0]);
        return Some(itertools::join(items, ", "));
    }
    match printed.parse::<f64>() {
        // The last digits of a float are the noise of its sums.
        Ok(float) if printed.contains('.') && float.abs() < 1e11 => format!("{float:.12e}")
            .parse::<f64>()
            .ok()
            .map(|float| float.to_string()),
        _ => Some(printed.to_owned()).filter(|printed| !["", "None"].contains(&printed.as_str())),
    }
}

/// A program that only assigns its answer is the model's word once more.
fn computes(code: &str) -> bool {
    OPERATION.is_match(&COMMENT_OR_TEXT.replace_all(code, "x"))
}

struct WriteProgram {
    is_expression: bool,
    has_options: bool,
    spread: Spread,
}

impl Question for WriteProgram {
    const KIND: &str = "write_program";
    type Reply = String;

    fn prompt(&self) -> Prompt {
        let how = if self.is_expression {
            AS_EXPRESSION
        } else {
            IN_PYTHON
        };
        Prompt {
            role: "programmer".into(),
            instruction: how.to_owned()
                + if self.has_options {
                    VALUE_OF_OPTION
                } else {
                    ""
                },
            opening: Opening::Bare,
            ends_with_block: true,
            size: 1024,
            may_repeat_input: true,
            is_dispensable: true,
            spread: self.spread,
            ..Prompt::default()
        }
    }

    /// A later block may show what it is thought to print.
    fn read(&self, received: &Received<'_>) -> Result<String, Fault> {
        let prose = received.prose()?;
        let first = answer::code_blocks(prose).into_iter().next();
        Ok(first.unwrap_or_else(|| prose.into()))
    }
}

impl ToCards for Computation {
    fn cards(&self, _: Option<&str>) -> Cards {
        Cards::new(
            Layout::List,
            vec![Card {
                is_code: true,
                ..Card::new("program", "program", &self.code)
            }],
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_printed_value_is_written_as_a_person_would() {
        for (printed, value) in [
            ("18.000000000000004", Some("18")),
            ("0.30000000000000004", Some("0.3")),
            ("18446744073709551617", Some("18446744073709551617")),
            ("['a', \"o'clock\"]", Some("a, o'clock")),
            ("[1, 2]", Some("[1, 2]")),
            ("None", None),
        ] {
            assert_eq!(value_in(printed).as_deref(), value);
        }
    }

    #[test]
    fn to_state_an_answer_is_not_to_compute_it() {
        for code in ["answer = 2 * 3", "answer = len(items)", "47 * 86"] {
            assert!(computes(code), "{code}");
        }
        for code in [
            "year = -44  # 2 + 2\nanswer = year\nprint(answer)",
            "answer = '01/02/2020'",
            "answer = str(winners.get(2018))",
        ] {
            assert!(!computes(code), "{code}");
        }
    }
}
