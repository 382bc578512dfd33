//! A number with its unit. It is kept exact, so no digit is ever rounded away.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;

use crate::pattern::{Pattern, pattern};

static WRITTEN: Pattern = pattern!(
    r"^(?:[a-z] ?= ?)?(?<sign>[-+]?) ?(?<currency>[$€£¥]|usd|eur|gbp)? ?(?<late_sign>-?)",
    r"(?:(?:(?<units>[0-9]+) )?(?<over>[0-9]+) ?/ ?(?<under>[0-9]+)",
    r"|(?<whole>[1-9][0-9]{0,2}(?:[, ][0-9]{3})+|[0-9]*)(?:\.(?<places>[0-9]+))?(?:(?:e| ?\* ?10\^)(?<exponent>[-+]?[0-9]{1,3}))?)",
    r"(?<unit>.*)$",
);
const MAX_CHARS: usize = 2000;
const MAX_UNIT_WORDS: usize = 4;

const COUNTING_WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
    fifteen sixteen seventeen eighteen nineteen twenty";
const FRACTION_WORDS: &str = "half halves third thirds quarter fourth fourths fifth fifths sixth sixths eighth eighths tenth tenths";
const CURRENCIES: [&str; 5] = ["$", "€", "£", "¥", "¢"];
const SCALES: [(&str, i32); 5] = [
    ("hundred", 2),
    ("thousand", 3),
    ("million", 6),
    ("billion", 9),
    ("trillion", 12),
];
/// Each row is one unit. The plural's `s` is left out.
#[rustfmt::skip]
const UNITS: [&[&str]; 22] = [
    &["%", "percent"], &["$", "usd", "dollar"], &["€", "eur", "euro"], &["£", "gbp"], &["¥", "yen", "yuan", "元"],
    &["¢", "cent"], &["°", "degree", "deg"], &["mm", "millimeter", "millimetre"], &["cm", "centimeter", "centimetre"],
    &["m", "meter", "metre"], &["km", "kilometer", "kilometre"], &["in", "inch", "inche"], &["ft", "foot", "feet"],
    &["mi", "mile"], &["g", "gram"], &["kg", "kilogram", "kilo"], &["lb", "pound"], &["ml", "milliliter", "millilitre"],
    &["l", "liter", "litre"], &["s", "sec", "second"], &["min", "minute"], &["h", "hr", "hour"],
];
/// After a number, these change what it says.
const QUALIFIERS: &str = "or and not no to is was but at least most plus minus times over squared cubed factorial half \
    dozen maybe perhaps wrong incorrect sin cos tan log ln";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Quantity {
    value: BigRational,
    /// Its words, each in one spelling. Empty for a bare number.
    unit: Vec<String>,
}

impl Quantity {
    /// `plain` is as [`super::notation::plain`] gives it.
    pub(super) fn read(plain: &str) -> Option<Self> {
        let (first, rest) = plain.split_once(' ').unwrap_or((plain, ""));
        if let Some(count) = COUNTING_WORDS
            .split_whitespace()
            .position(|word| word == first)
        {
            let next = rest.split(' ').next().unwrap_or_default();
            let mut number_words = COUNTING_WORDS
                .split_whitespace()
                .chain(FRACTION_WORDS.split_whitespace());
            if number_words.any(|word| word == next) {
                return None;
            }
            return Self::read(&format!("{count} {rest}"));
        }
        let found = WRITTEN
            .captures(plain)
            .filter(|_| plain.len() <= MAX_CHARS)?;
        let part = |name: &str| found.name(name).map_or("", |part| part.as_str());
        let integer = |digits: &str| digits.replace([',', ' '], "").parse::<BigInt>().ok();
        let mut value = if part("over").is_empty() {
            let exponent = part("exponent").parse().unwrap_or(0) - part("places").len() as i32;
            power_of_ten(exponent) * integer(&format!("{}{}", part("whole"), part("places")))?
        } else {
            let under = integer(part("under")).filter(|under| !under.is_zero())?;
            BigRational::new(integer(part("over"))?, under)
                + integer(part("units")).unwrap_or_default()
        };
        if [part("sign"), part("late_sign")].contains(&"-") {
            value = -value;
        }
        let is_money = !part("currency").is_empty();
        let mut unit = unit_words(match part("unit").trim() {
            "k" if is_money => " thousand",
            "m" if is_money => " million",
            "b" | "bn" if is_money => " billion",
            _ => part("unit"),
        })?;
        if let Some((_, exponent)) = SCALES
            .iter()
            .find(|(word, _)| unit.first().is_some_and(|first| first == word))
        {
            value *= power_of_ten(*exponent);
            unit.remove(0);
        }
        if is_money {
            unit.insert(0, spelling(part("currency")));
            unit.dedup();
        }
        Some(Self { value, unit })
    }

    /// A unit may be left out, but two different ones are never converted. A bare number may be a percentage's figure or
    /// its share.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        let is_share_of = |share: &Self, percent: &Self| {
            share.unit.is_empty()
                && percent.unit == ["%"]
                && &share.value * power_of_ten(2) == percent.value
        };
        let has_same_unit = self.has_unit_within(other) || other.has_unit_within(self);
        (self.value == other.value && has_same_unit)
            || is_share_of(self, other)
            || is_share_of(other, self)
    }

    /// Words may be added to a unit, but `cm²` is not `cm`, and `km/h` is not `km`.
    fn has_unit_within(&self, longer: &Self) -> bool {
        let is_measure = |word: &String| {
            UNITS.iter().any(|row| row[0] == word) && !CURRENCIES.contains(&word.as_str())
        };
        let changes_dimension = |word: &String| {
            ["square", "cubic", "per"].contains(&word.as_str()) && !self.unit.contains(word)
        };
        self.unit.iter().all(|word| longer.unit.contains(word))
            && !(self.unit.iter().any(is_measure) && longer.unit.iter().any(changes_dimension))
    }
}

fn power_of_ten(exponent: i32) -> BigRational {
    BigRational::from_integer(10.into()).pow(exponent)
}

/// None if what follows the number is no unit: `2x`, `2π`, `17 or 18`.
fn unit_words(written: &str) -> Option<Vec<String>> {
    let spaced = written
        .replace('°', "° ")
        .replace("^2", " square")
        .replace("^3", " cubic")
        .replace('/', " per ");
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let is_known = |word: &str| UNITS.iter().any(|row| row.contains(&word));
    for (index, word) in words.iter().enumerate() {
        let is_apart = index > 0 || written.starts_with(' ') || !word.is_ascii();
        let is_word =
            word.chars().all(|c| c.is_alphabetic() && c != 'π') && (word.len() > 1 || index > 0);
        let is_qualifier = QUALIFIERS
            .split_whitespace()
            .any(|qualifier| qualifier == *word);
        if !is_known(word) && (!is_apart || !is_word || is_qualifier) {
            return None;
        }
    }
    let is_power = written.trim_start().starts_with(['^', '/']);
    (words.len() <= MAX_UNIT_WORDS && !is_power).then(|| words.into_iter().map(spelling).collect())
}

fn spelling(word: &str) -> String {
    // `ms` is not the plural of `m`.
    let singular = word
        .strip_suffix('s')
        .filter(|rest| rest.len() > 1)
        .unwrap_or(word);
    let row = UNITS.iter().find(|row| row.contains(&singular));
    row.map_or(singular, |row| row[0]).into()
}
