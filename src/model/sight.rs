//! Whether a model can be sent a picture or a whole PDF. None is ever left out to make a request fit.

use super::call::ProviderCall;
use super::catalog::{Dialect, WireKind};
use super::failure::{Cause, Failure};
use super::message::Message;
use super::{full_name, wire};
use crate::Error;
use crate::input::Attachment;

const CHOOSE: &str = "choose a model that takes pictures with -m";

impl ProviderCall<'_> {
    fn attachments(&self) -> impl Iterator<Item = &Attachment> {
        self.request.messages.iter().flat_map(Message::attachments)
    }

    /// Refuses what is known not to work. Of most servers only their own refusal tells.
    pub(super) async fn ensure_it_sees(&self, key: Option<&str>) -> Result<(), Failure> {
        let Some(first) = self.attachments().next() else {
            return Ok(());
        };
        let (endpoint, row) = (self.endpoint, &self.endpoint.row);
        let who = full_name(endpoint.name.as_str(), self.model);
        let reads_pdfs = match (row.wire, row.dialect) {
            (WireKind::ChatCompletions, Dialect::Common | Dialect::DeepSeek) => {
                !endpoint.is_vendor()
            }
            (WireKind::Ollama | WireKind::Command | WireKind::Embedded, _) => false,
            _ => true,
        };
        if let Some(pdf) = self.attachments().find(|file| file.is_pdf() && !reads_pdfs) {
            let message = format!(
                "{} has no text, and {who} cannot read a PDF's pages",
                pdf.name
            );
            return Err(Error::setup(
                message,
                "choose another model with -m, or give the pages as pictures",
            )
            .into());
        }
        let told = wire::of(endpoint).sees(&self.providers.connections, endpoint, key, self.model);
        if !row.hosting.has_address() || told.await == Some(false) {
            let message = format!("{who} cannot see, and {} is a picture", first.name);
            return Err(Error::setup(message, CHOOSE).into());
        }
        Ok(())
    }

    /// Servers word this refusal in many ways, and some as a fault of their own.
    pub(super) fn suspect_blindness(&self, cause: &Cause, error: &mut Error) {
        use Cause::*;
        let may_be_it = matches!(
            cause,
            BadRequest | FormatRefused | FieldRefused(_) | UnknownModel | Unavailable
        );
        if let Some(first) = self.attachments().next().filter(|_| may_be_it) {
            let (model, name) = (self.model, &first.name);
            error.message = format!(
                "it may be that {model} cannot see {name}: {}",
                error.message
            );
            error.hint = format!("{CHOOSE}, or else {}", error.hint);
        }
    }
}
