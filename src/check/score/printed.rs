//! Which of the numbers that a command has printed is its score.

use itertools::Itertools;

use super::figures::{Figure, figures};
use super::{Notation, Score};
use crate::pattern::{Pattern, pattern};
use crate::{secrets, text};

/// Of those on each side of a score.
const MOST_WORDS: usize = 20;
const SPREAD_SIGNS: [&str; 3] = ["±", "+/-", "+-"];

/// Reports that end with another number than their result, such as a count of runs. A group's name is the program's.
static TIMING: Pattern = pattern!(
    r"(?mR)^real[ \t]+(?<time>[0-9][0-9hms., ]*)$",
    r"|^[ \t]*(?<bsd_time>[0-9.,]+) real[ \t]",
    r"|system (?<gnu_time>[0-9:.,]+)elapsed ",
    r"|^[ \t]*Time \((?:mean ± σ|abs ≡)\):[ \t]+(?<hyperfine>[0-9.]+ \S+)",
    r"|^Benchmark\S*[ \t]+[0-9]+[ \t]+(?<go>[0-9.]+ ns)/op",
    r"|\btime:[ \t]+\[[0-9.]+ \S+ (?<criterion>[0-9.]+ \S+) [0-9.]+ \S+\]",
    r"|\bbench:[ \t]+(?<cargo_bench>[0-9.,]+ ns)/iter",
);

/// The lines with numbers that may end such a report.
static TIMING_END: Pattern = pattern!(
    r"^(?:user|sys|ok)[ \t]|[0-9]swaps$|^Range \(min|^test result: |^(?:change|thrpt):|\(p = ",
    r"|^Found [0-9]+ outliers|\) (?:low|high) (?:mild|severe)$",
);

/// None if there is no number at all. The error says why the one that there is will not do.
pub(super) fn score_in(output: &str) -> Option<Result<Score, String>> {
    let plain = console::strip_ansi_codes(text::after_last_cut(output));
    let mut end = plain.len();
    for line in plain.rsplit(['\n', '\r']) {
        let found = figures(line);
        if !found.is_empty() {
            let unsigned = line.trim().trim_start_matches('-');
            let is_bare = matches!(&found[..], [only] if only.place.len() == unsigned.len());
            let timing = if is_bare {
                None
            } else {
                timing_in(&plain, line)
            };
            return timing.or_else(|| Some(last_of(&found, line, &plain[end..])));
        }
        end = end.saturating_sub(line.len() + 1);
    }
    None
}

fn timing_in(output: &str, last_line: &str) -> Option<Result<Score, String>> {
    let timings = Vec::from_iter(TIMING.captures_iter(output));
    if timings.len() > 1 {
        return Some(Err(format!(
            "it printed {} timings; run one benchmark, or print one number alone on the last line",
            timings.len()
        )));
    }
    let timing = timings.first()?;
    if !TIMING.is_match(last_line) && !TIMING_END.is_match(last_line.trim()) {
        return Some(Err(
            "it printed a timing, and then another number; print the score alone on the last line"
                .into(),
        ));
    }
    let mut programs = TIMING.capture_names().flatten();
    let (program, result) = programs.find_map(|name| Some((name, timing.name(name)?)))?;
    let figure = figures(result.as_str()).pop()?;
    Some(figure.value(true).map(|(number, comma)| Score {
        number,
        notation: Notation {
            unit: figure.unit().into(),
            before: program.into(),
            comma,
            is_timing: true,
            ..Notation::default()
        },
    }))
}

/// Of `12 ± 1 ms (9 runs)` that is the 12. `rest` is what follows the line.
fn last_of(found: &[Figure<'_>], line: &str, rest: &str) -> Result<Score, String> {
    let gap_before = |index: usize| {
        let start = index.checked_sub(1).map_or(0, |last| found[last].place.end);
        &line[start..found.get(index).map_or(line.len(), |next| next.place.start)]
    };
    let is_closing_spread = |index: &usize| {
        SPREAD_SIGNS.contains(&gap_before(*index).trim_matches([' ', '\t', '(']))
            && (index + 1 == found.len() || gap_before(index + 1).contains(['(', '[']))
    };
    let spread = (1..found.len()).find(is_closing_spread);
    let last = spread.unwrap_or(found.len() - 1);
    let column = last - usize::from(spread.is_some());
    let figure = &found[column];
    let (number, comma) = figure.value(false)?;
    let unit = match (figure.unit(), found[last].unit()) {
        ("", of_spread) if of_spread != "%" => of_spread,
        (own, _) => own,
    };
    let mut joined = None;
    let groups = (1..=column).rev().take_while(|index| {
        let digits = found[*index].digits.split(['.', ',']).next();
        gap_before(*index) == " " && digits.is_some_and(|digits| digits.len() == 3)
    });
    for (index, power) in groups.zip(1..=4) {
        let group = &found[index - 1];
        match group.digits.parse::<u16>() {
            Ok(count @ ..1000) if group.unit().is_empty() && !group.is_negative => {
                *joined.get_or_insert(number) += f64::from(count) * 1e3_f64.powi(power);
            }
            _ => break,
        }
    }
    Ok(Score {
        number,
        notation: Notation {
            unit: unit.into(),
            before: words_of(gap_before(column)),
            after: words_of(&format!("{}{rest}", gap_before(last + 1))),
            column,
            comma,
            joined,
            is_timing: false,
        },
    })
}

/// Without those that differ from run to run: whole paths, and names with digits.
fn words_of(printed: &str) -> String {
    let printed = secrets::scrub_files_from(&secrets::scrub(printed));
    let words = printed.split_whitespace().filter(|word| {
        let is_path = word.matches(['/', '\\']).count() > 1;
        !is_path && !word.contains(|c: char| c.is_ascii_digit())
    });
    let words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '/'));
    let words = words.filter(|word| !word.is_empty());
    (words.take(MOST_WORDS).map(|word| text::clip(word, 40))).join(" ")
}
