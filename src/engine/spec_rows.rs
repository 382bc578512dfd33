//! How a spec is stored. A large context lies apart from it in pieces, so that no step holds a second copy of it whole.
//! So does each attachment, which is thus stored once whatever it is sent with.

use std::sync::Arc;

use super::spec::Spec;
use crate::store::Status;
use crate::store::runs::{ItemKind, RunRows};
use crate::{Result, store, text};

const PIECE_BYTES: usize = 256 << 10;

impl Spec {
    pub(super) fn create_in(&self, rows: &RunRows<'_>) -> Result<()> {
        let (kind, title) = (self.plan.algorithm().name(), &self.brief.problem);
        rows.create(kind, Status::Running, title, &self.without_large_parts())?;
        if let Some(earlier) = self.plan.task.own().session().or(self.follows.as_deref()) {
            rows.set_follows(earlier)?;
        }
        for (index, source) in self.brief.context.iter().enumerate() {
            if let Some(attachment) = &source.attachment {
                rows.replace(ItemKind::Attachments, &index.to_string(), attachment)?;
            }
        }
        if !self.has_large_context() {
            return Ok(());
        }
        for (index, source) in self.brief.context.iter().enumerate() {
            let mut rest = source.text.as_str();
            let mut number = 0;
            while !rest.is_empty() {
                let (piece, after) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
                let key = format!("{index}/{number}");
                rows.put(ItemKind::Context, &key, &store::encode(&piece)?)?;
                (rest, number) = (after, number + 1);
            }
        }
        Ok(())
    }

    /// A large context never changes, and neither does an attachment.
    pub(super) fn update_in(&self, rows: &RunRows<'_>) -> Result<()> {
        rows.set_spec(&self.without_large_parts())
    }

    pub(super) fn load(rows: &RunRows<'_>) -> Result<Self> {
        let mut spec: Self = rows.spec()?;
        for (index, attachment) in rows.items(ItemKind::Attachments)? {
            if let Some(source) =
                (index.parse::<usize>().ok()).and_then(|index| spec.brief.context.get_mut(index))
            {
                source.attachment = Some(attachment);
            }
        }
        for (index, source) in spec.brief.context.iter_mut().enumerate() {
            for number in 0.. {
                let Some(piece) =
                    rows.item::<String>(ItemKind::Context, &format!("{index}/{number}"))?
                else {
                    break;
                };
                Arc::make_mut(&mut source.text).push_str(&piece);
            }
        }
        Ok(spec)
    }

    fn has_large_context(&self) -> bool {
        self.brief.context_bytes() > text::MAX_INPUT_BYTES
    }

    fn without_large_parts(&self) -> Self {
        let mut spec = self.clone();
        let is_large = self.has_large_context();
        for source in &mut spec.brief.context {
            source.attachment = None;
            if is_large {
                source.text = Arc::default();
            }
        }
        spec
    }
}
