//! The files that rtk fetches unasked from a third party, who could change them.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::text;

#[derive(Clone, Copy)]
pub(crate) struct Pin {
    pub(crate) repository: &'static str,
    pub(crate) file: &'static str,
    pub(super) revision: &'static str,
    sha256: &'static str,
}

pub(crate) const DEFAULT_WEIGHTS: Pin = Pin {
    repository: "unsloth/Qwen3-1.7B-GGUF",
    file: "Qwen3-1.7B-Q4_K_M.gguf",
    revision: "d7f544eead698dbd1f15126ef60b45a1e1933222",
    sha256: "b139949c5bd74937ad8ed8c8cf3d9ffb1e99c866c823204dc42c0d91fa181897",
};

impl Pin {
    pub(super) fn of(repository: &str, file: &str) -> Option<Self> {
        Some(DEFAULT_WEIGHTS).filter(|pin| pin.repository == repository && pin.file == file)
    }

    /// This blocks.
    pub(super) fn matches(self, path: &Path) -> io::Result<bool> {
        let mut file = BufReader::with_capacity(1 << 20, File::open(path)?);
        let mut hasher = Sha256::new();
        while let chunk @ [_, ..] = file.fill_buf()? {
            hasher.update(chunk);
            let length = chunk.len();
            file.consume(length);
        }
        Ok(text::hex(&hasher.finalize()) == self.sha256)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_matches_its_own_checksum() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "abc").unwrap();
        let pin = Pin {
            sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
            ..DEFAULT_WEIGHTS
        };
        assert!(pin.matches(file.path()).unwrap());
    }
}
