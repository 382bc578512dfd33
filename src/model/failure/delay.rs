//! How long a provider asks to be left alone.

use std::time::Duration;

/// When to try again, from the two headers that may say so, or else from the message.
pub(super) fn delay(millis: Option<&str>, after: Option<&str>, message: &str) -> Option<Duration> {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let seconds = millis
        .and_then(number)
        .map(|millis| millis / 1000.0)
        .or_else(|| number(after?))
        .or_else(|| seconds_until(after?))
        .or_else(|| seconds_in(message))?;
    Duration::try_from_secs_f64(seconds.max(0.0)).ok()
}

fn seconds_until(date: &str) -> Option<f64> {
    let time = chrono::DateTime::parse_from_rfc2822(date).ok()?;
    Some((time.to_utc() - chrono::Utc::now()).as_seconds_f64())
}

fn seconds_in(message: &str) -> Option<f64> {
    let (_, rest) = ["retry in ", "try again in "]
        .iter()
        .find_map(|label| message.split_once(label))?;
    let written = rest.split(' ').next()?.trim_end_matches(['.', ',']);
    Some(humantime::parse_duration(written).ok()?.as_secs_f64())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn delays_are_read_in_every_form() {
        assert_eq!(
            delay(Some("250"), Some("9"), ""),
            Some(Duration::from_millis(250))
        );
        assert_eq!(
            delay(None, Some("1.5"), ""),
            Some(Duration::from_millis(1500))
        );
        assert_eq!(
            delay(None, Some("Wed, 21 Oct 2015 07:28:00 GMT"), ""),
            Some(Duration::ZERO)
        );
        assert_eq!(
            delay(None, None, "Please retry in 55.5s."),
            Some(Duration::from_millis(55_500))
        );
        assert_eq!(delay(None, Some("1e999"), ""), None);
    }
}
