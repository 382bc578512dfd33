//! Turns messages into a prompt, by the model's own chat template.
//!
//! The template is given a placeholder for each message's text. So no text can forge a turn, or be taken for a switch, as
//! SmolLM3's template would take the `/think` in a path.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use chrono::NaiveDate;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Kwargs, Serde};
use minijinja::{Environment, Error, ErrorKind, context};
use serde_json::{Value, json};

use super::vocabulary::Vocabulary;
use super::{Message, Request, Role, calls};
use crate::pattern::{Pattern, pattern};

/// For a file that has the tokens of ChatML, and no template.
const CHAT_ML: &str = "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n\
    {% endfor %}<|im_start|>assistant\n";
/// A template that tells the model the date is always given this one, so that a seed gives the same reply on any day.
const DATE: Option<NaiveDate> = NaiveDate::from_ymd_opt(2027, 1, 1);
/// A template comes with a model's file, and must not be able to run for ever.
const MOST_INSTRUCTIONS: u64 = 1_000_000;
/// It stands on both sides of a message's number. Unicode keeps it for a program's own use.
const PLACEHOLDER: char = '\u{fdd0}';

/// These tags mark what a model is trained on, and print nothing.
static TRAINING_TAG: Pattern = pattern!(r"(\{%-?) *(end)?generation *(-?%\})");

pub(super) struct Template(Environment<'static>);

impl Template {
    pub(super) fn new(
        source: Option<String>,
        [bos, eos]: [String; 2],
        vocabulary: &Vocabulary,
    ) -> Result<Self> {
        let source = source.or_else(|| vocabulary.token("<|im_start|>").map(|_| CHAT_ML.into()));
        let source = source.context("it has no chat template")?;
        let source = TRAINING_TAG
            .replace_all(&source, "$1 ${2}with $3")
            .into_owned();

        let mut environment = Environment::new();
        let mut syntax = SyntaxConfig::builder();
        syntax.trim_blocks(true).lstrip_blocks(true);
        environment.set_syntax(syntax.keep_trailing_newline(source == CHAT_ML).build()?);
        environment.set_fuel(Some(MOST_INSTRUCTIONS));
        environment
            .set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        environment.add_global("bos_token", bos);
        environment.add_global("eos_token", eos);
        environment.add_filter("tojson", plain_json);
        environment.add_function("strftime_now", formatted_date);
        environment.add_function("raise_exception", |message: String| {
            Err::<String, _>(Error::new(ErrorKind::InvalidOperation, message))
        });
        (environment.add_template_owned("chat", source))
            .context("its chat template cannot be read")?;
        Ok(Self(environment))
    }

    /// Whether it lists tools, asks for calls in the form of [`calls`], and shows their results.
    pub(super) fn takes(&self, tools: &[Value]) -> bool {
        let roles = [Role::User, Role::Assistant, Role::Tool];
        let frame = self.frame(&roles, tools, false).unwrap_or_default();
        let names = tools
            .iter()
            .filter_map(|tool| tool["function"]["name"].as_str());
        names
            .chain(calls::TAGS)
            .chain(["\"arguments\""])
            .all(|word| frame.contains(word))
    }

    /// The prompt, with a placeholder for each message's text.
    fn frame(&self, roles: &[Role], tools: &[Value], thinks: bool) -> Result<String> {
        let placeholder = |index: usize| format!("{PLACEHOLDER}{index}{PLACEHOLDER}");
        let turns = roles.iter().enumerate();
        let turns = turns.map(|(index, role)| json!({"role": role, "content": placeholder(index)}));
        let values = context! {
            messages => Serde(Vec::from_iter(turns)),
            tools => Serde(Some(tools).filter(|tools| !tools.is_empty())),
            add_generation_prompt => true,
            enable_thinking => thinks,
        };
        let frame = self.0.get_template("chat")?.render(values);
        let frame = frame.context("its chat template cannot be used")?;
        ensure!(
            (0..roles.len()).all(|index| frame.contains(&placeholder(index))),
            "its chat template leaves out a message"
        );
        Ok(frame)
    }

    /// Up to where the reply begins.
    pub(super) fn prompt(&self, request: &Request, vocabulary: &Vocabulary) -> Result<Vec<u32>> {
        let roles = Vec::from_iter(request.messages.iter().map(|message| message.role));
        let frame = self.frame(&roles, &request.tools, request.thinking_tokens > 0)?;
        // SmolLM3's template leaves these tags to its caller. Without them, the model takes a result for a new question.
        let [opening, closing] = calls::RESULT_TAGS;
        let content = |message: &Message| match message.role {
            Role::Tool if !frame.contains(opening) => {
                format!("{opening}\n{}\n{closing}", message.text)
            }
            _ => message.content(),
        };
        let contents = Vec::from_iter(request.messages.iter().map(content));
        let filled = |frame: &str| -> String {
            let pieces = frame.split(PLACEHOLDER).enumerate();
            let text_of =
                |number: &str| Some(contents.get(number.parse::<usize>().ok()?)?.as_str());
            let pieces = pieces.filter_map(|(index, piece)| {
                if index % 2 == 0 {
                    Some(piece)
                } else {
                    text_of(piece)
                }
            });
            pieces.collect()
        };
        let mut tokens = Vec::new();
        let mut rest = frame.as_str();
        while let Some((before, control, after)) = vocabulary.split_at_control(rest) {
            tokens.extend(vocabulary.encode(&filled(before))?);
            tokens.push(control);
            rest = after;
        }
        tokens.extend(vocabulary.encode(&filled(rest))?);
        ensure!(!tokens.is_empty(), "its chat template gives no prompt");
        Ok(tokens)
    }
}

/// Jinja's own filter escapes what HTML would read. The one that models are trained with does not.
fn plain_json(
    value: &minijinja::Value,
    indent: Option<minijinja::Value>,
    options: Kwargs,
) -> Result<String, Error> {
    let json = minijinja::filters::tojson(value, indent, options)?.to_string();
    let restore = |json: String, c: &str| json.replace(&format!("\\u{:04x}", c.as_bytes()[0]), c);
    Ok(["<", ">", "&", "'"].into_iter().fold(json, restore))
}

fn formatted_date(format: &str) -> Result<String, Error> {
    let time = DATE.unwrap_or_default().and_time(Default::default());
    let mut text = String::new();
    write!(text, "{}", time.format(format))?;
    Ok(text)
}
