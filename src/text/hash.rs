//! Hashes that stand for texts.

use std::io::{self, BufRead};

use sha2::{Digest, Sha256};

/// The SHA-256 of `parts`, in hex. Where one part ends and the next begins is part of it.
pub(crate) fn digest(parts: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hex(&hasher.finalize())
}

/// The first 16 digits of [`digest`], which tell apart the texts of one run.
pub(crate) fn short_digest(parts: &[&str]) -> String {
    digest(parts)[..16].to_owned()
}

/// The [`short_digest`] of one text of `length` bytes, which comes in pieces.
pub(crate) fn short_digest_of_pieces(
    length: usize,
    pieces: impl Iterator<Item = String>,
) -> String {
    let mut hasher = Sha256::new_with_prefix((length as u64).to_le_bytes());
    pieces.for_each(|piece| hasher.update(piece));
    hex(&hasher.finalize()[..8])
}

pub(crate) fn hash_stream(mut source: impl BufRead, hasher: &mut Sha256) -> io::Result<()> {
    while let chunk @ [_, ..] = source.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        source.consume(length);
    }
    Ok(())
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

pub(crate) fn from_hex(hex: &str) -> Option<Vec<u8>> {
    let digit = |sign: &u8| char::from(*sign).to_digit(16);
    let byte = |pair: &[u8]| Some((digit(&pair[0])? * 16 + digit(pair.get(1)?)?) as u8);
    hex.as_bytes().chunks(2).map(byte).collect()
}
