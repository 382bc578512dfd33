//! Whether the answer to a sum goes against a result that is known.

use super::quantity::Quantity;
use super::{Gist, implied, signs, stated, tags};
use crate::pattern::{Pattern, pattern};

/// As in "47 * 86 is", whose numbers are not results.
static RESTATED_SUM: Pattern = pattern!(
    r"[0-9][0-9.,]*\)*(?: ?(?:[-+*/×÷^x]|\\times|\\cdot|\\div) ?\(*[0-9][0-9.,]*\)*)+",
    r" ?(?:=|≈|is |equals )",
);
static ESTIMATE: Pattern = pattern!(
    r"(?i)(?:about|around|roughly|approximately|≈|~)(?: equal to)? ?(?:\*\*|\\\()?-?[$€£¥]?[0-9]"
);
static OPENING_HEDGE: Pattern =
    pattern!(r"(?i)^(?:(?:about|around|roughly|approximately) |[≈~] ?)");
/// The calculator shows up to 12, and leaves out closing zeros.
const SURE_DIGITS: i32 = 10;

/// Whether `answer` comes to a number, and names `result` nowhere beside it, rounded or not. A `result` that `is_inexact`
/// may be given to more places.
pub(crate) fn contradicts(answer: &str, problem: &str, result: &str, is_inexact: bool) -> bool {
    let Some(result) = Quantity::read(result) else {
        return false;
    };
    let answer = tags::taken_off(answer, true);
    let statement = match stated::last(&answer) {
        stated::Result::One(found) => found.answer,
        stated::Result::None => answer.into(),
        stated::Result::Hedge => return false,
    };
    let statement = signs::written_out(&statement).replace(" percent", "%");
    let is_estimate = ESTIMATE.is_match(&statement);
    // In a plain sentence, the number is found for the result that it is.
    let statement = RESTATED_SUM.replace_all(&statement, "it is ");
    let statement = OPENING_HEDGE.replace(&statement, "it is ");
    let gist = Gist::of(&statement, problem);
    let is_result = |number: &Quantity| {
        number.is_rounding_of(&result)
            || (is_estimate && number.is_estimate_of(&result))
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
