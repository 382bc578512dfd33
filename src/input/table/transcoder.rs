//! Bytes into UTF-8, a part at a time.

use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, Encoding};

use crate::files;

const CHUNK_BYTES: usize = 64 << 10;

/// Counts the lines of a text that comes in parts, however they end.
#[derive(Default)]
pub(super) struct LineCount {
    ends: usize,
    follows_return: bool,
}

impl LineCount {
    pub(super) fn pass(&mut self, part: &[u8]) {
        for at in memchr::memchr2_iter(b'\r', b'\n', part) {
            let follows_return = at
                .checked_sub(1)
                .map_or(self.follows_return, |before| part[before] == b'\r');
            self.ends += usize::from(part[at] == b'\r' || !follows_return);
        }
        self.follows_return = part
            .last()
            .map_or(self.follows_return, |last| *last == b'\r');
    }

    /// Of the line that has been reached, from 1.
    pub(super) fn number(&self) -> usize {
        self.ends + 1
    }
}

pub(super) struct Transcoder {
    bytes: Box<dyn Read + Send>,
    /// None once the bytes have ended.
    decoder: Option<Decoder>,
    lines: LineCount,
    ready: io::Cursor<String>,
}

impl Transcoder {
    pub(super) fn new(bytes: Box<dyn Read + Send>, encoding: &'static Encoding) -> Self {
        Self {
            bytes,
            decoder: Some(encoding.new_decoder_with_bom_removal()),
            lines: LineCount::default(),
            ready: io::Cursor::default(),
        }
    }
}

impl BufRead for Transcoder {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.ready.fill_buf()?.is_empty()
            && let Some(mut decoder) = self.decoder.take()
        {
            let mut chunk = Vec::new();
            let mut next = self.bytes.by_ref().take(CHUNK_BYTES as u64);
            let is_last = next.read_to_end(&mut chunk)? < CHUNK_BYTES;
            let room = decoder.max_utf8_buffer_length(chunk.len());
            let mut text = String::with_capacity(room.unwrap_or_default());
            let (.., is_malformed) = decoder.decode_to_string(&chunk, &mut text, is_last);
            if is_malformed {
                let before = text.split('\u{fffd}').next().unwrap_or_default();
                self.lines.pass(before.as_bytes());
                let fault = files::malformed("it", decoder.encoding(), self.lines.number(), "");
                return Err(io::Error::other(fault));
            }
            self.lines.pass(text.as_bytes());
            self.ready = io::Cursor::new(text);
            self.decoder = (!is_last).then_some(decoder);
        }
        self.ready.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.ready.consume(amount);
    }
}

impl Read for Transcoder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.ready.read(buffer)
    }
}
