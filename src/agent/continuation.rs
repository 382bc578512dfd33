//! Going on with a reply that was cut off at the output limit, so that its start is not paid for twice.

use crate::model::reply;

/// A shorter start is not worth the risk of a seam.
const LEAST_BYTES: usize = 200;
const FENCE: &str = "```";
/// Two replies that open with so much of the same text are two tries at the same reply.
const SAME_OPENING_CHARS: usize = 80;
/// Whole lines may well come twice, so a shorter overlap of several is not trusted.
const LEAST_OVERLAP_BYTES: usize = 40;
/// Less than this of a line's end may come twice by chance.
const LEAST_PHRASE_BYTES: usize = 10;
const LOOP_BYTES: usize = 200;
const LOOP_TURNS: usize = 5;

/// What there is to go on from. None if it is better to ask again.
pub(super) fn start_of<'a>(reply: &'a str, shared: &str) -> Option<&'a str> {
    let said = reply::after_thinking(reply, shared).ok()?.trim_start();
    let start = &reply[reply.trim_end().len() - said.len()..];
    (start.len() >= LEAST_BYTES).then_some(start)
}

/// More room would only give a model that repeats itself more of the same to write.
pub(super) fn is_looping(reply: &str, shared: &str) -> bool {
    let end = &reply[reply.floor_char_boundary(reply.len().saturating_sub(LOOP_BYTES))..];
    !end.is_empty() && reply.matches(end).count() >= LOOP_TURNS && !shared.contains(end)
}

/// A model cannot be relied on to begin in the middle of a word, so it writes the last line again.
pub(super) const GO_ON: &str = "Your reply was cut off at the output limit. Write the rest of it and nothing else. \
    Begin with its last line, written again in full; of a long paragraph, the last sentence will do.";

/// The whole reply, whether the second part repeats the last line, repeats more, starts over, or simply goes on.
pub(super) fn joined(start: &str, second: &str) -> String {
    let second = match reply::after_thinking(second, start) {
        Ok(said) if said.len() < second.trim().len() => said.trim_start_matches('\n'),
        _ => second,
    };
    let second = second.trim_end();
    let open_block = open_block(start);
    let rest = open_block.and(reopened(second)).unwrap_or(second);
    // A first line that is followed by the seam was only a lead-in.
    let after_lead_in = rest
        .split_once(":\n")
        .filter(|(line, _)| !line.contains('\n'));
    for rest in [rest]
        .into_iter()
        .chain(after_lead_in.map(|(_, rest)| rest))
    {
        if let Some(overlap) = overlap_start(start, rest).or_else(|| phrase_start(start, rest)) {
            return format!("{}{}", &start[..overlap], rest.trim_start());
        }
    }
    if opens_alike(start, second) || open_block.is_some_and(|block| opens_alike(block, rest)) {
        return second.into();
    }
    if repeats_indentation(start, rest) {
        return format!("{}{rest}", start.trim_end_matches([' ', '\t']));
    }
    format!("{start}{rest}")
}

/// Whether `start` was cut in a line's indentation, and `rest` begins with that line in full.
fn repeats_indentation(start: &str, rest: &str) -> bool {
    let depth = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let Some((ended, cut)) = start
        .rsplit_once('\n')
        .filter(|(_, cut)| cut.trim().is_empty())
    else {
        return false;
    };
    let lines = || ended.lines().filter(|line| !line.trim().is_empty());
    let is_usual = |wanted: usize| lines().any(|line| depth(line) == wanted);
    let own = depth(rest);
    let must_be_deeper = lines()
        .next_back()
        .is_some_and(|last| last.ends_with([':', '{', '[', '(']) && own <= depth(last));
    own >= cut.len() && !must_be_deeper && (is_usual(own) || !is_usual(own + cut.len()))
}

/// The inside of the code block that the text ends in.
fn open_block(text: &str) -> Option<&str> {
    let fences = text
        .lines()
        .filter(|line| line.trim_start().starts_with(FENCE));
    let after_fence = &text[text.rfind(FENCE).filter(|_| fences.count() % 2 == 1)?..];
    Some(after_fence.split_once('\n')?.1)
}

/// What follows a fence that opens the block again, after at most a line of lead-in.
fn reopened(second: &str) -> Option<&str> {
    let (lead_in, after_fence) = second.split_once(FENCE)?;
    let (language, inside) = after_fence.split_once('\n')?;
    let is_lead_in = lead_in.trim().is_empty()
        || (lead_in.trim().lines().count() == 1 && lead_in.trim().ends_with(':'));
    let is_opening = !language.trim().is_empty() || inside.matches(FENCE).count() % 2 == 1;
    (is_lead_in && is_opening).then_some(inside)
}

/// Where the longest end of `start` begins that `rest` opens with. It begins with a line, after its indentation.
fn overlap_start(start: &str, rest: &str) -> Option<usize> {
    let rest = rest.trim_start();
    let line_starts = [0]
        .into_iter()
        .chain(start.match_indices('\n').map(|(at, _)| at + 1));
    let mut ends = line_starts.map(|at| start[at..].trim_start());
    let first = rest.lines().next().unwrap_or_default();
    let repeated = ends.find(|end| {
        let is_unfinished = !end.trim_end().contains('\n') || !end.ends_with('\n');
        // The rest of a fence looks just like its start.
        let is_split_fence = FENCE.starts_with(end) && !rest.starts_with(FENCE);
        // In a run of equal lines any number of them fits, and only the last was asked for.

        let lines = || end.lines().map(str::trim).filter(|line| !line.is_empty());
        let is_run = || lines().count() > 1 && lines().all(|line| first.starts_with(line));
        !end.is_empty()
            && rest.starts_with(end)
            && !is_split_fence
            && !is_run()
            && (is_unfinished || end.len() >= LEAST_OVERLAP_BYTES)
    });
    Some(start.len() - repeated?.len())
}

/// The same, where it begins with a word of the last line.
fn phrase_start(start: &str, rest: &str) -> Option<usize> {
    let line = start.rfind('\n').map_or(0, |at| at + 1);
    let mut words = start[line..]
        .match_indices(' ')
        .map(|(at, _)| line + at + 1);
    words.find(|at| {
        start.len() - at >= LEAST_PHRASE_BYTES && rest.trim_start().starts_with(&start[*at..])
    })
}

fn opens_alike(first: &str, second: &str) -> bool {
    let [first, second] =
        [first, second].map(|text| text.trim_start().chars().take(SAME_OPENING_CHARS));
    first.eq(second)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file() -> String {
        let functions: String = (1..9)
            .map(|n| format!("def f{n}(x):\n    return x + {n}00\n\n"))
            .collect();
        format!("Here it is:\n```python\n{functions}```\nDone.")
    }

    #[test]
    fn the_seam_holds_however_the_model_goes_on() {
        let whole = file();
        let cut = whole.find("x + 600").unwrap() + "x + 6".len();
        let line = whole.find("    return x + 600").unwrap();
        let function = whole.find("def f4").unwrap();
        for second in [
            whole[cut..].to_owned(),
            whole[line..].to_owned(),
            whole[line..].trim_start().to_owned(),
            whole[function..].to_owned(),
            whole[whole.find("def f6").unwrap()..].to_owned(),
            format!("Continuing:\n\n```python\n{}", &whole[line..]),
            format!("Sure, here is the rest:\n{}", &whole[line..]),
            whole.clone(),
        ] {
            assert_eq!(joined(&whole[..cut], &second), whole, "{second}");
        }
        let started_over = whole
            .replace("Here it is", "Again")
            .replace("500", "5 * 100");
        assert_eq!(joined(&whole[..cut], &started_over), started_over);
    }

    #[test]
    fn a_reply_can_be_cut_anywhere() {
        let whole = file();
        for cut in LEAST_BYTES..whole.len() {
            let line = whole[..cut].rfind('\n').unwrap() + 1;
            let written_line = whole[..cut].trim_end().rfind('\n').unwrap() + 1;
            for second in [&whole[cut..], &whole[line..], &whole[written_line..]] {
                assert_eq!(joined(&whole[..cut], second), whole, "{cut}");
            }
        }
    }

    #[test]
    fn a_paragraph_goes_on_from_its_last_words() {
        let start = "There was once a hermit. He lived in a";
        for second in [
            "He lived in a cave.",
            " cave.",
            "Sure! Continuing from where I left off:\n\nHe lived in a cave.",
        ] {
            assert_eq!(joined(start, second), format!("{start} cave."));
        }
    }

    #[test]
    fn equal_lines_at_the_seam_are_all_kept() {
        let row = "  [0, 0],\n";
        let start = format!("grid = [\n{row}{row}  [0,");
        assert_eq!(
            joined(&start, &format!("{}]", row.repeat(3))),
            format!("grid = [\n{}]", row.repeat(5))
        );
    }

    #[test]
    fn only_a_reply_that_repeats_itself_is_a_loop() {
        let circles = "So the total is the sum of the parts. ".repeat(50);
        assert!(is_looping(&circles, ""));
        assert!(!is_looping(&circles, &circles));
        assert!(!is_looping(&file(), ""));
    }
}
