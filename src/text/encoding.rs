//! Bytes into text. A byte-order mark or valid UTF-8 decides the encoding, and otherwise `--encoding` or chardetng does.

use std::io::{self, Read};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use itertools::Itertools;

/// Stands for a run of NUL bytes.
pub(crate) const NUL_SIGN: char = '␀';
/// So many bytes at the start tell whether a file is binary.
pub(crate) const SAMPLE: usize = 8192;
const CHUNK: u64 = 256 << 10;
/// With fewer beyond ASCII, the detector often errs. Western text has no more than a few, and is the likeliest.
const LEAST_KINDS_OF_BYTE: usize = 8;

static CHOSEN: OnceLock<&'static Encoding> = OnceLock::new();
static IS_FLAG_WITHHELD: AtomicBool = AtomicBool::new(false);

/// Windows' and Python's names that browsers do not know.
const OTHER_LABELS: [(&str, &str); 9] = [
    ("cp932", "shift_jis"),
    ("cp936", "gbk"),
    ("cp949", "euc-kr"),
    ("cp950", "big5"),
    ("cp874", "windows-874"),
    ("cp65001", "utf-8"),
    ("utf8sig", "utf-8"),
    ("utf16le", "utf-16le"),
    ("utf16be", "utf-16be"),
];

/// By any of the labels that browsers know, however its parts are joined.
pub(crate) fn named(label: &str) -> Result<&'static Encoding, &'static str> {
    let joined = label.to_lowercase().replace(['-', '_', ' '], "");
    let other = OTHER_LABELS.iter().find(|(other, _)| *other == joined);
    let spellings = [
        label,
        &label.replace('_', "-"),
        other.map_or(&joined, |(_, known)| known),
    ];
    let mut known = spellings
        .into_iter()
        .filter_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    known.next().ok_or(
        "no such encoding; some are utf-8, utf-16le, windows-1252, gbk, big5, shift_jis and euc-kr",
    )
}

/// Sets `--encoding` for the whole process. It takes the place of the guess.
pub(crate) fn choose(encoding: &'static Encoding) {
    CHOSEN.get_or_init(|| encoding);
}

/// For a server, whose callers can give no flag.
pub(crate) fn withhold_flag() {
    IS_FLAG_WITHHELD.store(true, Ordering::Relaxed);
}

/// What to do about a file that is misread.
pub(crate) fn advice() -> &'static str {
    match IS_FLAG_WITHHELD.load(Ordering::Relaxed) {
        true => "save it as UTF-8",
        false => "save it as UTF-8, or name its encoding with --encoding",
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Detected {
    pub(crate) encoding: &'static Encoding,
    pub(crate) has_bom: bool,
    pub(crate) is_guess: bool,
    /// The guess rests on too few characters to go by.
    pub(crate) is_doubtful: bool,
    /// A confident guess that `--encoding` has overruled, and that would give another text.
    pub(crate) overruled: Option<&'static Encoding>,
}

/// Only a byte-order mark outranks `declared`, which is what a server says of a page. It holds little of `source` at a time.
pub(crate) fn detect(
    mut source: impl Read,
    declared: Option<&'static Encoding>,
) -> io::Result<Detected> {
    let mut more = |sample: &mut Vec<u8>| source.by_ref().take(CHUNK).read_to_end(sample);
    let mut sample = Vec::new();
    more(&mut sample)?;
    let marked = Encoding::for_bom(&sample).map(|(encoding, _)| encoding);
    let found = |encoding, is_guess| Detected {
        encoding,
        has_bom: marked.is_some(),
        is_guess,
        is_doubtful: false,
        overruled: None,
    };
    if let Some(encoding) = marked.or(declared) {
        return Ok(found(encoding, false));
    }
    let chosen = CHOSEN.get().copied();
    let overruling = |encoding, guess: Option<&'static Encoding>, sample: &[u8]| Detected {
        overruled: guess.filter(|guess| differ(guess, encoding, sample)),
        ..found(encoding, false)
    };
    // UTF-16 and ISO-2022-JP can be valid UTF-8, but then with NULs or escapes.
    if let Some(encoding) = chosen.filter(|chosen| !chosen.is_ascii_compatible()) {
        if memchr::memchr2(0, 0x1b, &sample).is_some() {
            return Ok(found(encoding, false));
        }
        if str::from_utf8(before_cut(&sample)).is_err() {
            let (guess, is_confident) = guess_from(&sample, false);
            return Ok(overruling(encoding, is_confident.then_some(guess), &sample));
        }
    }
    let mut has_been_utf8 = false;
    loop {
        let valid = match str::from_utf8(&sample) {
            Ok(all) => all.len(),
            // The next chunk may complete the last character.
            Err(error) if error.error_len().is_none() => error.valid_up_to(),
            Err(_) => break,
        };
        has_been_utf8 |= !sample[..valid].is_ascii();
        let mut rest = sample[valid..].to_vec();
        if more(&mut rest)? == 0 {
            break;
        }
        sample = rest;
    }
    if str::from_utf8(&sample).is_ok() {
        return Ok(found(UTF_8, false));
    }
    let is_last = (more(&mut sample)? as u64) < CHUNK;
    let (guess, is_confident) = match has_been_utf8 {
        true => (UTF_8, true),
        false => guess_from(&sample, is_last),
    };
    Ok(match chosen.filter(|chosen| chosen.is_ascii_compatible()) {
        Some(encoding) => overruling(encoding, is_confident.then_some(guess), &sample),
        None => Detected {
            is_doubtful: !is_confident && differ(guess, WINDOWS_1252, &sample),
            ..found(guess, guess != UTF_8)
        },
    })
}

/// For a `sample` that is not valid UTF-8. With it comes whether there is enough to go by.
fn guess_from(sample: &[u8], is_last: bool) -> (&'static Encoding, bool) {
    if is_mostly_utf8(sample) {
        return (UTF_8, true);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, is_last);
    let kinds_of_byte = sample.iter().filter(|byte| !byte.is_ascii()).unique();
    (
        detector.guess(None, Utf8Detection::Deny),
        kinds_of_byte.count() >= LEAST_KINDS_OF_BYTE,
    )
}

fn differ(one: &'static Encoding, other: &'static Encoding, sample: &[u8]) -> bool {
    one.decode(sample).0 != other.decode(sample).0
}

/// The detector rules UTF-8 out at one stray byte, which any cut log may have. In no other encoding do valid sequences
/// outnumber the invalid ones by so much.
fn is_mostly_utf8(sample: &[u8]) -> bool {
    let (mut valid, mut invalid) = (0, 0);
    for chunk in sample.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    valid >= 3 * invalid
}

pub(crate) struct Decoded {
    pub(crate) text: String,
    pub(crate) detected: Detected,
    /// Some bytes mean nothing in the encoding, and have become U+FFFD.
    pub(crate) is_malformed: bool,
}

impl Decoded {
    /// If the encoding is a guess, or goes against one: its name, with a word from which a person can tell whether it is right.
    pub(crate) fn guess(&self) -> Option<String> {
        self.detected.guess(&self.text)
    }
}

impl Detected {
    /// The same for a `text` that is decoded a part at a time.
    pub(crate) fn guess(self, text: &str) -> Option<String> {
        let name = match self.overruled {
            Some(guess) => format!(
                "{} (though it looks like {})",
                self.encoding.name(),
                guess.name()
            ),
            None => self.is_guess.then(|| self.encoding.name())?.into(),
        };
        let mut words = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
        Some(match words.find(|word| !word.is_ascii()) {
            Some(word) => format!("{name}, as in `{}`", super::clip(word, 12)),
            None => name,
        })
    }
}

/// The warning for a file that is read by a `guess`.
pub(crate) fn warning_of_guess(name: &str, guess: &str) -> String {
    format!(
        "{name} is not UTF-8, and is read as {guess}; if that is wrong, {}",
        advice()
    )
}

pub(crate) fn decode_as(bytes: &[u8], declared: Option<&'static Encoding>) -> Decoded {
    let detected = detect(bytes, declared).expect("reading from memory cannot fail");
    let (text, is_malformed) = detected.encoding.decode_with_bom_removal(bytes);
    Decoded {
        text: text.into_owned(),
        detected,
        is_malformed,
    }
}

/// For what is not the user's material, such as a file's name or a command's output.
pub(crate) fn text_of(bytes: &[u8]) -> String {
    decode_as(bytes, None).text
}

/// For the user's material. Each run of NULs becomes a [`NUL_SIGN`].
pub(crate) fn decode(bytes: impl AsRef<[u8]>) -> Decoded {
    let mut decoded = decode_as(bytes.as_ref(), None);
    if decoded.text.contains('\0') {
        let mut last = ' ';
        decoded
            .text
            .retain(|c| std::mem::replace(&mut last, c) != '\0' || c != '\0');
        decoded.text = decoded.text.replace('\0', &NUL_SIGN.to_string());
    }
    decoded
}

/// `text` in the encoding of `old`. None if that cannot hold it, or if what has not changed in it might not get its
/// bytes back.
pub(crate) fn encode_like(old: &[u8], text: &str) -> Option<Vec<u8>> {
    let was = decode_as(old, None);
    let Detected {
        encoding, has_bom, ..
    } = was.detected;
    let encode = |text: &str| -> Option<Vec<u8>> {
        let text = [if has_bom { "\u{feff}" } else { "" }, text].concat();
        // encoding_rs does not write UTF-16.
        if encoding == UTF_16LE {
            return Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        } else if encoding == UTF_16BE {
            return Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        let (bytes, _, is_lossy) = encoding.encode(&text);
        (!is_lossy).then(|| bytes.into())
    };
    encode(text).filter(|_| encode(&was.text).as_deref() == Some(old))
}

/// Without the half of a character that a cut may have left, which would make UTF-8 look like another encoding.
pub(crate) fn before_cut(bytes: &[u8]) -> &[u8] {
    let last = bytes.utf8_chunks().last();
    &bytes[..bytes.len() - last.map_or(0, |last| last.invalid().len())]
}

/// The same for what follows a cut.
pub(crate) fn after_cut(bytes: &[u8]) -> &[u8] {
    let is_tail = |byte: &&u8| **byte & 0xc0 == 0x80;
    &bytes[bytes.iter().take(3).take_while(is_tail).count()..]
}

/// Of a file that has been through [`decode`]. A PDF may begin with pages of plain text.
pub(crate) fn is_binary(text: &str) -> bool {
    text.starts_with("%PDF-") || has_binary_bytes(text)
}

/// Of any stretch of such a file. A few NULs do not make it so: a crash leaves those in a log.
pub(crate) fn has_binary_bytes(text: &str) -> bool {
    let sample = &text[..text.floor_char_boundary(SAMPLE)];
    let is_odd = |c: char| c.is_control() && !"\t\n\r\x07\x08\x0c\x1b".contains(c);
    let (nuls, all) = (sample.matches(NUL_SIGN).count(), sample.chars().count());
    nuls > 0 && (nuls * 4 > all || sample.matches(is_odd).count() * 50 > all)
}

/// Of the first bytes alone. NULs and nothing else are no proof yet, since a log that was emptied begins so.
pub(crate) fn starts_binary(start: &[u8]) -> bool {
    start.starts_with(b"\x89PNG")
        || (start.iter().any(|byte| *byte != 0) && is_binary(&decode(start).text))
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn the_encoding_is_found_wherever_the_first_odd_byte_is() {
        for (encoding, line) in [
            (UTF_8, "磁盘已满 café"),
            (GBK, "错误：磁盘已满，无法写入文件"),
            (SHIFT_JIS, "エラー：ディスクがいっぱいです"),
            (WINDOWS_1251, "Ошибка: диск заполнен"),
            (WINDOWS_1252, "“café”"),
            (WINDOWS_1252, "café"),
        ] {
            for before in [0, CHUNK - 2, CHUNK - 1, CHUNK, 3 * CHUNK + 7] {
                let text = "\n".repeat(before as usize) + line;
                let decoded = decode_as(&encoding.encode(&text).0, None);
                assert_eq!(decoded.text.trim_start(), line, "after {before}");
                assert_eq!(decoded.detected.is_guess, encoding != UTF_8);
            }
        }
    }

    #[test]
    fn a_mark_outranks_a_name_which_outranks_valid_utf8() {
        assert_eq!(decode_as(b"\xef\xbb\xbf\xc3\xa9", Some(GBK)).text, "é");
        assert_eq!(decode_as(b"\xff\xfeo\0k\0", None).text, "ok");
        assert_eq!(decode_as(b"o\0k\0", Some(UTF_16LE)).text, "ok");
        assert!(decode_as(b"caf\xe9", Some(UTF_8)).is_malformed);
    }

    #[test]
    fn an_edit_keeps_the_encoding_or_is_refused() {
        let with_dot = |old: &[u8]| encode_like(old, &(text_of(old) + "."));
        assert_eq!(with_dot(b"caf\xe9").unwrap(), b"caf\xe9.");
        assert_eq!(with_dot(b"\xef\xbb\xbfa").unwrap(), b"\xef\xbb\xbfa.");
        assert_eq!(with_dot(b"\xfe\xff\0a").unwrap(), b"\xfe\xff\0a\0.");
        assert_eq!(encode_like(b"caf\xe9", "思"), None);
        // Shift-JIS has two codes for the last sign, and is written with the other.
        let japanese = SHIFT_JIS.encode("ディスクがいっぱいです").0;
        assert!(with_dot(&japanese).is_some());
        assert_eq!(with_dot(&[&japanese[..], b"\x87\x90"].concat()), None);
        assert_eq!(with_dot(b"\xef\xbb\xbf\xff"), None);
    }

    #[test]
    fn an_encoding_has_the_names_that_windows_and_python_give_it() {
        for (label, encoding) in [
            ("cp936", GBK),
            ("CP932", SHIFT_JIS),
            ("latin-1", WINDOWS_1252),
            ("cp-1251", WINDOWS_1251),
            ("utf_16_le", UTF_16LE),
            ("utf-8-sig", UTF_8),
            ("euc_kr", encoding_rs::EUC_KR),
        ] {
            assert_eq!(named(label), Ok(encoding), "{label}");
        }
    }

    #[test]
    fn a_cut_through_a_character_leaves_utf8() {
        let bytes = "思考".as_bytes();
        assert_eq!(text_of(before_cut(&bytes[..5])), "思");
        assert_eq!(text_of(after_cut(&bytes[1..])), "考");
    }

    #[test]
    fn binary_files_are_told_from_a_log_with_nuls() {
        let log = decode(b"\0\0\0\0after the crash\0").text;
        assert_eq!(log, "␀after the crash␀");
        assert!(!is_binary(&log));
        for bytes in [
            &b"\x89PNG\r\n\x1a\n\0\0"[..],
            b"\x7fELF\x02\x01\x01\0\0",
            b"%PDF-1.7\n",
            b"n\0o\0 \0m\0a\0r\0k\0",
            &[0; 100],
            &Vec::from_iter(0..=255),
        ] {
            assert!(is_binary(&decode(bytes).text), "{bytes:?}");
        }
    }

    #[test]
    fn a_stray_byte_does_not_garble_utf8() {
        let line = "错误：磁盘已满".as_bytes();
        for damaged in [
            [line, b"\xff"].concat(),
            [&line[1..3], line].concat(),
            [line, &line[..2]].concat(),
        ] {
            let decoded = decode_as(&damaged, None);
            assert!(decoded.is_malformed && decoded.text.contains("错误：磁盘已满"));
        }
    }
}
