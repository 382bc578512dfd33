//! Whether the answer to a sum goes against a result that is known.

use super::quantity::Quantity;
use super::{Gist, implied, stated};
use crate::pattern::{Pattern, pattern};

/// As in "47 * 86 is", whose numbers are not results.
static RESTATED_SUM: Pattern = pattern!(
    r"[0-9][0-9.,]*\)*(?: ?(?:[-+*/×÷^x]|\\times|\\cdot|\\div) ?\(*[0-9][0-9.,]*\)*)+",
    r" ?(?:=|≈|is |equals )",
);
static ESTIMATE: Pattern = pattern!(r"(?i)about|around|roughly|approximately");
#[rustfmt::skip]
const SPELLINGS: [(&str, &str); 5] = [
    ("negative ", "-"), ("is minus ", "is -"), ("–", "-"), (" percent", "%"), (" .", " 0."),
];
/// An estimate may be out by a tenth.
const ESTIMATE_DIGITS: i32 = 1;
/// The calculator shows up to 12, and leaves out closing zeros.
const SURE_DIGITS: i32 = 10;

/// Whether `answer` comes to a number, and names `result` nowhere beside it, rounded or not. A `result` that `is_inexact`
/// may be given to more places.
pub(crate) fn contradicts(answer: &str, problem: &str, result: &str, is_inexact: bool) -> bool {
    let Some(result) = Quantity::read(result) else {
        return false;
    };
    let statement = match stated::last(answer) {
        stated::Result::One(found) => found.answer,
        stated::Result::None => answer.into(),
        stated::Result::Hedge => return false,
    };
    let mut statement = RESTATED_SUM.replace_all(&statement, "it is ").into_owned();
    for (written, plain) in SPELLINGS {
        statement = statement.replace(written, plain);
    }
    let is_estimate = ESTIMATE.is_match(&statement);
    let gist = Gist::of(&statement, problem);
    let is_result = |number: &Quantity| {
        number.is_rounding_of(&result)
            || (is_estimate && number.agrees_to(ESTIMATE_DIGITS, &result))
            || (is_inexact && number.agrees_to(SURE_DIGITS, &result))
    };
    let mut named = implied::numbers_in(&statement)
        .into_iter()
        .filter_map(implied::value);
    let comes_to: Vec<&Quantity> = gist.quantities().collect();
    !comes_to.is_empty()
        && !comes_to.into_iter().any(is_result)
        && !named.any(|number| is_result(&number))
}
