//! Reads an expression and works it out as it goes. Precedence is Python's.

use num_bigint::BigInt;
use num_rational::BigRational;

use super::functions;
use super::number::{Number, Outcome, TOO_LARGE, bits};

const MAX_CHARS: usize = 10_000;
const MAX_DEPTH: usize = 100;
/// Arithmetic on long fractions is slow, so there is a limit on all of it together, in squared bits.
const MAX_EFFORT: u64 = 20_000_000_000;
const COMPARISONS: [&str; 7] = ["<=", ">=", "==", "!=", "<", ">", "="];

pub(super) fn evaluate(expression: &str) -> Outcome<String> {
    if expression.chars().count() > MAX_CHARS {
        return Err(format!("the expression is over {MAX_CHARS} characters"));
    }
    let plain = expression
        .to_lowercase()
        .replace(['×', '·'], "*")
        .replace('÷', "/")
        .replace(['−', '–'], "-")
        .replace("**", "^");
    let plain = plain
        .replace('≤', "<=")
        .replace('≥', ">=")
        .replace('≠', "!=")
        .replace('（', "(")
        .replace('）', ")");
    let mut parser = Parser {
        rest: plain.trim().trim_end_matches('='),
        depth: 0,
        effort: 0,
    };
    let result = parser.comparison()?;
    if parser.rest.trim().is_empty() {
        Ok(result)
    } else {
        Err(parser.unexpected())
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
    effort: u64,
}

impl<'a> Parser<'a> {
    /// Takes the first of `signs` that comes next.
    fn take(&mut self, signs: &[&'static str]) -> Option<&'static str> {
        self.rest = self.rest.trim_start();
        let sign = signs.iter().find(|sign| self.rest.starts_with(**sign))?;
        self.rest = &self.rest[sign.len()..];
        Some(sign)
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self
            .rest
            .split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn unexpected(&mut self) -> String {
        self.rest = self.rest.trim_start();
        match (
            self.rest.chars().next(),
            self.take_while(char::is_alphanumeric),
        ) {
            (None, _) => "the expression ends early".into(),
            (Some(','), _) => "unexpected `,`; write numbers without separators".into(),
            (Some(sign), "") => format!("unexpected `{sign}`"),
            (_, word) => format!("unexpected `{word}`; an operator such as * must come before it"),
        }
    }

    fn charged(&mut self, number: Outcome) -> Outcome {
        if let Ok(Number::Exact(exact)) = &number {
            self.effort += bits(exact).pow(2);
        }
        if self.effort > MAX_EFFORT {
            Err("the expression has too many numbers that are too large".into())
        } else {
            number
        }
    }

    fn comparison(&mut self) -> Outcome<String> {
        let mut left = self.sum()?;
        let mut holds = None;
        while let Some(sign) = self.take(&COMPARISONS) {
            let right = self.sum()?;
            let order = left.compare(&right)?;
            let this_holds = match sign {
                "<" => order.is_lt(),
                "<=" => order.is_le(),
                ">" => order.is_gt(),
                ">=" => order.is_ge(),
                "!=" => order.is_ne(),
                _ => order.is_eq(),
            };
            left = right;
            holds = Some(holds.unwrap_or(true) && this_holds);
        }
        holds.map_or_else(|| left.shown(), |holds| Ok(holds.to_string()))
    }

    fn sum(&mut self) -> Outcome {
        let mut total = self.product()?;
        while let Some(sign) = self.take(&["+", "-"]) {
            let term = self.product()?;
            total = self.charged(total.plus(&if sign == "-" { term.negated() } else { term }))?;
        }
        Ok(total)
    }

    fn product(&mut self) -> Outcome {
        let mut left = self.signed()?;
        while let Some(sign) = self.take(&["*", "//", "/", "%"]) {
            let right = self.signed()?;
            let quotient = || left.over(&right)?.stepped(BigRational::floor);
            left = self.charged(match sign {
                "*" => left.times(&right),
                "/" => left.over(&right),
                "//" => quotient(),
                _ => left.plus(&quotient()?.times(&right)?.negated()),
            })?;
        }
        Ok(left)
    }

    /// Every way of nesting passes through here.
    fn signed(&mut self) -> Outcome {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!(
                "the expression is nested more than {MAX_DEPTH} deep"
            ));
        }
        let number = match self.take(&["-", "+"]) {
            Some("-") => self.signed()?.negated(),
            Some(_) => self.signed()?,
            None => self.power()?,
        };
        self.depth -= 1;
        self.charged(Ok(number))
    }

    fn power(&mut self) -> Outcome {
        let mut base = self.atom()?;
        let next = self.rest.trim_start();
        if next.starts_with("!!") {
            return Err("`!!` has two meanings; use brackets, as in (3!)!".into());
        }
        if (!next.starts_with("!=") || next.starts_with("!==")) && self.take(&["!"]).is_some() {
            base = functions::factorial(&base)?;
        }
        if self.take(&["^"]).is_some() {
            base.power(&self.signed()?)
        } else {
            Ok(base)
        }
    }

    fn atom(&mut self) -> Outcome {
        if self.take(&["("]).is_some() {
            let inside = self.sum()?;
            return self
                .take(&[")"])
                .map(|_| inside)
                .ok_or_else(|| self.unexpected());
        }
        if self
            .rest
            .starts_with(|c: char| c.is_ascii_digit() || c == '.')
        {
            return self.literal();
        }
        let name = self.take_while(|c| c.is_alphanumeric() || c == '_');
        if name.is_empty() {
            return Err(self.unexpected());
        }
        if self.take(&["("]).is_none() {
            return functions::constant(name);
        }
        let mut arguments = vec![self.sum()?];
        while self.take(&[",", ")"]).ok_or_else(|| self.unexpected())? == "," {
            arguments.push(self.sum()?);
        }
        functions::call(name, &arguments)
    }

    fn literal(&mut self) -> Outcome {
        let written = self.take_while(|c| c.is_ascii_digit() || c == '.');
        let (whole, places) = written.split_once('.').unwrap_or((written, ""));
        let digits: BigInt = format!("{whole}{places}")
            .parse()
            .map_err(|_| format!("`{written}` is not a number"))?;
        let mut exponent: i32 = 0;
        let after_e = self.rest.strip_prefix('e').unwrap_or_default();
        let unsigned = after_e.strip_prefix(['+', '-']).unwrap_or(after_e);
        if unsigned.starts_with(|c: char| c.is_ascii_digit()) {
            self.rest = unsigned;
            let sign = &after_e[..after_e.len() - unsigned.len()];
            let size = self.take_while(|c| c.is_ascii_digit());
            exponent = [sign, size].concat().parse().map_err(|_| TOO_LARGE)?;
        }
        Number::exact(digits)?
            .times(&Number::of(10).power(&Number::of(i64::from(exponent) - places.len() as i64))?)
    }
}
