//! Which lines of two texts differ, in time that is proportional to their length.
//!
//! A search for the shortest difference slows down with the length, so it is only ever given a window of lines.

use std::collections::HashMap;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

const WINDOW: usize = 2048;

/// A run of old lines that is gone, and the new lines in its place.
type Replacement = (Range<usize>, Range<usize>);

/// In order, with at least one common line between any two.
pub(crate) fn changed_ranges(old: &[&str], new: &[&str]) -> Vec<Replacement> {
    if old.len().max(new.len()) <= WINDOW {
        return shortest(old, new);
    }
    let mut changes = Vec::new();
    let mut from = (0, 0);
    for to in anchors(old, new)
        .into_iter()
        .chain([(old.len(), new.len())])
    {
        compare_from(from, &old[..to.0], &new[..to.1], &mut changes);
        from = (to.0 + 1, to.1 + 1);
    }
    changes.dedup_by(|next, last| {
        let touches = last.0.end == next.0.start;
        if touches {
            (last.0.end, last.1.end) = (next.0.end, next.1.end);
        }
        touches
    });
    changes
}

fn shortest(old: &[&str], new: &[&str]) -> Vec<Replacement> {
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    let range = |lines: Range<u32>| lines.start as usize..lines.end as usize;
    diff.hunks()
        .map(|hunk| (range(hunk.before), range(hunk.after)))
        .collect()
}

/// As in a patience diff: the longest series of lines that each text has once, and both in the same order.
fn anchors(old: &[&str], new: &[&str]) -> Vec<(usize, usize)> {
    let [in_old, in_new] = [old, new].map(|lines| {
        let mut only_place: HashMap<&str, Option<u32>> = HashMap::new();
        for (line, index) in lines.iter().zip(0..) {
            let entry = only_place.entry(line);
            entry.and_modify(|at| *at = None).or_insert(Some(index));
        }
        only_place
    });
    let places = |line: &&str| Some((in_old[line]? as usize, (*in_new.get(line)?)? as usize));
    let pairs: Vec<(usize, usize)> = old.iter().filter_map(places).collect();

    // For each length, the pair with which a series that long ends soonest.
    let mut ends: Vec<usize> = Vec::new();
    let mut before = Vec::with_capacity(pairs.len());
    for (index, pair) in pairs.iter().enumerate() {
        let length = ends.partition_point(|end| pairs[*end].1 < pair.1);
        before.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |index| before[*index]);
    let mut series: Vec<_> = backwards.map(|index| pairs[index]).collect();
    series.reverse();
    series
}

/// Adds the changes from the lines `from` to the ends of both texts.
fn compare_from(from: (usize, usize), old: &[&str], new: &[&str], changes: &mut Vec<Replacement>) {
    let (mut in_old, mut in_new) = from;
    let backwards = old[in_old..].iter().rev().zip(new[in_new..].iter().rev());
    let common_end = backwards.take_while(|(a, b)| a == b).count();
    let [old, new] = [old, new].map(|lines| &lines[..lines.len() - common_end]);
    loop {
        let forwards = old[in_old..].iter().zip(&new[in_new..]);
        let common = forwards.take_while(|(a, b)| a == b).count();
        let (old_start, new_start) = (in_old + common, in_new + common);
        let rests = [&old[old_start..], &new[new_start..]];
        if rests.iter().any(|rest| rest.is_empty()) {
            let differs = rests.iter().any(|rest| !rest.is_empty());
            changes.extend(differs.then_some((old_start..old.len(), new_start..new.len())));
            return;
        }
        let is_last = rests.iter().all(|rest| rest.len() <= WINDOW);
        let [old_window, new_window] = rests.map(|rest| &rest[..rest.len().min(WINDOW)]);
        for (index, (gone, come)) in shortest(old_window, new_window).into_iter().enumerate() {
            // What lies near a window's end may match lines beyond it, and is left to the next.
            if index > 0 && !is_last && gone.start.max(come.start) > WINDOW / 4 * 3 {
                break;
            }
            (in_old, in_new) = (old_start + gone.end, new_start + come.end);
            changes.push((
                old_start + gone.start..in_old,
                new_start + come.start..in_new,
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many lines are said to have changed, once the changes are seen to turn `old` into `new`.
    fn changed_lines(old: &[String], new: &[String]) -> usize {
        let [old, new] = [old, new].map(|lines| Vec::from_iter(lines.iter().map(String::as_str)));
        let changes = changed_ranges(&old, &new);
        assert!(changes.is_sorted_by(|a, b| a.0.end < b.0.start));
        let (mut rebuilt, mut next) = (Vec::<&str>::new(), 0);
        for (gone, come) in changes.iter().cloned() {
            rebuilt.extend(&old[next..gone.start]);
            rebuilt.extend(&new[come]);
            next = gone.end;
        }
        rebuilt.extend(&old[next..]);
        assert!(rebuilt == new);
        changes.iter().map(|(a, b)| a.len() + b.len()).sum()
    }

    #[test]
    fn a_long_text_shows_little_more_than_its_edits_whether_or_not_lines_repeat() {
        let mut random = fastrand::Rng::with_seed(1);
        for values in [3, 200, u32::MAX] {
            let mut lines =
                |count| Vec::from_iter((0..count).map(|_| random.u32(..values).to_string()));
            let old = lines(3 * WINDOW);
            let mut new = old.clone();
            for at in [3 * WINDOW - 9, 2 * WINDOW, WINDOW - 1, 5] {
                new.splice(at..at + 4, lines(30));
            }
            assert!(changed_lines(&old, &new) <= 4 * 34, "{values}");
            assert_eq!(changed_lines(&old, &old), 0);
            assert_eq!(changed_lines(&[], &old), old.len());
            changed_lines(&old, &lines(WINDOW + 7));
        }
    }

    #[test]
    fn an_insertion_longer_than_a_window_leaves_the_rest_alone() {
        let old = Vec::from_iter((0..2 * WINDOW).map(|number| number.to_string()));
        let mut new = old.clone();
        new.pop();
        new.splice(9..9, vec!["new".into(); 2 * WINDOW]);
        assert_eq!(changed_lines(&old, &new), 2 * WINDOW + 1);
    }
}
