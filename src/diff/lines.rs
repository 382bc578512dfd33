//! The lines of a hunk, which take no more memory than they did in the diff.

use std::fmt::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Line<Text = String> {
    pub(crate) mark: Mark,
    /// In the new file. A removed line has that of its nearest neighbour there, or its own if the file is gone.
    pub(crate) number: u64,
    pub(crate) text: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
pub(crate) enum Mark {
    #[strum(serialize = "+")]
    Added,
    #[strum(serialize = "-")]
    Removed,
    #[strum(serialize = " ")]
    Kept,
    /// From the file itself, and no part of the diff.
    #[strum(serialize = "~")]
    Around,
}

/// Lines whose numbers never fall. Clones and parts share one text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lines {
    /// For each line: how much its number is above the last, unless that is 1; its mark; its text; a line feed.
    packed: Arc<String>,
    range: Range<usize>,
    /// The number that the first counts from.
    previous: u64,
    numbered_bytes: usize,
}

#[derive(Default)]
pub(super) struct LinesBuilder {
    packed: String,
    previous: u64,
    numbered_bytes: usize,
}

impl<Text: AsRef<str>> Line<Text> {
    pub(crate) fn is_changed(&self) -> bool {
        matches!(self.mark, Mark::Added | Mark::Removed)
    }

    pub(crate) fn with_text<Other>(&self, text: Other) -> Line<Other> {
        Line {
            mark: self.mark,
            number: self.number,
            text,
        }
    }

    /// What [`Self::numbered`] takes, with a line feed.
    pub(crate) fn numbered_bytes(&self) -> usize {
        let digits = self.number.checked_ilog10().unwrap_or(0) as usize + 1;
        digits + " +\n".len() + self.text.as_ref().len()
    }

    /// A removed line has no number of its own.
    pub(crate) fn numbered(&self) -> String {
        let (number, text) = (self.number.to_string(), self.text.as_ref());
        match self.mark {
            Mark::Removed => format!("{} -{text}", " ".repeat(number.len())),
            Mark::Added => format!("{number} +{text}"),
            Mark::Kept | Mark::Around => format!("{number}  {text}"),
        }
    }
}

impl LinesBuilder {
    pub(super) fn push(&mut self, line: &Line<impl AsRef<str>>) {
        let step = line.number.saturating_sub(self.previous);
        if step != 1 {
            let _ = write!(self.packed, "{step}");
        }
        let _ = writeln!(self.packed, "{}{}", line.mark, line.text.as_ref());
        self.previous += step;
        self.numbered_bytes += line.numbered_bytes();
    }

    pub(super) fn finish(mut self) -> Lines {
        self.packed.shrink_to_fit();
        Lines {
            range: 0..self.packed.len(),
            packed: Arc::new(self.packed),
            previous: 0,
            numbered_bytes: self.numbered_bytes,
        }
    }
}

impl Lines {
    pub(crate) fn iter(&self) -> impl Iterator<Item = Line<&str>> {
        let mut number = self.previous;
        self.packed()
            .split_terminator('\n')
            .filter_map(move |packed| {
                let (step, rest) =
                    packed.split_at(packed.bytes().position(|byte| !byte.is_ascii_digit())?);
                let (mark, text) = rest.split_at_checked(1)?;
                number += step.parse().unwrap_or(1);
                let mark = mark.parse().ok()?;
                Some(Line { mark, number, text })
            })
    }

    /// About as many as they take in a diff.
    pub(crate) fn bytes(&self) -> usize {
        self.range.len()
    }

    pub(crate) fn numbered_bytes(&self) -> usize {
        self.numbered_bytes
    }

    /// Takes off as many as fit into `room` when they are numbered, and at least one.
    pub(crate) fn split_off_start(&mut self, room: usize) -> Self {
        let mut start = Self {
            range: self.range.start..self.range.start,
            numbered_bytes: 0,
            ..self.clone()
        };
        let mut last = self.previous;
        for (line, packed) in self.iter().zip(self.packed().split_inclusive('\n')) {
            if !start.range.is_empty() && start.numbered_bytes + line.numbered_bytes() > room {
                break;
            }
            start.range.end += packed.len();
            start.numbered_bytes += line.numbered_bytes();
            last = line.number;
        }
        self.range.start = start.range.end;
        self.previous = last;
        self.numbered_bytes = self.numbered_bytes.saturating_sub(start.numbered_bytes);
        start
    }

    /// It holds the text of each line unbroken.
    pub(super) fn packed(&self) -> &str {
        &self.packed[self.range.clone()]
    }
}

impl<Text: AsRef<str>> FromIterator<Line<Text>> for Lines {
    fn from_iter<I: IntoIterator<Item = Line<Text>>>(lines: I) -> Self {
        let mut builder = LinesBuilder::default();
        lines.into_iter().for_each(|line| builder.push(&line));
        builder.finish()
    }
}

impl PartialEq for Lines {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

/// A line is stored as one text, so that a recording can be read.
impl<Text: AsRef<str>> Serialize for Line<Text> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { mark, number, text } = self;
        serializer.collect_str(&format_args!("{number} {mark}{}", text.as_ref()))
    }
}

impl<'de> Deserialize<'de> for Line {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = String::deserialize(deserializer)?;
        let read = || {
            let (number, rest) = stored.split_once(' ')?;
            let (mark, text) = rest.split_at_checked(1)?;
            Some(Self {
                mark: mark.parse().ok()?,
                number: number.parse::<u32>().ok()?.into(),
                text: text.replace('\n', " "),
            })
        };
        read().ok_or_else(|| D::Error::custom("a line of a change has a number and a mark"))
    }
}

impl Serialize for Lines {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Lines {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(LinesBuilder::default())
    }
}

impl<'de> Visitor<'de> for LinesBuilder {
    type Value = Lines;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of lines")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut lines: A) -> Result<Lines, A::Error> {
        while let Some(line) = lines.next_element::<Line>()? {
            self.push(&line);
        }
        Ok(self.finish())
    }
}
