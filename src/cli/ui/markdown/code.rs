//! Code in the terminal's own colours, so that it suits any theme.

use std::sync::LazyLock;

use console::{Color, style};
use syntect::easy::ScopeRegionIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

pub(super) const MARGIN: &str = "  ";
/// A grammar's patterns may take far more than linear time, so colour ends at a longer line.
const LONGEST_LINE: usize = 500;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_newlines);
/// The first that fits counts.
static COLOURS: LazyLock<Vec<(Scope, Color)>> = LazyLock::new(|| {
    let colours = [
        ("comment", Color::Color256(244)),
        ("string", Color::Green),
        ("markup.inserted", Color::Green),
        ("markup.deleted", Color::Red),
        ("constant", Color::Yellow),
        ("keyword", Color::Magenta),
        ("storage", Color::Magenta),
        ("entity", Color::Cyan),
        ("support", Color::Cyan),
    ];
    let scoped = |(name, colour)| Some((Scope::new(name).ok()?, colour));
    colours.into_iter().filter_map(scoped).collect()
});

/// It holds nothing where there is no colour, or no grammar for the language.
pub(super) struct Highlighter(Option<(ParseState, ScopeStack)>);

impl Highlighter {
    /// `info` is what follows the fence.
    pub(super) fn of(info: &str) -> Self {
        let language = match info.split([' ', ',']).next().unwrap_or_default() {
            "typescript" | "ts" | "tsx" | "jsx" => "js",
            "shell" | "zsh" => "sh",
            "csharp" => "cs",
            language => language,
        };
        let is_wanted = console::colors_enabled() && !language.is_empty();
        let syntax = is_wanted
            .then(|| SYNTAXES.find_syntax_by_token(language))
            .flatten();
        Self(syntax.map(|syntax| (ParseState::new(syntax), ScopeStack::new())))
    }

    /// `line` has its line feed, and the result has none.
    pub(super) fn line(&mut self, line: &str) -> String {
        let coloured = self.coloured(line).unwrap_or_else(|| {
            self.0 = None;
            line.into()
        });
        format!("{MARGIN}{coloured}").trim_end().into()
    }

    fn coloured(&mut self, line: &str) -> Option<String> {
        let (state, stack) = self.0.as_mut().filter(|_| line.len() <= LONGEST_LINE)?;
        let changes = state.parse_line(line, &SYNTAXES).ok()?;
        let mut coloured = String::new();
        for (text, change) in ScopeRegionIterator::new(&changes, line) {
            stack.apply(change).ok()?;
            let text = text.trim_end_matches('\n');
            let fits = |(kind, _): &&(Scope, Color)| {
                stack
                    .as_slice()
                    .iter()
                    .any(|scope| kind.is_prefix_of(*scope))
            };
            match COLOURS
                .iter()
                .find(fits)
                .filter(|_| !text.trim().is_empty())
            {
                Some((_, colour)) => coloured += &style(text).fg(*colour).to_string(),
                None => coloured += text,
            }
        }
        Some(coloured)
    }
}
