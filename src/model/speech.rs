//! A reply on its way to whoever watches: with no secret, and without the thinking that some models write before it.

use super::reply::{THINKING_TAGS, indentation_in};
use crate::secrets::StreamScrubber;
use crate::signal::Signal;

#[derive(Default)]
pub(super) struct Speech {
    scrubber: StreamScrubber,
    phase: Phase,
    /// What has come, and may yet be a part of a tag.
    held: String,
    /// All that has been passed on.
    pub(super) said: String,
}

#[derive(Clone, Copy, Default)]
enum Phase {
    #[default]
    Opening,
    /// Until this tag.
    Thinking(&'static str),
    /// Until its first word.
    Pausing,
    Speaking,
}

impl Speech {
    pub(super) fn new(thinks_untagged: bool) -> Self {
        let phase = if thinks_untagged {
            Phase::Thinking(THINKING_TAGS[0].1)
        } else {
            Phase::Opening
        };
        Self {
            phase,
            ..Self::default()
        }
    }

    pub(super) fn hear(&mut self, delta: &str) -> Option<Signal<'_>> {
        self.held += &String::from_utf8_lossy(&self.scrubber.push(delta.as_bytes()));
        loop {
            let words = self.held.trim_start();
            match self.phase {
                Phase::Opening
                    if THINKING_TAGS
                        .iter()
                        .any(|(open, _)| open.starts_with(words)) =>
                {
                    return None;
                }
                Phase::Opening => {
                    let tags = THINKING_TAGS
                        .iter()
                        .find(|(open, _)| words.starts_with(open));
                    self.phase = tags.map_or(Phase::Pausing, |(_, close)| Phase::Thinking(close));
                }
                Phase::Thinking(close) => {
                    let Some(at) = self.held.find(close) else {
                        let end = self
                            .held
                            .floor_char_boundary(self.held.len().saturating_sub(close.len()));
                        self.held.drain(..end);
                        return Some(Signal::Thinking);
                    };
                    self.held.drain(..at + close.len());
                    self.phase = Phase::Pausing;
                }
                Phase::Pausing if words.is_empty() => return None,
                Phase::Pausing => {
                    let before = &self.held[..self.held.len() - words.len()];
                    self.held = indentation_in(before).to_owned() + words;
                    self.phase = Phase::Speaking;
                }
                Phase::Speaking => {
                    // Blank space at a reply's end is no part of it.
                    let start = self.said.len();
                    self.said
                        .extend(self.held.drain(..self.held.trim_end().len()));
                    return Some(&self.said[start..])
                        .filter(|new| !new.is_empty())
                        .map(Signal::Delta);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_answer_is_said_wherever_the_reply_is_split() {
        for (reply, thinks_untagged, answer) in [
            ("\n<think>嗯 no</think>\n\n    x = 1\n", false, "    x = 1"),
            (" <thing> a\n\nb ", false, "<thing> a\n\nb"),
            ("hm</think>\nSo.", true, "So."),
        ] {
            for (at, _) in reply.char_indices() {
                let mut speech = Speech::new(thinks_untagged);
                speech.hear(&reply[..at]);
                speech.hear(&reply[at..]);
                assert_eq!(speech.said, answer);
            }
        }
    }
}
