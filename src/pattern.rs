//! Regular expressions that are compiled on first use.

/// Its parts are joined, so that a long one can take several lines.
macro_rules! pattern {
    ($($part:literal),+ $(,)?) => {
        std::sync::LazyLock::new(|| {
            regex::Regex::new(concat!($($part),+)).expect("the pattern is a constant")
        })
    };
}

pub(crate) use pattern;

pub(crate) type Pattern = std::sync::LazyLock<regex::Regex>;
