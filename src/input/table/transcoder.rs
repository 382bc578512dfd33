//! Bytes into UTF-8, a part at a time.

use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, Encoding};

use crate::{files, text};

const CHUNK_BYTES: usize = 64 << 10;

/// Gives UTF-8, with every line ending as a line feed.
pub(super) struct Transcoder {
    bytes: Box<dyn Read + Send>,
    /// None once the bytes have ended.
    decoder: Option<Decoder>,
    line: usize,
    follows_return: bool,
    ready: io::Cursor<String>,
}

impl Transcoder {
    pub(super) fn new(bytes: Box<dyn Read + Send>, encoding: &'static Encoding) -> Self {
        Self {
            bytes,
            decoder: Some(encoding.new_decoder_with_bom_removal()),
            line: 1,
            follows_return: false,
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
            let rest = text.strip_prefix('\n').filter(|_| self.follows_return);
            self.follows_return = text.ends_with('\r');
            let text = text::with_line_feeds(rest.unwrap_or(&text));
            if is_malformed {
                let fault = files::malformed("it", decoder.encoding(), self.line, &text);
                return Err(io::Error::other(fault));
            }
            self.line += memchr::memchr_iter(b'\n', text.as_bytes()).count();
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
