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

pub(crate) fn hash_stream(mut source: impl BufRead, hasher: &mut Sha256) -> io::Result<()> {
    while let chunk @ [_, ..] = source.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        source.consume(length);
    }
    Ok(())
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
