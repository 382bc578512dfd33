//! Wrong arithmetic in a model's own steps, which is a reason to ask it again that costs nothing to find.

use crate::pattern::{Pattern, pattern};
use crate::tool;

pub(crate) const TOOL: &str = "calculator";

/// Numbers and signs alone, with a word or the like on either side. `x + 3 * 2 = 10` and `2 * 3 = 6x` are algebra.
static EQUATION: Pattern = pattern!(
    r"(?m)(?:^|[=:]|[a-z]{2},? )\s*",
    r"(\(*[0-9][0-9.]*\)*(?: ?[-+*/] ?\(*[0-9][0-9.]*\)*){1,12}) ?= ?(-?[0-9]+(?:\.[0-9]+)?)",
    r"(?:[.,]?$|[.,] | [a-z]{2})",
);
static THOUSANDS: Pattern = pattern!(r"([0-9]),([0-9]{3})");
/// These join a number to the words before it: "half of 10 + 2".
static BINDS: Pattern = pattern!(r"(?:of|times|plus|minus|by|than|twice|mod) *$");
/// These change the value of the number before them: "4.5 million".
static SCALES: Pattern = pattern!(r"^ (?:per ?cent|hundred|thousand|[mb]illion|trillion|dozen)");

#[derive(Debug, PartialEq)]
pub(crate) struct Slip {
    pub(crate) expression: String,
    pub(crate) claimed: String,
}

/// A result that is only rounded is no slip.
pub(crate) fn first_in(step: &str) -> Option<Slip> {
    let mut plain = step.to_owned();
    for (written, meant) in [
        ("\\$", ""),
        ("$", ""),
        ("\\times", "*"),
        ("×", "*"),
        (" x ", " * "),
        ("÷", "/"),
        ("−", "-"),
    ] {
        plain = plain.replace(written, meant);
    }
    for _ in 0..2 {
        plain = THOUSANDS.replace_all(&plain, "$1$2").into_owned();
    }
    EQUATION.captures_iter(&plain).find_map(|found| {
        let expression = found
            .get(1)
            .filter(|expression| !BINDS.is_match(&plain[..expression.start()]))?
            .as_str();
        let claimed = found
            .get(2)
            .filter(|claimed| !SCALES.is_match(&plain[claimed.end()..]))?
            .as_str();
        is_off(expression, claimed)?.then(|| Slip {
            expression: expression.into(),
            claimed: claimed.into(),
        })
    })
}

/// Whether `claimed` is further from the value than rounding explains. None if that cannot be worked out.
pub(crate) fn is_off(expression: &str, claimed: &str) -> Option<bool> {
    let places = claimed
        .split_once('.')
        .map_or(0, |(_, places)| places.len());
    tool::holds(&format!(
        "abs(({expression}) - ({claimed})) >= 10^-{places}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plainly_wrong_arithmetic_is_a_slip() {
        for (step, expression) in [
            ("So she has 16 - 3 - 3.5 = 9.0 eggs.", "16 - 3 - 3.5"),
            (
                "2 + 2 = 4, and the cost is $1,200 × 3 = $3,400.",
                "1200 * 3",
            ),
            ("47 * 86 = 4052", "47 * 86"),
        ] {
            assert_eq!(first_in(step).unwrap().expression, expression);
        }
        for step in [
            "Each gets 10 / 3 = 3.33 litres, in 7 / 2 = 4 trips.",
            "So x + 3 * 2 = 10.",
            "It is 2 * 3 = 3 * 2 = 6.",
            "Half of 10 + 2 = 7 cups.",
            "That is 50% * 200 = 100, or 1 / 4 = 25%.",
            "With 2 hours * 60 + 5 = 125 minutes.",
            "1 / 0 = 5",
            "That gives 3 / 8 = 37.5 percent, and 1500 * 3000 = 4.5 million.",
        ] {
            assert_eq!(first_in(step), None, "{step}");
        }
    }
}
