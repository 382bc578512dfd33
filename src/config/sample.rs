//! A config file with every setting commented out.

use std::fmt::Write;

use super::{Key, Syntax};

const HEAD: &str = "# Settings for rtk. To use a line, remove its leading #.\n# `rtk config path` says where this file goes.\n";

pub(crate) fn render(keys: &[Key], syntax: Syntax) -> String {
    let shown = keys.iter().filter_map(|key| {
        let value = key.default.as_ref().or(key.example.as_ref())?;
        Some((key.name.replace('*', "mine"), value, key.help))
    });
    let mut rows: Vec<_> = shown.collect();
    // Neither syntax lets a table be opened twice, so its keys are brought together.
    let names: Vec<_> = rows.iter().map(|(name, ..)| name.clone()).collect();
    rows.sort_by_key(|(name, ..)| {
        let tables = name.match_indices('.').map(|(dot, _)| &name[..=dot]);
        tables
            .map(|table| names.iter().position(|other| other.starts_with(table)))
            .collect::<Vec<_>>()
    });

    let mut out = HEAD.to_owned();
    let mut open: Vec<&str> = Vec::new();
    for (name, value, help) in &rows {
        let mut table: Vec<_> = name.split('.').collect();
        let leaf = table.pop().unwrap_or_default();
        if table != open {
            out.push('\n');
            if syntax == Syntax::Toml {
                let _ = writeln!(out, "[{}]", table.join("."));
            } else {
                let shared = table
                    .iter()
                    .zip(&open)
                    .take_while(|(new, old)| new == old)
                    .count();
                for (depth, part) in table.iter().enumerate().skip(shared) {
                    let _ = writeln!(out, "{}{part}:", "  ".repeat(depth));
                }
            }
        }
        let (indent, sign) = if syntax == Syntax::Toml {
            (String::new(), " =")
        } else {
            ("  ".repeat(table.len()), ":")
        };
        let _ = writeln!(out, "{indent}## {help}\n{indent}#{leaf}{sign} {value}");
        open = table;
    }
    out
}
