//! The files that rtk fetches unasked from a third party, who could change them.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::signal::{Observer, Signal, Stage};
use crate::sync::blocking;
use crate::{Error, Result, text};

pub(crate) struct PinnedRepository {
    name: &'static str,
    pub(super) revision: &'static str,
    /// No other file is taken from it.
    pub(crate) files: &'static [Pin],
}

pub(crate) struct Pin {
    pub(crate) file: &'static str,
    pub(crate) bytes: u64,
    pub(super) sha256: &'static str,
}

pub(crate) const PINNED_MODEL: PinnedRepository = PinnedRepository {
    name: super::DEFAULT_MODEL,
    revision: "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    files: &[
        Pin {
            file: "model-00001-of-00002.safetensors",
            bytes: 4_966_315_264,
            sha256: "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd",
        },
        Pin {
            file: "model-00002-of-00002.safetensors",
            bytes: 1_183_919_744,
            sha256: "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43",
        },
        Pin {
            file: "config.json",
            bytes: 1_915,
            sha256: "c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1",
        },
        Pin {
            file: "generation_config.json",
            bytes: 182,
            sha256: "3458d62b3f9654f4bbe285223b0f4e5a1e67cae61c92bb6aeaadf04468bf9e01",
        },
        Pin {
            file: "tokenizer.json",
            bytes: 17_208_819,
            sha256: "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005",
        },
        Pin {
            file: "tokenizer_config.json",
            bytes: 50_387,
            sha256: "59a64b39f05ee0acf7479bbccf99a44d9e481c1a4a494eb03838ae3c35eb29be",
        },
        Pin {
            file: "chat_template.jinja",
            bytes: 5_572,
            sha256: "a67c8ce5792ac7cabbdd2c00d55bcea8e5f634408502ac27473e5a02366cab39",
        },
        Pin {
            file: "model.safetensors.index.json",
            bytes: 26_899,
            sha256: "e3a7254c086c4a78f95ad5864f435d165ffed1ed8998326ce5107b4423c15b76",
        },
    ],
};

impl PinnedRepository {
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        (name == PINNED_MODEL.name).then_some(&PINNED_MODEL)
    }

    pub(super) fn pin(&self, file: &str) -> Option<&'static Pin> {
        self.files.iter().find(|pin| pin.file == file)
    }
}

impl Pin {
    /// False too if there is no such file.
    pub(super) async fn matches(&self, path: &Path, observer: Observer<'_>) -> Result<bool> {
        const STEP_BYTES: u64 = 64 << 20;
        let is_whole = |file: &File| file.metadata().is_ok_and(|found| found.len() == self.bytes);
        let Some(file) = File::open(path).ok().filter(is_whole) else {
            return Ok(false);
        };
        let mut state = (BufReader::with_capacity(1 << 20, file), Sha256::new());
        for done in (0..self.bytes).step_by(STEP_BYTES as usize) {
            if self.bytes > STEP_BYTES {
                let total = Some(self.bytes);
                observer(Signal::progress(Stage::Verifying, self.file, done, total));
            }
            state = blocking(move || {
                let (file, hasher) = &mut state;
                text::hash_stream(file.take(STEP_BYTES), hasher).map_err(Error::internal)?;
                Ok(state)
            })
            .await?;
        }
        Ok(text::hex(&state.1.finalize()) == self.sha256)
    }
}
