//! The calculator's named constants and functions. Angles are in radians.

use std::cmp::Ordering;
use std::f64::consts;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

use super::number::{Near, Number, Outcome, TOO_LARGE};

const FUNCTIONS: &str = "sqrt cbrt pow sin cos tan asin acos atan log ln log2 log10 exp abs floor ceil round min max gcd lcm factorial";

fn unknown(name: &str) -> String {
    format!("unknown name `{name}`; there are pi, e and the functions {FUNCTIONS}")
}

pub(super) fn constant(name: &str) -> Outcome {
    match name {
        "pi" | "π" => Near::rounded(consts::PI, 0.0),
        "e" => Near::rounded(consts::E, 0.0),
        _ if FUNCTIONS.split(' ').any(|function| function == name) => {
            Err(format!("write {name}(…), with brackets"))
        }
        _ => Err(unknown(name)),
    }
}

pub(super) fn call(name: &str, arguments: &[Number]) -> Outcome {
    let root = |x: &Number, order| x.power(&Number::of(1).over(&Number::of(order))?);
    // Sine and cosine never change faster than their argument.
    let wave = |x: &Number, function: fn(f64) -> f64| {
        x.near()
            .and_then(|x| Near::rounded(function(x.value), x.error))
    };
    match (name, arguments) {
        ("sqrt", [x]) => root(x, 2),
        ("cbrt", [x]) => root(x, 3),
        ("pow", [base, exponent]) => base.power(exponent),
        ("sin", [x]) => wave(x, f64::sin),
        ("cos", [x]) => wave(x, f64::cos),
        ("tan", [x]) => wave(x, f64::sin)?.over(&wave(x, f64::cos)?),
        ("asin" | "acos", [x]) if x.near()?.value.abs() > 1.0 => {
            Err(format!("{name} takes a number from -1 to 1"))
        }
        ("asin", [x]) => x.near()?.through(f64::asin),
        ("acos", [x]) => x.near()?.through(f64::acos),
        ("atan", [x]) => x.near()?.through(f64::atan),
        ("exp", [x]) => x.near()?.through(f64::exp),
        ("log" | "ln", [x]) => x.logarithm(),
        ("log", [x, base]) => logarithm(x, base),
        ("log2", [x]) => logarithm(x, &Number::of(2)),
        ("log10", [x]) => logarithm(x, &Number::of(10)),
        ("abs", [Number::Exact(x)]) => Number::exact(x.abs()),
        ("abs", [Number::Near(x)]) => Near::rounded(x.value.abs(), x.error),
        ("floor", [x]) => x.stepped(BigRational::floor),
        ("ceil", [x]) => x.stepped(BigRational::ceil),
        ("round", [x]) => x.stepped(BigRational::round),
        ("round", [x, places]) => {
            let scale =
                Number::of(10).power(&Number::exact(places.whole("round's second argument")?)?)?;
            x.times(&scale)?.stepped(BigRational::round)?.over(&scale)
        }
        ("min" | "max", [first, rest @ ..]) => {
            let mut best = first;
            for x in rest {
                if let ("min", Ordering::Less) | ("max", Ordering::Greater) =
                    (name, x.compare(best)?)
                {
                    best = x;
                }
            }
            Ok(best.clone())
        }
        ("gcd" | "lcm", [first, rest @ ..]) if !rest.is_empty() => {
            rest.iter().try_fold(first.clone(), |so_far, x| {
                let a = so_far.whole(name)?;
                let b = x.whole(name)?;
                Number::exact(if name == "gcd" { a.gcd(&b) } else { a.lcm(&b) })
            })
        }
        ("factorial", [x]) => factorial(x),
        _ if FUNCTIONS.split(' ').any(|function| function == name) => Err(format!(
            "{name} does not take {} arguments",
            arguments.len()
        )),
        _ => Err(unknown(name)),
    }
}

pub(super) fn factorial(x: &Number) -> Outcome {
    let whole = x.whole("a factorial")?;
    if whole.is_negative() {
        return Err("a negative number has no factorial".into());
    }
    let last = whole
        .to_u32()
        .filter(|last| *last <= 4000)
        .ok_or(TOO_LARGE)?;
    Number::exact((1..=last).product::<BigInt>())
}

/// Exact when `x` is a whole power of `base`.
fn logarithm(x: &Number, base: &Number) -> Outcome {
    let estimate = x.logarithm()?.over(&base.logarithm()?)?;
    let whole = Number::of(estimate.near()?.value.round() as i64);
    let is_power = base.power(&whole).and_then(|power| power.compare(x)) == Ok(Ordering::Equal);
    Ok(if is_power { whole } else { estimate })
}
