//! A number with its unit. It is kept exact, so no digit is ever rounded away.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use crate::pattern::{Pattern, pattern};

static WRITTEN: Pattern = pattern!(
    r"^(?:[a-z] ?= ?)?(?<sign>[-+]?) ?(?<currency>[$€£¥]|usd|eur|gbp)? ?(?<late_sign>-?)",
    r"(?:(?:(?<units>[0-9]+) )?(?<over>[0-9]+) ?/ ?(?<under>[0-9]+)",
    r"|(?<whole>[1-9][0-9]{0,2}(?:[, ][0-9]{3})+|[0-9]*)(?:\.(?<places>[0-9]+))?(?:(?:e| ?\* ?10\^)(?<exponent>[-+]?[0-9]{1,3}))?)",
    r"(?<unit>.*)$",
);
/// In a symbol, case counts: `mW` is not `MW`, nor `Mb` `MB`.
static SYMBOL: Pattern = pattern!(
    r"[0-9](?:\\text\{|\\,|[ ~])*([A-Za-z]{1,2}(?:ps)?|[A-Za-z]*[A-Za-z][A-Z][a-z]{0,2})\b"
);
const MAX_CHARS: usize = 2000;
const MAX_UNIT_WORDS: usize = 4;

const COUNTING_WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
    fifteen sixteen seventeen eighteen nineteen twenty";
const FRACTION_WORDS: &str = "half halves third thirds quarter fourth fourths fifth fifths sixth sixths eighth eighths tenth tenths";
const CURRENCIES: [&str; 5] = ["$", "€", "£", "¥", "¢"];
const SCALES: [(&str, i32); 7] = [
    ("hundred", 2),
    ("thousand", 3),
    ("million", 6),
    ("billion", 9),
    ("trillion", 12),
    ("万", 4),
    ("亿", 8),
];
/// Each row is one unit. The plural's `s` is left out.
#[rustfmt::skip]
const UNITS: [&[&str]; 28] = [
    &["%", "percent"], &["$", "usd", "dollar"], &["€", "eur", "euro"], &["£", "gbp"], &["¥", "yen", "yuan", "元"],
    &["¢", "cent"], &["°", "degree", "deg"], &["mm", "millimeter", "millimetre"], &["cm", "centimeter", "centimetre"],
    &["m", "meter", "metre"], &["km", "kilometer", "kilometre"], &["in", "inch", "inche"], &["ft", "foot", "feet"],
    &["mi", "mile"], &["g", "gram"], &["kg", "kilogram", "kilo"], &["lb", "pound"], &["ml", "milliliter", "millilitre"],
    &["l", "liter", "litre"], &["s", "sec", "second"], &["min", "minute"], &["h", "hr", "hour"],
    &["day"], &["week"], &["month"], &["year"], &["am"], &["pm"],
];
/// These make one unit of others.
const JOINING_WORDS: [&str; 3] = ["square", "cubic", "per"];
/// After a number, these change what it says.
const QUALIFIERS: &str = "or and not no to is was but at least most plus minus times over squared cubed factorial half \
    dozen maybe perhaps wrong incorrect sin cos tan log ln";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Quantity {
    value: BigRational,
    /// Its words, each in one spelling. Empty for a bare number.
    unit: Vec<String>,
    /// Its unit as it was written, if that is an unknown symbol.
    symbol: Option<String>,
    /// Its unit has a word that is neither known nor the problem's own, and so may change the number, as `quadrillion` does.
    has_strange_word: bool,
}

impl Quantity {
    /// `plain` is what [`super::notation::plain`] makes of `written`. With no `problem`, no word is strange.
    pub(super) fn read(written: &str, plain: &str, problem: Option<&str>) -> Option<Self> {
        let mut quantity = Self::read_plain(plain)?;
        let unknown = Vec::from_iter(quantity.unit.iter().filter(|word| !is_known(word)));
        if !unknown.is_empty() {
            let symbol = SYMBOL.captures(written).map(|found| found[1].to_owned());
            let problem = problem.map(str::to_lowercase);
            // The stem, so that `berries` is found in `berry`.
            let is_strange = |word: &&String| {
                let stem = word.trim_end_matches(['e', 'i', 'y']);
                problem
                    .as_ref()
                    .is_some_and(|problem| !problem.contains(stem))
            };
            quantity.has_strange_word = unknown.iter().any(is_strange);
            quantity.symbol = symbol.filter(|symbol| !is_known(&spelling(&symbol.to_lowercase())));
        }
        Some(quantity)
    }

    fn read_plain(plain: &str) -> Option<Self> {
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
            return Self::read_plain(&format!("{count} {rest}"));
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
        while let Some((_, exponent)) = SCALES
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
        Some(Self {
            value,
            unit,
            symbol: None,
            has_strange_word: false,
        })
    }

    /// Whether it is `exact`, to two or more places.
    pub(super) fn is_rounding_of(&self, exact: &Self) -> bool {
        let rounded = |places| (&exact.value * power_of_ten(places)).round() / power_of_ten(places);
        let gap = (&self.value - &exact.value)
            .to_f64()
            .zip(exact.value.to_f64());
        let is_near = |share: f64| gap.is_some_and(|(gap, whole)| gap.abs() < whole.abs() * share);
        (is_near(0.05) && (2..=10).any(|places| rounded(places) == self.value))
            || (is_near(1e-11) && !exact.value.is_integer())
    }

    /// Whether the two may be one quantity in other units, or with a word that is not understood.
    pub(super) fn may_be(&self, other: &Self) -> bool {
        let has_other_word = |own: &Self| own.unit.iter().any(|word| !is_known(word));
        let [own_digits, other_digits] = [self, other].map(|own| {
            let figure = format!("{:e}", own.value.to_f64().unwrap_or_default().abs());
            figure.split('e').next().map(String::from)
        });
        match (
            self.unit.is_empty() || other.unit.is_empty(),
            self.value == other.value,
        ) {
            (false, true) => {
                self.unit != other.unit && [self, other].into_iter().any(has_other_word)
            }
            (false, false) => {
                self.unit != other.unit
                    && !self.has_unit_within(other)
                    && !other.has_unit_within(self)
            }
            (true, _) => {
                own_digits == other_digits && (self.has_strange_word || other.has_strange_word)
            }
        }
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
        let is_understood =
            self.unit == other.unit || !(self.has_strange_word || other.has_strange_word);
        let symbols = self.symbol.as_ref().zip(other.symbol.as_ref());
        (self.value == other.value
            && has_same_unit
            && is_understood
            && symbols.is_none_or(|(own, other)| own == other))
            || is_share_of(self, other)
            || is_share_of(other, self)
    }

    /// Words may be added to a unit, but `cm²` is not `cm`, and `km/h` is not `km`.
    fn has_unit_within(&self, longer: &Self) -> bool {
        let is_measure = |word: &String| {
            UNITS.iter().any(|row| row[0] == word) && !CURRENCIES.contains(&word.as_str())
        };
        let changes_dimension =
            |word: &String| JOINING_WORDS.contains(&word.as_str()) && !self.unit.contains(word);
        self.unit.iter().all(|word| longer.unit.contains(word))
            && !(self.unit.iter().any(is_measure) && longer.unit.iter().any(changes_dimension))
    }
}

fn is_known(word: &str) -> bool {
    UNITS.iter().any(|row| row[0] == word) || JOINING_WORDS.contains(&word)
}

fn power_of_ten(exponent: i32) -> BigRational {
    BigRational::from_integer(10.into()).pow(exponent)
}

/// None if what follows the number is no unit: `2x`, `2π`, `17 or 18`.
fn unit_words(written: &str) -> Option<Vec<String>> {
    let spaced = written
        .replace('°', "° ")
        .replace('万', " 万 ")
        .replace('亿', " 亿 ")
        .replace("^2", " square")
        .replace("^3", " cubic")
        .replace('/', " per ");
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let is_unit = |word: &str| UNITS.iter().any(|row| row.contains(&word));
    for (index, word) in words.iter().enumerate() {
        let is_apart = index > 0 || written.starts_with(' ') || !word.is_ascii();
        let is_word =
            word.chars().all(|c| c.is_alphabetic() && c != 'π') && (word.len() > 1 || index > 0);
        let is_qualifier = QUALIFIERS
            .split_whitespace()
            .any(|qualifier| qualifier == *word);
        if !is_unit(word) && (!is_apart || !is_word || is_qualifier) {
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
