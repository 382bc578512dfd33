//! A calculator that is right or refuses.

mod functions;
mod number;
mod parser;

use super::{Body, Definition, Parameter};

pub(super) const DEFINITION: Definition = Definition {
    name: "calculator",
    description: "Works out one arithmetic expression exactly.",
    input: Parameter {
        name: "expression",
        description: "Numbers, + - * / // % ^ ! and functions such as sqrt, log and gcd",
    },
    body: Body::Pure(parser::evaluate),
};

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::parser::evaluate;

    #[test]
    fn is_right() {
        for (expression, expected) in [
            ("47 * 86", "4042"),
            ("2^3^2", "512"),
            ("-2^2", "-4"),
            ("2**-2", "0.25"),
            ("2^64+1", "18446744073709551617"),
            ("8/(3-8/3)", "24"),
            ("-7//2", "-4"),
            ("-7%3", "2"),
            ("0.1+0.2 == 0.3", "true"),
            ("1 < 2 <= 1", "false"),
            ("5!=120", "true"),
            ("3!^2", "36"),
            ("1/3", "1/3 ≈ 0.333333333333"),
            ("1e3 × 2 ÷ 4 − 1", "499"),
            ("15 – 40", "-25"),
            ("gcd(12,18) + lcm(4, 6)", "18"),
            ("round(2.5) + round(-2.5) + round(1.25, 1)", "1.3"),
            (
                "floor(-0.5) + ceil(pi) + abs(-2) + max(1,2,3) - min(4,5)",
                "4",
            ),
            ("sqrt(16/9) * 3", "4"),
            ("(-8)^(1/3)", "-2"),
            ("SQRT(2)", "≈ 1.41421356237"),
            ("sin(pi)", "≈ 0"),
            ("cos(pi/3)", "≈ 0.5"),
            ("log10(1000) + log(8, 2)", "6"),
            ("ln(e)", "≈ 1"),
            ("exp(-50)", "≈ 1.92874984796e-22"),
            ("(-1)^(10^30)", "1"),
        ] {
            assert_eq!(
                evaluate(expression).as_deref(),
                Ok(expected),
                "{expression}"
            );
        }
    }

    #[test]
    fn refuses_what_it_cannot_be_sure_of() {
        let deep = "(".repeat(5000);
        for (expression, reason) in [
            ("1/0", "zero"),
            ("5 % 0", "zero"),
            ("0^-1", "zero"),
            ("sqrt(-1)", "negative"),
            ("log(0)", "positive"),
            ("9^9^9", "too large"),
            ("100000!", "too large"),
            ("1e999999999", "too large"),
            ("exp(1000)", "too large"),
            ("x + 1", "unknown name `x`"),
            ("1,000 + 1", "unexpected `,`"),
            ("2 3", "unexpected `3`"),
            ("2pi", "unexpected `pi`"),
            ("5!!", "brackets"),
            ("tan(pi/2)", "precision"),
            ("sin(10^30)", "precision"),
            ("sqrt(2)^2 == 2", "precision"),
            ("floor(sqrt(2)^2)", "precision"),
            ("(10^20 + sqrt(2)) - 10^20", "precision"),
            ("", "ends early"),
            (&deep, "nested"),
        ] {
            let error = evaluate(expression).unwrap_err();
            assert!(error.contains(reason), "{expression}: {error}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn an_exact_result_reads_back_as_itself(expression in r"([0-9]{1,2}|\.|e|pi|[-+*/%^!(),<=]|sqrt\(|round\(|log\(|tan\(|思){0,12}") {
            if let Ok(result) = evaluate(&expression) && !result.starts_with(['≈', 't', 'f']) {
                let exact = result.split(" ≈").next().unwrap();
                prop_assert!(exact.len() > 5000 || evaluate(exact) == Ok(result.clone()));
            }
        }
    }
}
