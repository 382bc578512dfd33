//! The dress that an answer comes in: emphasis, LaTeX and spacing.

use itertools::Itertools;

use crate::pattern::{Pattern, pattern};

const WRAPPERS: [(&str, &str); 7] = [
    ("**", "**"),
    ("`", "`"),
    ("$$", "$$"),
    ("$", "$"),
    ("\\(", "\\)"),
    ("\\[", "\\]"),
    ("\\text{", "}"),
];

/// In the order in which they are replaced.
#[rustfmt::skip]
const SPELLINGS: [(&str, &str); 31] = [
    ("\\\\", ";"), ("\\left", ""), ("\\right", ""), ("\\displaystyle", ""), ("\\!", ""), ("\\,", " "), ("\\;", " "),
    ("\\ ", " "), ("{,}", ","), ("\\dfrac", "\\frac"), ("\\tfrac", "\\frac"), ("^{\\circ}", "°"), ("^\\circ", "°"),
    ("\\%", "%"), ("\\$", "$"), ("\\times", "*"), ("\\cdot", "*"), ("\\div", "/"), ("\\pi", "π"), ("\\infty", "∞"),
    ("−", "-"), ("–", "-"), ("×", "*"), ("÷", "/"), ("²", "^2"), ("³", "^3"), ("½", " 1/2"), ("¼", " 1/4"), ("¾", " 3/4"),
    ("\\(", ""), ("\\)", ""),
];

static TEXT: Pattern = pattern!(r"\\(?:text|textbf|textrm|mathrm|mathbf|mbox)\{([^{}]*)\}");
static SHORT_ARGUMENTS: Pattern =
    pattern!(r"\\frac ?(?:([0-9])|\{([^{}]*)\}) ?(?:([0-9a-z])|\{([^{}]*)\})");
static ROOT: Pattern = pattern!(r"(?:\\sqrt|sqrt|√) ?(?:\{([^{}]*)\}|\(([^()]*)\)|([0-9]+|[a-z]))");
static POWER: Pattern = pattern!(r"\^\{(-?[0-9a-z]+)\}");
static PI: Pattern = pattern!(r"(^|[^a-z])pi($|[^a-z])");
/// Roots and fractions are rewritten from the inside, this many deep.
const NESTING: usize = 4;

/// The answer as it was written, without the emphasis, the formula marks and the full stop around it.
pub(super) fn undressed(answer: &str) -> &str {
    let mut core = answer.trim();
    loop {
        core = without_full_stop(core);
        let unwrapped = WRAPPERS.iter().find_map(|(open, close)| {
            let inside = core.strip_prefix(open)?.strip_suffix(close)?.trim();
            let is_one_piece = !inside.replace("\\$", "").contains(close)
                && inside.contains(char::is_alphanumeric);
            is_one_piece.then_some(inside)
        });
        match unwrapped {
            // What is quoted as code is meant to the letter.
            Some(inside) if core.starts_with('`') => return inside,
            Some(inside) => core = inside,
            None => return core,
        }
    }
}

/// The dot of `git add .`, `U.S.A.` or a pattern stays.
fn without_full_stop(text: &str) -> &str {
    let Some(rest) = text.strip_suffix(['.', '。']) else {
        return text;
    };
    let ends_a_word = rest.ends_with(char::is_alphabetic) && !rest.contains(['.', '\\']);
    let ends_a_figure = rest.ends_with(|c: char| c.is_ascii_digit() || "$)}]%`".contains(c))
        || rest.ends_with("**");
    let has_figure =
        rest.ends_with(char::is_alphabetic) && rest.contains(|c: char| c.is_ascii_digit());
    if ends_a_word || ends_a_figure || has_figure {
        rest
    } else {
        text
    }
}

/// One way of writing it, in lower case and without LaTeX: `\dfrac{1}{2}\text{ km}` is `1/2 km`.
pub(super) fn plain(answer: &str) -> String {
    let mut plain = undressed(answer.trim_end_matches(['✅', '✔', '✓', ' ']))
        .trim_matches(['"', '_'])
        .to_lowercase();
    plain = TEXT.replace_all(&plain, " $1").into_owned();
    if let Some(figure) = plain.trim_start().strip_prefix("negative ") {
        plain = format!("-{figure}");
    }
    for (written, meant) in SPELLINGS {
        plain = plain.replace(written, meant);
    }
    plain = PI.replace_all(&plain, "${1}π$2").into_owned();
    plain = POWER.replace_all(&plain, "^$1").into_owned();
    for _ in 0..NESTING {
        plain = ROOT.replace_all(&plain, "√($1$2$3)").into_owned();
        plain = SHORT_ARGUMENTS.replace_all(&plain, fraction).into_owned();
    }
    let spaced = plain.split_whitespace().join(" ");
    let is_factorial = spaced
        .trim_end_matches('!')
        .ends_with(|c: char| c.is_ascii_digit());
    spaced
        .trim_end_matches(|c| c == '.' || (c == '!' && !is_factorial))
        .into()
}

/// The space before it keeps `1\frac{1}{4}` from becoming eleven quarters.
fn fraction(found: &regex::Captures<'_>) -> String {
    let part = |short: usize, long: usize| {
        let text = found
            .get(short)
            .or(found.get(long))
            .map_or("", |part| part.as_str().trim());
        let is_sum = text.trim_start_matches('-').contains(['+', '-', '*', '/']);
        if is_sum {
            format!("({text})")
        } else {
            text.to_owned()
        }
    };
    format!(" {}/{}", part(1, 2), part(3, 4))
}

/// A space matters only between two letters or digits.
pub(super) fn without_idle_spaces(text: &str) -> String {
    let mut joined = String::new();
    for word in text.split_whitespace() {
        if joined.ends_with(|c: char| c.is_ascii_alphanumeric())
            && word.starts_with(|c: char| c.is_ascii_alphanumeric())
        {
            joined.push(' ');
        }
        joined += word;
    }
    joined
}

/// What is inside the braces that `text` starts with.
pub(super) fn braced(text: &str) -> Option<&str> {
    let mut depth = 0;
    text.strip_prefix('{')?;
    let end = text.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })?;
    text.get(1..end)
}

/// `\$1{,}200` is for a typesetter.
pub(super) fn without_escapes(boxed: &str) -> String {
    boxed
        .replace("\\$", "$")
        .replace("\\%", "%")
        .replace("{,}", ",")
        .replace("\\,", " ")
}
