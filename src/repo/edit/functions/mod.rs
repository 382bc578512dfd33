//! Putting whole functions in the place of those with the same names. It is only for code that was asked for in this form.

mod body;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::body::{header_in, in_place_of, is_remark};
use crate::repo::excerpts::outline::{Piece, depths_of, pieces_of, words};

/// A file, or a model's code.
struct Code<'a> {
    lines: Vec<&'a str>,
    pieces: Vec<Piece<'a>>,
}

/// Whether `code` has a new version of something that `file` defines.
pub(super) fn is_meant_for(code: &str, file: &str) -> bool {
    let (code, file) = (Code::without_examples(code), Code::of(file));
    (code.functions()).any(|new| file.namesakes(new).next().is_some())
}

/// `file` with the functions of `code`. A new definition is added if those use it, and so are the statements above the
/// first, such as imports. Whatever else `code` has is taken for an example.
pub(super) fn merged(code: &str, file: &str) -> Result<String, String> {
    let (new, old) = (Code::without_examples(code), Code::of(file));
    let is_new_class = |name: &str| old.pieces.iter().all(|piece| piece.owner != name);
    let has_only_variables = new.functions().all(|piece| new.is_variable(piece));
    let (mut replacements, mut others) = (Vec::new(), Vec::new());
    for piece in &new.pieces {
        match Vec::from_iter(old.namesakes(piece))[..] {
            _ if !piece.owner.is_empty() && is_new_class(piece.owner) => {
                others.push((piece.owner, piece))
            }
            _ if !is_function(piece) => {}
            [] => others.push((piece.name, piece)),
            // Beside a function, it may only be there to make that run alone.
            _ if new.is_variable(piece) && !has_only_variables => {}
            [only] => replacements.push((only, piece)),
            _ => {
                return Err(format!(
                    "`{}` is not one short definition there. If it is a method, give it inside its class",
                    piece.name
                ));
            }
        }
    }
    // Of two versions, the later is meant.
    replacements.reverse();
    replacements.sort_by_key(|(place, _)| place.lines.start);
    replacements.dedup_by_key(|(place, _)| place.lines.start);

    let top = old.first_statement();
    let mut imports = new.opening_statements();
    imports.retain(|statement| {
        !old.lines
            .windows(statement.len())
            .any(|known| known == *statement)
    });
    let mut imports = Vec::from_iter(imports.concat().into_iter().map(String::from));
    if !imports.is_empty() && old.functions().any(|piece| piece.lines.contains(&top)) {
        imports.extend([String::new(), String::new()]);
    }
    let mut changes: Vec<(Range<usize>, Vec<String>)> = vec![(top..top, imports)];
    if let Some((place, _)) = replacements.first() {
        let users = replacements.iter().map(|(_, function)| *function);
        for (name, helper) in new.used_by(users.collect(), others) {
            let header =
                new.lines[helper.lines.start + header_in(&new.lines[helper.lines.clone()])];
            let is_method = name == helper.name
                && name != helper.owner
                && (!helper.owner.is_empty() || words(header).any(|word| word == "self"));
            let (at, indentation) = match is_method {
                true => (place.lines.start, old.indentation_of(place)),
                false => (
                    old.outermost_start(place).max(top),
                    new.indentation_of(helper),
                ),
            };
            changes.push((
                at..at,
                new.indented(helper, indentation)
                    .chain([String::new()])
                    .collect(),
            ));
        }
    }
    for (place, function) in replacements {
        let lines = new.indented(function, old.indentation_of(place)).collect();
        changes.push((
            place.lines.clone(),
            in_place_of(&old.lines[place.lines.clone()], lines)?,
        ));
    }

    let mut lines = Vec::from_iter(old.lines.iter().map(|line| line.to_string()));
    changes.sort_by_key(|(range, _)| range.start);
    for (range, replacement) in changes.into_iter().rev() {
        lines.splice(range, replacement);
    }
    Ok(lines.join("\n") + if file.ends_with('\n') { "\n" } else { "" })
}

/// Any definition but the opening of a class.
fn is_function(piece: &Piece<'_>) -> bool {
    !piece.name.is_empty() && piece.name != piece.owner
}

impl<'a> Code<'a> {
    fn of(text: &'a str) -> Self {
        let lines = Vec::from_iter(text.lines());
        let pieces = pieces_of(&lines, true);
        Self { lines, pieces }
    }

    /// The variables that are set below its last function only show how that is used.
    fn without_examples(text: &'a str) -> Self {
        let mut code = Self::of(text);
        if let Some(last) = code
            .pieces
            .iter()
            .rposition(|piece| !piece.name.is_empty() && !code.is_variable(piece))
        {
            let is_member = |piece: &&Piece<'_>| !piece.owner.is_empty();
            let members = code.pieces[last + 1..].iter().take_while(is_member).count();
            code.pieces.truncate(last + 1 + members);
        }
        code
    }

    fn is_variable(&self, piece: &Piece<'_>) -> bool {
        let lines = &self.lines[piece.lines.clone()];
        let header = lines[header_in(lines)];
        let is_assignment = header
            .split('(')
            .next()
            .is_some_and(|start| start.contains('='));
        is_assignment && !header.contains("=>") && !header.contains("function")
    }

    fn functions(&self) -> impl Iterator<Item = &Piece<'a>> {
        self.pieces.iter().filter(|piece| is_function(piece))
    }

    fn namesakes(&self, other: &Piece<'_>) -> impl Iterator<Item = &Piece<'a>> {
        let has_name = |piece: &&Piece<'_>| piece.name == other.name;
        // A method may be given without its class.
        let is_exact = (self.functions().filter(has_name)).any(|piece| piece.owner == other.owner);
        let has_owner = move |piece: &&Piece<'_>| {
            piece.owner == other.owner || (other.owner.is_empty() && !is_exact)
        };
        self.functions().filter(has_name).filter(has_owner)
    }

    /// Those of `others` that `users` name, directly or through each other, in their own order. Each comes with the name
    /// that it is used by.
    fn used_by<'p>(
        &self,
        mut users: Vec<&'p Piece<'a>>,
        mut others: Vec<(&'a str, &'p Piece<'a>)>,
    ) -> Vec<(&'a str, &'p Piece<'a>)> {
        let mut used = Vec::new();
        while let Some(user) = users.pop() {
            let names = Vec::from_iter(
                self.lines[user.lines.clone()]
                    .iter()
                    .flat_map(|line| words(line)),
            );
            for (name, other) in others.extract_if(.., |(name, _)| names.contains(name)) {
                users.push(other);
                used.push((name, other));
            }
        }
        used.sort_by_key(|(_, piece)| piece.lines.start);
        used
    }

    /// Those above its first definition, each with all its lines.
    fn opening_statements(&self) -> Vec<&[&'a str]> {
        let first = self.pieces.iter().find(|piece| !piece.name.is_empty());
        let lines = &self.lines[..first.map_or(0, |piece| piece.lines.start)];
        let goes_on = |_: &&str, next: &&str| {
            next.starts_with([' ', '\t', ')', ']', '}'])
                || words(next)
                    .next()
                    .is_some_and(|word| ["except", "else"].contains(&word))
        };
        let is_code = |statement: &&[&str]| {
            !is_remark(statement[0]) && !statement[0].starts_with(['"', '\''])
        };
        let is_in_string = depths_of(lines)
            .iter()
            .zip(lines)
            .any(|(depth, line)| depth.is_none() && !line.trim().is_empty());
        // Below a docstring of several lines, only what is surely an import is told from its words.
        let is_meant = |statement: &&[&str]| {
            !is_in_string
                || statement[0].starts_with("import ")
                || statement[0].starts_with("from ") && statement[0].contains(" import ")
        };
        lines
            .chunk_by(goes_on)
            .filter(is_code)
            .filter(is_meant)
            .collect()
    }

    /// Below the file's opening comments, its docstring, and what must come first.
    fn first_statement(&self) -> usize {
        let comes_first = ["#!", "from __future__", "package ", "<?", "\"", "'"];
        let is_statement = |(line, depth): (&&str, Option<usize>)| {
            depth.is_some()
                && !is_remark(line)
                && !comes_first.iter().any(|mark| line.starts_with(mark))
        };
        let first = (self.lines.iter().zip(depths_of(&self.lines)))
            .position(is_statement)
            .unwrap_or(0);
        let around = self.functions().find(|piece| piece.lines.contains(&first));
        around.map_or(first, |piece| piece.lines.start)
    }

    /// Of the definition at the top level that is or holds `piece`.
    fn outermost_start(&self, piece: &Piece<'_>) -> usize {
        let is_around = |other: &&Piece<'_>| {
            other.lines.start <= piece.lines.start
                && !other.name.is_empty()
                && self.indentation_of(other).is_empty()
        };
        self.pieces
            .iter()
            .rfind(is_around)
            .map_or(0, |other| other.lines.start)
    }

    fn indentation_of(&self, piece: &Piece<'_>) -> &'a str {
        let line = self.lines[piece.lines.start];
        &line[..line.len() - line.trim_start().len()]
    }

    /// Lines within a string stay as they are.
    fn indented(&self, piece: &Piece<'_>, wanted: &str) -> impl Iterator<Item = String> {
        let (own, lines) = (self.indentation_of(piece), &self.lines[piece.lines.clone()]);
        (lines.iter().zip(depths_of(lines))).map(move |(line, depth)| {
            match (depth, line.strip_prefix(own)) {
                (Some(_), Some(rest)) => format!("{wanted}{rest}"),
                _ => line.to_string(),
            }
        })
    }
}
