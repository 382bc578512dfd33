//! A workbook's numbers and dates as text. Of a cell's format, only what bears on the meaning is kept.

use calamine::ExcelDateTime;

use crate::pattern::{Pattern, pattern};

/// A larger number is a magnitude, and no id.
pub(super) const FIRST_WITH_EXPONENT: f64 = 1e21;
/// The day after 9999-12-31.
const FIRST_AFTER_DATES: f64 = 2_958_466.0;
/// Excel's own limit, in characters of up to four bytes.
const MAX_FORMAT_BYTES: usize = 255 * 4;

static CONDITION: Pattern = pattern!(r"\[([<>=]{1,2})(-?[0-9.]+)\]");

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    /// Such as `0`, `#` or `%`.
    Code(char),
    Literal(char),
}

/// A spreadsheet shows 15 digits, so that 0.1 + 0.2 is 0.3.
pub(super) fn as_shown(value: f64) -> f64 {
    format!("{value:.14e}").parse().unwrap_or(value)
}

/// With its percent sign, or with the zeros and dashes of a code.
pub(super) fn number(value: f64, format: &str) -> String {
    let mut sections = format[..format.floor_char_boundary(MAX_FORMAT_BYTES)].split(';');
    let signs = signs(
        sections
            .find(|section| applies(section, value))
            .unwrap_or_default(),
    );
    if signs.contains(&Sign::Code('%')) {
        format!("{}%", as_shown(value * 100.0))
    } else if signs.contains(&Sign::Literal('%')) {
        format!("{}%", as_shown(value))
    } else if value.abs() >= FIRST_WITH_EXPONENT {
        format!("{:E}", as_shown(value))
    } else if value.fract() != 0.0 {
        as_shown(value).to_string()
    } else {
        code(value, &signs).unwrap_or_else(|| value.to_string())
    }
}

/// A section may be for some values only, as in `[<=99999]00000`.
fn applies(section: &str, value: f64) -> bool {
    CONDITION.captures(section).is_none_or(|found| {
        let (_, [relations, bound]) = found.extract();
        let order = value.total_cmp(&bound.parse().unwrap_or_default());
        relations.contains(['<', '=', '>'][(order as isize + 1) as usize])
    })
}

/// Without colours, conditions and padding.
fn signs(section: &str) -> Vec<Sign> {
    let (mut signs, mut rest) = (Vec::new(), section.chars());
    while let Some(sign) = rest.next() {
        match sign {
            '"' => signs.extend(rest.by_ref().take_while(|c| *c != '"').map(Sign::Literal)),
            '\\' => signs.extend(rest.next().map(Sign::Literal)),
            '_' | '*' => _ = rest.next(),
            '[' => _ = rest.find(|c| *c == ']'),
            '-' | ' ' | '(' | ')' | '+' | '/' | ':' => signs.push(Sign::Literal(sign)),
            _ => signs.push(Sign::Code(sign)),
        }
    }
    signs
}

/// A whole `value` in a format such as `00000-0000`. None for any other format.
fn code(value: f64, signs: &[Sign]) -> Option<String> {
    let count = |code| {
        signs
            .iter()
            .filter(|sign| **sign == Sign::Code(code))
            .count()
    };
    let is_of_code = |sign: &Sign| matches!(sign, Sign::Code('0' | '#') | Sign::Literal(_));
    let (width, mut places) = (count('0'), count('0') + count('#'));
    if width < 2 || value < 0.0 || !signs.iter().all(is_of_code) {
        return None;
    }
    let digits = format!("{value:0width$}");
    let (mut text, mut rest) = (String::new(), digits.as_str());
    for sign in signs {
        if let Sign::Literal(literal) = sign {
            text.push(*literal);
        } else {
            // The first place takes the digits for which there is none.
            places -= 1;
            let (own, later) = rest.split_at(rest.len().saturating_sub(places));
            text += own;
            rest = later;
        }
    }
    Some(text.trim().into())
}

/// In ISO 8601's order, which no country reads in another way.
pub(super) fn date_or_time(time: &ExcelDateTime) -> String {
    let days = time.as_f64();
    if time.is_duration() || days < 1.0 {
        let seconds = (days.abs() * 86_400.0).round() as u64;
        let sign = if days < 0.0 { "-" } else { "" };
        return format!(
            "{sign}{:02}:{:02}:{:02}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        );
    }
    if days >= FIRST_AFTER_DATES {
        return number(days, "");
    }
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let date = format!("{year}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => date,
        (.., 0) => format!("{date} {hour:02}:{minute:02}:{second:02}"),
        _ => format!("{date} {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_keeps_what_a_number_means() {
        for (value, format, text) in [
            (0.07, r"0.0\ %", "7%"),
            (0.07, "0.0%_)", "7%"),
            (-0.07, "[Blue]0%;[Red]-0%", "-7%"),
            (7.0, r#"0" %""#, "7%"),
            (7.0, "0_%", "7"),
            (21_341_234.0, r"00000\-0000", "02134-1234"),
            (21_341_234.0, r"[<=99999]00000;00000\-0000", "02134-1234"),
            (2134.0, r"[<=99999]00000;00000\-0000", "02134"),
            (42.0, r#""A-"0000_)"#, "A-0042"),
            (12345.0, "00-00", "123-45"),
            (1200.0, r##""$"#,##0.00"##, "1200"),
        ] {
            assert_eq!(number(value, format), text, "{format}");
        }
    }
}
