//! What goes to a model as a file: a picture, or a PDF that has no text.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use imagesize::ImageType;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, text};

/// Of all the attachments of a run. In base64 that is near the most that providers take in a request.
pub(super) const MOST_BYTES: usize = 20 << 20;
pub(super) const PDF: &str = "application/pdf";
/// Such as HEIC, TIFF or BMP.
const OTHER_PICTURE: &str = "image/*";
/// By these a budget reserves room, until a provider has counted. Providers scale a large picture down.
const PIXELS_TO_A_TOKEN: usize = 750;
const TOKENS_OF_PICTURE: [usize; 2] = [300, 5000];
const TOKENS_OF_PAGE: usize = 3000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attachment {
    pub(crate) name: String,
    pub(crate) media_type: String,
    pub(crate) estimated_tokens: usize,
    pub(crate) base64: Arc<str>,
}

/// Of a file that begins so, unless it is neither a picture nor a PDF.
pub(super) fn media_type(start: &[u8]) -> Option<&'static str> {
    let after_mark = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start);
    match imagesize::image_type(start) {
        _ if after_mark.trim_ascii_start().starts_with(b"%PDF-") => Some(PDF),
        // A text may begin with a format's name too.
        _ if !start
            .iter()
            .take(64)
            .any(|byte| *byte < b'\t' || *byte == 0xff) =>
        {
            None
        }
        Ok(ImageType::Png) => Some("image/png"),
        Ok(ImageType::Jpeg) => Some("image/jpeg"),
        Ok(ImageType::Gif) => Some("image/gif"),
        Ok(ImageType::Webp) => Some("image/webp"),
        Ok(_) => Some(OTHER_PICTURE),
        Err(_) => None,
    }
}

impl Attachment {
    pub(super) fn of_picture(name: &str, media_type: &str, bytes: &[u8]) -> Result<Self> {
        if media_type == OTHER_PICTURE {
            return Err(Error::usage(
                format!("{name} is a picture in a format that models do not take"),
                "save it as PNG, JPEG, GIF or WebP",
            ));
        }
        let damaged = || Error::usage(format!("{name} is a damaged picture"), "save it again");
        let bytes = &super::picture::without_notes(bytes).ok_or_else(damaged)?;
        let size = imagesize::blob_size(bytes).map_err(|_| damaged())?;
        let tokens = size.width.saturating_mul(size.height) / PIXELS_TO_A_TOKEN;
        let [least, most] = TOKENS_OF_PICTURE;
        Self::new(name, media_type, tokens.clamp(least, most), bytes)
    }

    pub(super) fn of_pdf(name: &str, pages: usize, bytes: &[u8]) -> Result<Self> {
        Self::new(name, PDF, pages * TOKENS_OF_PAGE, bytes)
    }

    fn new(name: &str, media_type: &str, estimated_tokens: usize, bytes: &[u8]) -> Result<Self> {
        text::check_size_within(name, bytes.len(), MOST_BYTES)?;
        Ok(Self {
            name: name.into(),
            media_type: media_type.into(),
            estimated_tokens,
            base64: STANDARD.encode(bytes).into(),
        })
    }

    pub(crate) fn check_size_of<'a>(all: impl Iterator<Item = &'a Self>) -> Result<()> {
        let bytes = all.map(Self::bytes).sum();
        text::check_size_within("the sum of the pictures and PDFs", bytes, MOST_BYTES)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.base64.trim_end_matches('=').len() * 3 / 4
    }

    pub(crate) fn is_pdf(&self) -> bool {
        self.media_type == PDF
    }

    pub(crate) fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.media_type, self.base64)
    }

    /// What stands for it in a prompt's text. By the digest, no reply about one picture is taken for another's.
    pub(super) fn mention(&self) -> String {
        let digest = text::short_digest(&[&self.base64]);
        format!(
            "[attached as {}, with the digest {digest}]",
            self.media_type
        )
    }
}
