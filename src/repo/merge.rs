//! A three-way merge in which, unlike in git's, changes to neighbouring lines are no conflict.

use std::borrow::Cow;

use itertools::Itertools;

use super::patch::File;
use crate::text;

/// Where both have changed the same lines, `resolve` gets ours and theirs. A binary file stays ours.
pub(super) fn merged(
    ours: Option<&File>,
    ancestor: Option<&File>,
    theirs: Option<&File>,
    resolve: impl Fn(Vec<u8>, Vec<u8>) -> Vec<u8>,
) -> Option<File> {
    if ours == ancestor {
        return theirs.cloned();
    }
    let (Some(ours), Some(ancestor), Some(theirs)) = (ours, ancestor, theirs) else {
        return ours.cloned();
    };
    let sides = [ours, ancestor, theirs].map(|file| file.content.bytes());
    if theirs == ancestor || sides.iter().any(|bytes| bytes.contains(&0)) {
        return Some(ours.clone());
    }
    Some(File {
        mode: if ours.mode == ancestor.mode {
            theirs.mode
        } else {
            ours.mode
        },
        content: merged_lines(sides, resolve).into(),
    })
}

fn merged_lines(sides: [&[u8]; 3], resolve: impl Fn(Vec<u8>, Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    let [ours, ancestor, theirs] =
        sides.map(|bytes| Vec::from_iter(bytes.split_inclusive(|byte| *byte == b'\n')));
    let sides = [ours, theirs];
    let hunks_of = |side: usize| {
        let texts = [&ancestor, &sides[side]]
            .map(|lines| Vec::from_iter(lines.iter().copied().map(String::from_utf8_lossy)));
        let [old, new] = (texts.each_ref()).map(|all| Vec::from_iter(all.iter().map(Cow::as_ref)));
        let hunks = text::changed_ranges(&old, &new).into_iter();
        hunks.map(move |(old, new)| (side, old, new.end))
    };
    let hunks = hunks_of(0).chain(hunks_of(1));
    let mut hunks = (hunks.sorted_by_key(|(_, old, _)| (old.start, old.end))).peekable();
    // For each side, where its last hunk has ended in the ancestor and in itself.
    let mut ends = [(0, 0); 2];
    let (mut merged, mut done) = (Vec::new(), 0);
    while let Some((side, mut old, new_end)) = hunks.next() {
        let starts = ends.map(|(old_end, new_end)| new_end + (old.start - old_end));
        ends[side] = (old.end, new_end);
        let mut is_conflict = false;
        while let Some((side, next, new_end)) =
            hunks.next_if(|(_, next, _)| next.start < old.end || *next == old)
        {
            ends[side] = (next.end, new_end);
            old.end = old.end.max(next.end);
            is_conflict = true;
        }
        let lines_of = |side: usize| {
            let (old_end, new_end) = ends[side];
            sides[side][starts[side]..new_end + (old.end - old_end)].concat()
        };
        merged.extend(ancestor[done..old.start].concat());
        merged.extend(match is_conflict {
            true => resolve(lines_of(0), lines_of(1)),
            false => lines_of(side),
        });
        done = old.end;
    }
    merged.extend(ancestor[done..].concat());
    merged
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Each letter is a line.
    fn merge(sides: [&str; 3], takes_theirs: bool) -> String {
        let texts = sides.map(|side| String::from_iter(side.chars().flat_map(|c| [c, '\n'])));
        let merged = merged_lines(texts.each_ref().map(String::as_bytes), |ours, theirs| {
            if takes_theirs { theirs } else { ours }
        });
        String::from_utf8(merged).unwrap().replace('\n', "")
    }

    #[test]
    fn only_the_same_lines_are_in_conflict() {
        for (sides, expected) in [
            (["Abc", "abc", "aBc"], ["ABc", "ABc"]),
            (["axbc", "abc", "aBcy"], ["axBcy", "axBcy"]),
            (["aXcD", "abcd", "AYcd"], ["aXcD", "AYcD"]),
            (["abx", "ab", "aby"], ["abx", "aby"]),
            (["ad", "abcd", "abxcd"], ["ad", "abxcd"]),
        ] {
            assert_eq!([false, true].map(|takes| merge(sides, takes)), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn a_change_is_made_once(ancestor in "[a-d]{0,9}", one in "[a-d]{0,9}", other in "[a-d]{0,9}", takes: bool) {
            for sides in [[&one, &ancestor, &one], [&one, &ancestor, &ancestor], [&ancestor, &ancestor, &one]] {
                prop_assert_eq!(&merge(sides.map(String::as_str), takes), &one);
            }
            prop_assert_eq!(merge([&one, &ancestor, &other], takes), merge([&other, &ancestor, &one], !takes));
        }
    }
}
