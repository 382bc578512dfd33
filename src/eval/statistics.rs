//! Intervals at 95%. Repeats of a task are not independent, so the task is the unit.

const Z: f64 = 1.959_964;

pub(super) fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// Wilson's interval for a share seen in `count` tasks.
pub(super) fn wilson(share: f64, count: usize) -> [f64; 2] {
    let count = count as f64;
    let z2 = Z * Z;
    let spread = Z * (share * (1.0 - share) / count + z2 / (4.0 * count * count)).sqrt();
    [-spread, spread]
        .map(|by| ((share + z2 / (2.0 * count) + by) / (1.0 + z2 / count)).clamp(0.0, 1.0))
}

/// The interval for the mean of paired differences, by Agresti and Min: half a task is added to each
/// of the four outcomes, so that a few agreeing tasks do not look like certainty.
pub(super) fn paired(differences: &[f64]) -> Option<[f64; 2]> {
    if differences.is_empty() {
        return None;
    }
    let count = differences.len() as f64 + 2.0;
    let centre = differences.iter().sum::<f64>() / count;
    let squares = (differences
        .iter()
        .map(|difference| difference * difference)
        .sum::<f64>()
        + 1.0)
        / count;
    let spread = Z * ((squares - centre * centre) / count).sqrt();
    Some([-spread, spread].map(|by| (centre + by).clamp(-1.0, 1.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_their_formulas_worked_by_hand() {
        let rounded = |interval: [f64; 2]| interval.map(|end| (end * 1000.0).round());
        assert_eq!(rounded(wilson(0.8, 10)), [490.0, 943.0]);
        assert_eq!(rounded(paired(&[0.0; 8]).unwrap()), [-196.0, 196.0]);
    }
}
