//! The tool that pages through a check's output which was too long to show.

use super::tree::{as_far_as_they_fit, matcher};
use super::{Body, Definition, Output, Parameter, ROOM};
use crate::text;

const MATCHED_LINE_CHARS: usize = 200;

pub(super) const DEFINITION: Definition = Definition {
    name: "read_check_output",
    description: "Reads the whole of the check's output that you were shown in part. It does not run the check again.",
    input: Parameter {
        name: "page",
        description: "A page's number, from 1; or a regular expression, to learn which pages match it",
    },
    body: Body::OnCheckOutput(read),
};

fn read(output: &str, input: &str) -> Output {
    let pages = pages_of(output);
    let Ok(number) = input.trim().parse::<usize>() else {
        let is_match = matcher(input);
        let lines = (pages.iter().zip(1..))
            .flat_map(|(page, number)| page.lines().map(move |line| (line, number)));
        let found = lines.filter(|(line, _)| is_match(line));
        let found = found.map(|(line, number)| {
            format!(
                "page {number}: {}",
                text::one_line(line, MATCHED_LINE_CHARS)
            )
        });
        return Ok(
            as_far_as_they_fit(found, "narrow the pattern").unwrap_or("no line matches".into())
        );
    };
    let count = pages.len();
    let page = number.checked_sub(1).and_then(|index| pages.get(index));
    let page = page.ok_or_else(|| format!("the pages are 1 to {count}"))?;
    Ok(format!(
        "\n{}\n[page {number} of {count}]",
        page.trim_end_matches('\n')
    ))
}

/// Each ends with a line, unless that is longer than a page.
fn pages_of(mut rest: &str) -> Vec<&str> {
    let mut pages = Vec::new();
    while rest.len() > ROOM {
        let most = rest.floor_char_boundary(ROOM);
        let (page, after) = rest.split_at(rest[..most].rfind('\n').map_or(most, |end| end + 1));
        pages.push(page);
        rest = after;
    }
    pages.push(rest);
    pages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pages_hold_all_of_it_and_a_search_tells_the_page() {
        let output = format!("{}FAILED here\n{}", "ok\n".repeat(5000), "思".repeat(9000));
        let pages = pages_of(&output);
        assert!(pages.concat() == output && pages.iter().all(|page| page.len() <= ROOM));
        assert_eq!(
            read(&output, "^FAIL").as_deref(),
            Ok("\npage 2: FAILED here")
        );
        assert!(read(&output, "2").is_ok_and(|page| page.ends_with("FAILED here\n[page 2 of 5]")));
        assert_eq!(read(&output, "0"), Err("the pages are 1 to 5".into()));
    }
}
