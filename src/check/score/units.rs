//! The units that a score may have.

#[derive(Clone, Copy, PartialEq)]
enum Dimension {
    Count,
    Time,
    Bytes,
    Percent,
    /// `m` is minutes only beside another unit of time.
    Unknown,
}

const SECOND: f64 = 1e9;
const KIB: f64 = 1024.0;
const MIB: f64 = KIB * KIB;
const GIB: f64 = KIB * MIB;
const TIB: f64 = KIB * GIB;

/// With its size if prefixes go by 1000, and if they go by 1024. Programs write `K` and `MB` for both.
fn named(unit: &str) -> Option<(Dimension, [f64; 2])> {
    use Dimension::{Bytes, Count, Percent, Time, Unknown};
    Some(match unit {
        "" => (Count, [1.0; 2]),
        "k" | "K" => (Count, [1e3, KIB]),
        "M" => (Count, [1e6, MIB]),
        "G" => (Count, [1e9, GIB]),
        "T" => (Count, [1e12, TIB]),
        "B" | "byte" | "bytes" => (Bytes, [1.0; 2]),
        "kB" | "KB" | "kb" => (Bytes, [1e3, KIB]),
        "MB" | "mb" => (Bytes, [1e6, MIB]),
        "GB" | "gb" => (Bytes, [1e9, GIB]),
        "TB" | "tb" => (Bytes, [1e12, TIB]),
        "KiB" | "kiB" => (Bytes, [KIB; 2]),
        "MiB" => (Bytes, [MIB; 2]),
        "GiB" => (Bytes, [GIB; 2]),
        "TiB" => (Bytes, [TIB; 2]),
        "ps" => (Time, [1e-3; 2]),
        "ns" | "nsec" | "nanosecond" | "nanoseconds" => (Time, [1.0; 2]),
        "us" | "\u{b5}s" | "\u{3bc}s" | "usec" | "microsecond" | "microseconds" => (Time, [1e3; 2]),
        "ms" | "msec" | "msecs" | "millisecond" | "milliseconds" => (Time, [1e6; 2]),
        "s" | "sec" | "secs" | "second" | "seconds" => (Time, [SECOND; 2]),
        "min" | "mins" | "minute" | "minutes" => (Time, [60.0 * SECOND; 2]),
        "h" | "hr" | "hrs" | "hour" | "hours" => (Time, [3600.0 * SECOND; 2]),
        "%" => (Percent, [1.0; 2]),
        "m" => (Unknown, [1.0; 2]),
        _ => return None,
    })
}

pub(super) fn is_known(unit: &str) -> bool {
    named(unit).is_some()
}

/// How many of `to` make one `from`, if prefixes go by 1000 and if they go by 1024.
pub(super) fn ratios(from: &str, to: &str) -> Option<[f64; 2]> {
    let ((dimension, from), (other, to)) = (named(from)?, named(to)?);
    (dimension == other).then(|| [from[0] / to[0], from[1] / to[1]])
}

/// For a part of a time such as `1m10s`.
pub(super) fn seconds_in(unit: &str) -> Option<f64> {
    ratios(if unit == "m" { "min" } else { unit }, "s").map(|[ratio, _]| ratio)
}

/// It is rounded, so that 1.1 s is no more and no less than 1100 ms.
pub(super) fn scaled(number: f64, ratio: f64) -> f64 {
    if ratio == 1.0 {
        return number;
    }
    let product = number * ratio;
    format!("{product:.12e}").parse().unwrap_or(product)
}
