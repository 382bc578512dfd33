//! Reading material whatever its encoding. A log or a source file with one odd byte is still worth showing to a model.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Stands for a run of NUL bytes.
const NUL_SIGN: char = '␀';
/// So many bytes at the start tell what kind of file it is.
pub(crate) const SAMPLE: usize = 8192;
/// How some binary formats begin, as they are decoded here.
const SIGNATURES: [&str; 6] = [
    "‰PNG\r",
    "‰PNG\n",
    "%PDF-1.",
    "%PDF-2.",
    "PK\x03\x04",
    "ÿØÿ",
];

pub(crate) struct Decoded {
    pub(crate) text: String,
    /// Some bytes were not UTF-8 or UTF-16 text.
    pub(crate) was_mended: bool,
}

/// Bytes that are not UTF-8 are read as Windows-1252, unless the whole is UTF-16.
pub(crate) fn decode(mut bytes: Vec<u8>) -> Decoded {
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((unmarked_encoding(&bytes), 0));
    bytes.drain(..mark);
    let (text, was_mended) = if encoding == UTF_8 {
        match String::from_utf8(bytes) {
            Ok(text) => (text, false),
            Err(error) => (with_stray_bytes(error.as_bytes()), true),
        }
    } else {
        let (text, was_malformed) = encoding.decode_without_bom_handling(&bytes);
        (text.into_owned(), was_malformed)
    };
    if !text.contains('\0') {
        return Decoded { text, was_mended };
    }
    let mut marked = String::with_capacity(text.len());
    for c in text.chars() {
        if c != '\0' {
            marked.push(c);
        } else if !marked.ends_with(NUL_SIGN) {
            marked.push(NUL_SIGN);
        }
    }
    Decoded {
        text: marked,
        was_mended: true,
    }
}

/// Of a decoded file.
pub(crate) fn is_binary(text: &str) -> bool {
    SIGNATURES.iter().any(|start| text.starts_with(start)) || has_binary_bytes(text)
}

/// Of any decoded stretch of one. A NUL alone does not make it so: a crash leaves those in a log.
pub(crate) fn has_binary_bytes(text: &str) -> bool {
    let sample = &text[..text.floor_char_boundary(SAMPLE)];
    let is_odd = |c: &char| c.is_control() && !"\t\n\r\x07\x08\x0c\x1b".contains(*c);
    let has_many_odd = sample.chars().filter(is_odd).count() * 50 > sample.chars().count();
    sample.contains(NUL_SIGN) && (has_many_odd || sample.chars().all(|c| c == NUL_SIGN))
}

/// Of the first bytes alone. NULs and nothing else are no proof yet, since a log that was emptied begins so.
pub(crate) fn starts_binary(start: &[u8]) -> bool {
    start.iter().any(|byte| *byte != 0) && is_binary(&decode(start.into()).text)
}

/// In UTF-16, most text has a NUL as every other byte.
pub(crate) fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    let pairs = || bytes.chunks_exact(2).take(SAMPLE);
    let is_most = |nul: usize| {
        pairs()
            .filter(|pair| pair[nul] == 0 && pair[1 - nul] != 0)
            .count()
            * 3
            > pairs().count() * 2
    };
    if is_most(1) {
        UTF_16LE
    } else if is_most(0) {
        UTF_16BE
    } else {
        UTF_8
    }
}

/// UTF-8, in which any other bytes are Windows-1252.
pub(crate) fn with_stray_bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_bytes_cost_no_text() {
        for (bytes, text, was_mended) in [
            (&b"\xef\xbb\xbfcaf\xc3\xa9"[..], "café", false),
            (b"\x93caf\xe9\x94 caf\xc3\xa9", "“café” café", true),
            (b"\0\0\0\0after the crash\0", "␀after the crash␀", true),
            (b"\xff\xfeo\0k\0", "ok", false),
            (b"o\0k\0\n\0", "ok\n", false),
        ] {
            let decoded = decode(bytes.into());
            assert_eq!(
                (decoded.text.as_str(), decoded.was_mended),
                (text, was_mended)
            );
            assert!(!is_binary(text));
        }
    }

    #[test]
    fn what_is_not_text_is_told() {
        for bytes in [
            &b"\x89PNG\r\n"[..],
            b"\x7fELF\x02\x01\x01\0\0",
            &[0; 100],
            &Vec::from_iter(0..=255),
        ] {
            assert!(is_binary(&decode(bytes.into()).text), "{bytes:?}");
        }
    }
}
