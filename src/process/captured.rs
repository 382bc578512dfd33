//! A program's output, kept within a limit and without keys.

use std::collections::VecDeque;

use tokio::io::{AsyncRead, AsyncReadExt};

use crate::secrets::StreamScrubber;
use crate::text::{self, encoding};

/// What to keep of each output stream. Sizes are in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Keep {
    Start(usize),
    /// So much of its start and so much of its end, with a mark between them.
    Ends(usize, usize),
    /// The start, with keys left in: for the program that is asked for one.
    Unscrubbed(usize),
}

#[derive(Debug, Default)]
pub(crate) struct Captured {
    start: Vec<u8>,
    end: VecDeque<u8>,
    left_out: usize,
}

impl Captured {
    pub(crate) fn text(&self) -> String {
        let end = Vec::from(self.end.clone());
        if !self.is_cut() {
            return encoding::text_of(&[&self.start[..], &end].concat());
        }
        let mut text = encoding::text_of(encoding::before_cut(&self.start));
        if !end.is_empty() {
            text += &text::cut_mark(self.left_out, "byte");
            text += &encoding::text_of(encoding::after_cut(&end));
        }
        text
    }

    pub(crate) fn is_cut(&self) -> bool {
        self.left_out > 0
    }

    pub(super) async fn fill(&mut self, stream: Option<impl AsyncRead + Unpin>, keep: Keep) {
        let Some(mut stream) = stream else { return };
        let mut buffer = vec![0; 16 * 1024];
        let mut scrubber = StreamScrubber::default();
        while let Ok(count @ 1..) = stream.read(&mut buffer).await {
            match keep {
                Keep::Unscrubbed(_) => self.add(&buffer[..count], keep),
                Keep::Start(_) | Keep::Ends(..) => self.add(&scrubber.push(&buffer[..count]), keep),
            }
        }
        self.add(&scrubber.finish(), keep);
    }

    fn add(&mut self, bytes: &[u8], keep: Keep) {
        let (at_start, at_end) = match keep {
            Keep::Start(limit) | Keep::Unscrubbed(limit) => (limit, 0),
            Keep::Ends(at_start, at_end) => (at_start, at_end),
        };
        let (first, rest) = bytes.split_at(bytes.len().min(at_start - self.start.len()));
        self.start.extend(first);
        self.end.extend(rest);
        let excess = self.end.len().saturating_sub(at_end);
        self.end.drain(..excess);
        self.left_out += excess;
    }
}
