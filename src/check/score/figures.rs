//! The numbers in a line of output, each with its unit.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::units;
use crate::pattern::{Pattern, pattern};
use crate::text;

/// A name is matched only so that its digits are passed over.
static TOKEN: Pattern = pattern!(
    r"(?<name>[A-Za-z_][A-Za-z0-9_]*(?:\.[0-9]+)*)|(?<sign>\B[-−])?(?<digits>",
    r"[0-9]+(?::[0-5][0-9]){1,2}(?:[.,][0-9]+)?",
    r"|(?:[0-9]+|\B\.[0-9]+)(?:[.,][0-9]+|['_\u{a0}\u{202f}][0-9]{3})*(?:[eE][-+]?[0-9]+)?|∞)",
);
static UNIT: Pattern = pattern!(r"^[ \t\u{a0}\u{202f}]*(%|[A-Za-z\u{b5}\u{3bc}]+)");
static THOUSANDS: Pattern = pattern!(r"^[1-9][0-9]{0,2}(?:,[0-9]{2,3})*,[0-9]{3}(?:\.[0-9]+)?$");
static DECIMAL_COMMA: Pattern = pattern!(r"^[0-9]+(?:\.[0-9]{3})*,[0-9]+(?:[eE][-+]?[0-9]+)?$");

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Comma {
    Thousands,
    Decimal,
    Fields,
}

#[derive(Clone, Default)]
pub(super) struct Figure<'a> {
    /// From its digits to its unit.
    pub(super) place: Range<usize>,
    pub(super) digits: &'a str,
    unit: &'a str,
    pub(super) is_negative: bool,
    follows_comma: bool,
    /// In a time of several parts: the seconds in those before this one.
    earlier_seconds: Option<f64>,
}

pub(super) fn figures(line: &str) -> Vec<Figure<'_>> {
    let (mut found, mut from) = (Vec::<Figure<'_>>::new(), 0);
    while let Some(token) = TOKEN.captures_at(line, from) {
        let Some(digits) = token.name("digits").or(token.name("name")) else {
            break;
        };
        from = digits.end();
        let is_number = |name: &str| ["nan", "inf", "infinity"].contains(&&*name.to_lowercase());
        if token.name("name").is_some() && !is_number(digits.as_str()) {
            continue;
        }
        let unit = UNIT.captures(&line[from..]).and_then(|unit| unit.get(1));
        let unit = unit.filter(|unit| units::is_known(unit.as_str()));
        from += unit.map_or(0, |unit| unit.end());
        let mut figure = Figure {
            place: digits.start()..from,
            digits: digits.as_str(),
            unit: unit.map_or("", |unit| unit.as_str()),
            is_negative: token.name("sign").is_some(),
            follows_comma: line[..digits.start()].ends_with(','),
            earlier_seconds: None,
        };
        if let Some(last) = found.last()
            && let Some(seconds) = last.seconds_before(&figure, line)
        {
            figure.place.start = last.place.start;
            (figure.earlier_seconds, figure.is_negative) = (Some(seconds), last.is_negative);
            found.pop();
        }
        found.push(figure);
    }
    found
}

impl Figure<'_> {
    /// If `next` is the next part of one time, as in `1m10s`.
    fn seconds_before(&self, next: &Self, line: &str) -> Option<f64> {
        let (size, next_size) = (units::seconds_in(self.unit)?, units::seconds_in(next.unit)?);
        let count: u32 = self.digits.parse().ok()?;
        let is_adjacent = ["", " "].contains(&&line[self.place.end..next.place.start]);
        (is_adjacent && size > next_size)
            .then(|| self.earlier_seconds.unwrap_or_default() + f64::from(count) * size)
    }

    fn is_clock(&self) -> bool {
        self.digits.contains(':')
    }

    pub(super) fn unit(&self) -> &str {
        match self.earlier_seconds.is_some() || self.is_clock() {
            true => "s",
            false => self.unit,
        }
    }

    /// In [`Self::unit`]. `is_alone` says that it is known to be one number, and no row of a table.
    pub(super) fn value(&self, is_alone: bool) -> Result<(f64, Option<Comma>), String> {
        let (digits, comma) = self.plain_digits(is_alone)?;
        let sixties = |sum: f64, part: &str| sum * 60.0 + part.parse().unwrap_or(f64::NAN);
        let mut value = digits.split(':').fold(0.0, sixties);
        if let Some((earlier, size)) = self.earlier_seconds.zip(units::seconds_in(self.unit)) {
            value = earlier + value * size;
        }
        match value.is_finite() {
            true => Ok((if self.is_negative { -value } else { value }, comma)),
            false => Err(self.refusal("is no finite number")),
        }
    }

    fn plain_digits(&self, is_alone: bool) -> Result<(String, Option<Comma>), String> {
        let digits = self.digits.replace(['\'', '_', '\u{a0}', '\u{202f}'], "");
        let Some((fields, last)) = digits.rsplit_once(',') else {
            return match digits.matches('.').count() {
                0 | 1 => Ok((digits, None)),
                _ => Err(self.refusal("has several points; print a plain number")),
            };
        };
        let is_time = self.earlier_seconds.is_some() || self.is_clock();
        let is_one = (is_alone || !self.unit.is_empty()) && !self.follows_comma;
        if !is_time && !self.follows_comma && THOUSANDS.is_match(&digits) {
            Ok((digits.replace(',', ""), Some(Comma::Thousands)))
        } else if is_time || (is_one && DECIMAL_COMMA.is_match(&digits)) {
            let digits = format!("{}.{last}", fields.replace('.', ""));
            Ok((digits, Some(Comma::Decimal)))
        } else if self.follows_comma || fields.contains(',') || last.contains('.') {
            Ok((last.into(), Some(Comma::Fields)))
        } else {
            Err(self.refusal(
                "may be one number or two; print it alone, and with a decimal point, as LC_ALL=C does",
            ))
        }
    }

    fn refusal(&self, why: &str) -> String {
        format!("it printed `{}`, which {why}", text::clip(self.digits, 40))
    }
}
