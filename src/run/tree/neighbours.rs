//! Reading what a new test needs of the tree.

use crate::repo::{Inquiry, Neighbourhood, Sources};
use crate::run::tree_entry::TreeEntry;
use crate::run::{Flow, Halt, Run};
use crate::text;

impl Run {
    pub(crate) async fn neighbourhood(&self, inquiry: Inquiry) -> Flow<Neighbourhood> {
        let hash = text::digest(&[&inquiry.path, &inquiry.mark]);
        let read = move |all: &Sources| TreeEntry::Neighbourhood(all.neighbourhood(&inquiry));
        match self.read_tree("neighbourhood", hash, read).await? {
            TreeEntry::Neighbourhood(found) => Ok(found),
            _ => Err(Halt::not_recorded(self.key("neighbourhood"), "this step")),
        }
    }
}
