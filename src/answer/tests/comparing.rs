//! When two answers are the same.

use super::*;

#[test]
fn the_same_answer_in_other_dress_is_the_same() {
    for group in [
        &[
            "1000",
            "1,000",
            "1000.0",
            "1 000",
            "**1,000**.",
            "So $\\boxed{1{,}000}$ it is",
            "The answer is 1000",
            "+01000",
            "1e3",
            "1 \\times 10^{3}",
            "x = 1000",
            "one thousand",
        ][..],
        &[
            "$18",
            "18 dollars",
            "\\$18.00",
            "18",
            "USD 18",
            "She makes $18 every day.",
        ],
        &[
            "1/2",
            "0.5",
            ".50",
            "\\frac{1}{2}",
            "\\dfrac12",
            "½",
            "50%",
            "2/4",
        ],
        &["12\\frac{3}{5}", "12 3/5", "12.6", "63/5"],
        &["-\\frac{1}{4}", "−0.25", "\\frac{-1}{4}"],
        &["25\\%", "25 percent", "25"],
        &["48^\\circ", "48°", "48 degrees", "48"],
        &["5 km", "5km", "5\\text{ kilometres}", "5"],
        &["\\frac{\\sqrt{3}}{2}", "sqrt(3)/2", "√3 / 2"],
        &["2\\pi", "2π", "2 pi"],
        &["No", "No, 91 = 7 × 13.", "**No.** It is not prime"],
        &["391", "**391** ✅", "391 (17 × 23)"],
        &["A and C", "A, C"],
        &[
            "B",
            "(B)",
            "b)",
            "B) Oslo",
            "**B.** Oslo",
            "Option B",
            "The answer is (B).",
            "\\boxed{\\text{B}}",
            "\\textbf{(B)}",
        ],
        &["M", "(M) the thirteenth", "a) is wrong; the answer is m)"],
        &[
            "New  York",
            "new york.",
            "`NEW YORK`",
            "The largest city is New York.",
        ],
        &["(1 + 2) * 3", "(1+2)×3"],
        &[r#"{"a": 1, "b": 2}"#, "```json\n{\"b\":2,\"a\":1}\n```"],
    ] {
        for other in group {
            assert!(
                are_same(group[0], other) && are_same(other, group[0]),
                "{} and {other}",
                group[0]
            );
        }
    }
}

#[test]
fn different_answers_stay_apart() {
    for (a, b) in [
        ("1,5", "15"),
        ("1 2", "12"),
        ("-3", "3"),
        ("0.333", "1/3"),
        ("1\\frac{1}{4}", "11/4"),
        ("18446744073709551617", "18446744073709551616"),
        ("5 kg", "5 g"),
        ("5 ms", "5 m"),
        ("5 cm", "5 cm^2"),
        ("x = 6, y = 4", "x = 5, y = 4"),
        ("60 km", "60 km/h"),
        ("two thirds", "2"),
        ("twenty five", "20"),
        ("$5", "€5"),
        ("5 million", "5"),
        ("0,125", "125"),
        ("2x", "2"),
        ("5!", "5"),
        ("$5M", "5"),
        ("at least 3", "at most 3"),
        ("2\\pi", "2"),
        ("2^2", "2"),
        ("3\\sqrt{2}", "3"),
        ("17 or 18", "18"),
        ("It is not 18", "18"),
        ("There is no way to reach 24 here", "24"),
        ("Use Postgres on 3 nodes", "Use MongoDB on 3 nodes"),
        ("\\boxed{17} or \\boxed{18}", "18"),
        ("A) B) C) D)", "A"),
        ("A, B, C", "A"),
        ("(A) or (B)", "A"),
        ("A) Bergen\nB) Oslo", "A"),
        ("a) is wrong; the answer is c)", "A"),
        ("a) is wrong", "A"),
        ("a dog", "A"),
        ("x - 1", "x"),
        ("J. Smith", "J. Jones"),
        ("def f():\n    return X", "def f():\n    return x"),
    ] {
        assert!(!are_same(a, b), "{a} and {b}");
    }
}

#[test]
fn an_option_is_its_letter_or_its_words() {
    let is_b = |answer| Gist::of(answer, CAPITAL).is_same(&Gist::of_expected("B", CAPITAL));
    assert!(is_b("Oslo") && is_b("The capital is Oslo."));
    assert!(!is_b("Bergen") && !is_b("A) Oslo"));
}
