//! A piece of context.

use std::fmt::Write;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Attachment, attachment, pdf};
use crate::stored::is_default;
use crate::{Result, secrets};

/// A piece of context, such as a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    pub(crate) name: String,
    /// Shared, since it may be very large.
    pub(crate) text: Arc<String>,
    /// It was given to an earlier run, which this one follows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_carried: bool,
    /// On the last of them: the files that were held back from their folders.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) unread_beside: String,
    /// Its text then only says that there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) attachment: Option<Attachment>,
}

impl Source {
    pub(crate) fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: Arc::new(text.into()),
            is_carried: false,
            unread_beside: String::new(),
            attachment: None,
        }
    }

    /// Of a picture or a PDF, with the numbers of the pages that the model will not see. This blocks.
    pub(super) fn of_media(
        name: &str,
        media_type: &str,
        bytes: &[u8],
    ) -> Result<(Self, Vec<usize>)> {
        let attached = |attachment: Attachment| Self {
            text: attachment.mention().into(),
            attachment: Some(attachment),
            ..Self::new(name, "")
        };
        if media_type != attachment::PDF {
            return Ok((
                attached(Attachment::of_picture(name, media_type, bytes)?),
                Vec::new(),
            ));
        }
        let pages = pdf::pages(name, bytes)?;
        if pages.iter().all(String::is_empty) {
            return Ok((
                attached(Attachment::of_pdf(name, pages.len(), bytes)?),
                Vec::new(),
            ));
        }
        let (mut text, mut unseen) = (String::new(), Vec::new());
        for (page, number) in pages.iter().zip(1..) {
            if page.is_empty() {
                unseen.push(number);
                let _ = writeln!(text, "[page {number} has no text that can be read]\n");
            } else {
                let _ = writeln!(text, "[page {number}]\n{page}\n");
            }
        }
        Ok((Self::new(name, text), unseen))
    }

    pub(crate) fn bytes(&self) -> usize {
        self.attachment
            .as_ref()
            .map_or(self.text.len(), Attachment::bytes)
    }

    /// True if there was one.
    pub(crate) fn hide_keys(&mut self) -> bool {
        secrets::protect_tokens_in(&self.text);
        let holds_key = secrets::any_in(self.text.as_bytes());
        if holds_key {
            self.text = Arc::new(secrets::scrub(&self.text));
        }
        holds_key
    }
}
