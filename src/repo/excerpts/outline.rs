//! Cuts a file into its definitions, by indentation and by the words with which most languages begin one.

use std::ops::Range;

use crate::pattern::{Pattern, pattern};

/// A definition that is larger is cut into parts, as is whatever lies between definitions.
const WHOLE_DEFINITION_BYTES: usize = 10_000;
const PART_BYTES: usize = 2500;
const DEEPEST_NESTING: usize = 8;
/// A line that is longer defines nothing that a person has written.
const LONGEST_HEADER: usize = 400;

const MODIFIERS: &str = "pub export default async unsafe extern public private protected internal static final abstract sealed open \
    override data inline suspend partial declare";
const CONTAINERS: &str =
    "class impl trait mod module object namespace interface defmodule extension";
const OTHER_KEYWORDS: &str =
    "def defp fn func function fun sub struct enum union type record macro_rules";
const VARIABLE_KEYWORDS: &str = "const let var val";
const STATEMENTS: &str =
    "if else for while switch catch return match do try with using lock synchronized new await";

/// As in `func (r *Route) Match(`.
static METHOD_OF: Pattern = pattern!(r"^func \((?:\w+ )?\*?(\w+)[^)]*\) (\w+)");
/// As in `int size(List items) {`, in the languages that have no keyword for it.
static SIGNATURE: Pattern = pattern!(r"^(?:[\w<>\[\],.*&:?~ ]*[ *&:])?(\w+)\([^;=]*$");
static ASSIGNED: Pattern = pattern!(r"^(\w+) *(?::[^=]*)?=[^=]");
/// As in `it("adds", () => {`.
static TITLED: Pattern = pattern!(r#"^(describe|it|test)[\w.]*[( ]["'`]([^"'`]+)"#);

/// Together, a file's pieces hold each of its lines that is not blank once.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::repo) struct Piece<'a> {
    /// From 0.
    pub(in crate::repo) lines: Range<usize>,
    /// Of what it defines, or else empty.
    pub(in crate::repo) name: &'a str,
    /// Of the class or the type that this belongs to, or else empty.
    pub(in crate::repo) owner: &'a str,
}

struct Header<'a> {
    name: &'a str,
    receiver: Option<&'a str>,
    has_members: bool,
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
}

/// Without the comments, and the strings that take several lines.
pub(super) fn statements<'a>(lines: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let outside_strings = lines
        .iter()
        .zip(depths_of(lines))
        .filter_map(|(line, depth)| depth.map(|_| *line));
    outside_strings.filter(|line| {
        !["# ", "//", "/*", "* ", "\"\"\""]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
    })
}

/// Unless it `is_code`, it is only cut into parts.
pub(in crate::repo) fn pieces_of<'a>(lines: &[&'a str], is_code: bool) -> Vec<Piece<'a>> {
    let mut outline = Outline {
        lines,
        depths: depths_of(lines),
        pieces: Vec::new(),
    };
    match is_code {
        true => outline.add_members(0..lines.len(), "", 0),
        false => outline.add(0..lines.len(), "", ""),
    }
    outline.pieces
}

pub(crate) fn names_defined_in(code: &str) -> impl Iterator<Item = &str> {
    let pieces = pieces_of(&Vec::from_iter(code.lines()), true).into_iter();
    pieces
        .map(|piece| piece.name)
        .filter(|name| !name.is_empty())
}

struct Outline<'a, 'l> {
    lines: &'l [&'a str],
    depths: Vec<Option<usize>>,
    pieces: Vec<Piece<'a>>,
}

impl<'a> Outline<'a, '_> {
    /// What comes before a container's first member has the container's name.
    fn add_members(&mut self, within: Range<usize>, container: &'a str, nesting: usize) {
        let (mut taken, mut at) = (within.start, within.start);
        let mut name_of_rest = container;
        let mut is_past_own_header = nesting == 0;
        while at < within.end {
            let header = self.header_at(at, nesting);
            let Some(header) = header.filter(|_| std::mem::replace(&mut is_past_own_header, true))
            else {
                at += 1;
                continue;
            };
            let whole = self.start_of(at, taken)..self.end_of(at, within.end);
            self.add(
                taken..whole.start,
                std::mem::take(&mut name_of_rest),
                container,
            );
            if header.has_members && nesting < DEEPEST_NESTING {
                self.add_members(whole.clone(), header.name, nesting + 1);
            } else {
                self.add(
                    whole.clone(),
                    header.name,
                    header.receiver.unwrap_or(container),
                );
            }
            (taken, at) = (whole.end, whole.end);
        }
        self.add(taken..within.end, name_of_rest, container);
    }

    fn add(&mut self, mut lines: Range<usize>, name: &'a str, owner: &'a str) {
        let bytes: usize = self.lines[lines.clone()]
            .iter()
            .map(|line| line.len())
            .sum();
        let is_whole = !name.is_empty() && bytes <= WHOLE_DEFINITION_BYTES;
        let is_written = |at: &usize| !self.lines[*at].trim().is_empty();
        while let Some(start) = lines.find(is_written) {
            let mut bytes = self.lines[start].len();
            let overflows = |at: &usize| {
                bytes += self.lines[*at].len();
                !is_whole && bytes > PART_BYTES
            };
            lines.start = lines.clone().find(overflows).unwrap_or(lines.end);
            let last = (start..lines.start).rfind(is_written).unwrap_or(start);
            self.pieces.push(Piece {
                lines: start..last + 1,
                name,
                owner,
            });
        }
    }

    fn header_at(&self, at: usize, nesting: usize) -> Option<Header<'a>> {
        let line = self.lines[at].trim();
        let depth = self.depths[at].filter(|_| line.len() <= LONGEST_HEADER)?;
        let named = |name, has_members| {
            Some(Header {
                name,
                receiver: None,
                has_members,
            })
        };
        let captured = |pattern: &Pattern| pattern.captures(line);
        let is_among = |list: &str, word: &str| list.split(' ').any(|known| known == word);
        if !line.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return None;
        }
        if let Some((_, [receiver, name])) = captured(&METHOD_OF).map(|found| found.extract()) {
            return Some(Header {
                name,
                receiver: Some(receiver),
                has_members: false,
            });
        }
        if let Some((_, [kind, title])) = captured(&TITLED).map(|found| found.extract()) {
            return named(title, kind == "describe");
        }
        let mut rest = words(
            line.trim_start_matches("pub(crate)")
                .trim_start_matches("pub(super)"),
        )
        .skip_while(|word| is_among(MODIFIERS, word));
        let (first, second) = (rest.next()?, rest.next());
        let is_keyword = line.split_once(first).is_some_and(|(_, after)| {
            after.starts_with([' ', '<', '!', '*']) && !after.starts_with(" =")
        });
        if first == "impl" {
            return named(implemented_type(line)?, true);
        }
        if is_keyword && (is_among(CONTAINERS, first) || is_among(OTHER_KEYWORDS, first)) {
            return named(second?, is_among(CONTAINERS, first));
        }
        if is_keyword && is_among(VARIABLE_KEYWORDS, first) {
            return named(
                if second? == "fn" {
                    rest.next()?
                } else {
                    second?
                },
                false,
            );
        }
        let opens_block = line.ends_with('{')
            || self
                .lines
                .get(at + 1)
                .is_some_and(|next| next.trim() == "{");
        let pattern = match opens_block && !is_among(STATEMENTS, first) {
            true if SIGNATURE.is_match(line) => &SIGNATURE,
            _ if depth == 0 && nesting == 0 => &ASSIGNED,
            _ => return None,
        };
        named(captured(pattern)?.get(1)?.as_str(), false)
    }

    /// With the comments and decorators above it.
    fn start_of(&self, header: usize, floor: usize) -> usize {
        let mut start = header;
        for at in (floor..header).rev() {
            let line = self.lines[at].trim();
            let is_closing = line.starts_with([')', ']']);
            match self.depths[at] {
                Some(depth)
                    if Some(depth) <= self.depths[header]
                        && !is_closing
                        && !line.starts_with('*') =>
                {
                    if !line.starts_with(['@', '#', '/']) {
                        break;
                    }
                    start = at;
                }
                _ if line.is_empty() && start == at + 1 => break,
                _ => {}
            }
        }
        start
    }

    fn end_of(&self, header: usize, ceiling: usize) -> usize {
        let mut end = header + 1;
        for at in header + 1..ceiling {
            let line = self.lines[at].trim();
            let goes_on = line.starts_with([')', ']', '}', '{'])
                || line == "end"
                || words(line).next() == Some("where");
            match self.depths[at] {
                _ if line.is_empty() => {}
                depth if depth.is_none() || depth > self.depths[header] => end = at + 1,
                depth if depth == self.depths[header] && goes_on => end = at + 1,
                // A comment or a directive may stand further out than the code around it.
                _ if line.starts_with("//")
                    || (line.starts_with('#') && !line.starts_with("#[")) => {}
                _ => break,
            }
        }
        end
    }
}

/// The `Walk` of `impl<P> Iterator for Walk<P> {`.
fn implemented_type(line: &str) -> Option<&str> {
    let mut depth = 0_usize;
    let outside = line.split_inclusive(['<', '>']).filter(|part| {
        let is_outside = depth == 0;
        depth = if part.ends_with('<') {
            depth + 1
        } else {
            depth.saturating_sub(1)
        };
        is_outside
    });
    outside
        .flat_map(words)
        .take_while(|word| *word != "where")
        .last()
}

/// Each line's indentation. A blank one has none, nor has one that begins within a string.
pub(in crate::repo) fn depths_of(lines: &[&str]) -> Vec<Option<usize>> {
    const QUOTES: [&str; 3] = ["\"\"\"", "'''", "`"];
    let mut open: Option<&str> = None;
    let depth = |line: &&str| {
        let (code, is_in_string) = (
            line.trim_start_matches('\u{feff}').trim_start(),
            open.is_some(),
        );
        let is_odd = |quote: &&str| code.matches(*quote).count() % 2 == 1;
        let is_comment = code.starts_with(['#', '/', '*']);
        // A backtick also stands alone in other strings.
        let opens = |quote: &&str| {
            is_odd(quote) && !is_comment && (*quote != "`" || !code.contains(['"', '\'']))
        };
        open = match open {
            Some(quote) => Some(quote).filter(|quote| !is_odd(quote)),
            None => QUOTES.into_iter().find(opens),
        };
        (!is_in_string && !code.is_empty()).then(|| line.len() - line.trim_start().len())
    };
    lines.iter().map(depth).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_gives_whole_definitions_with_their_owners() {
        for (source, expected) in [
            (
                "import a\n\nTEXT = \"\"\"\ndef no():\n\"\"\"\n\nclass A:\n    x = 1\n\n    @mark(\n        1,\n    )\n    def f(\n        self,\n    ):\n\n        pass\n",
                ". 1-1, .TEXT 3-5, A.A 7-8, A.f 10-17",
            ),
            (
                "/// Its words.\npub(crate) struct A;\n\nimpl<T: X<u8>> Y for A<T> {\n    #[inline]\n    pub const fn f()\n    where\n        T: Z,\n    {\n    }\n}\n",
                ".A 1-2, A.A 4-4, A.f 5-10, A. 11-11",
            ),
            (
                "// Its words.\nfunc (r *Route) Match() {\n\tif a() {\n\t}\n}\n",
                "Route.Match 1-5",
            ),
            (
                "export const f = (a) => {\n  return a;\n};\ndescribe('sums', () => {\n  it('adds two', () => {\n  });\n});\n",
                ".f 1-3, sums.sums 4-4, sums.adds two 5-6, sums. 7-7",
            ),
            (
                "public class A {\n  /**\n   * Its words.\n   */\n  static List<T> f(int a) {\n    g(a);\n  }\n}\n",
                "A.A 1-1, A.f 2-7, A. 8-8",
            ),
        ] {
            let pieces = pieces_of(&Vec::from_iter(source.lines()), true);
            let told = |Piece { lines, name, owner }| {
                format!("{owner}.{name} {}-{}", lines.start + 1, lines.end)
            };
            assert_eq!(
                Vec::from_iter(pieces.into_iter().map(told)).join(", "),
                expected
            );
        }
    }
}
