//! The keys and values of the tokens that a model has seen. Texts that start alike share their pages.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::dimensions::Dimensions;

/// The positions in a page.
pub(super) const PAGE: usize = 64;
/// The 16-bit floats in a line.
pub(super) const LINE: usize = 32;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Line(pub(super) [u16; LINE]);

#[derive(Clone, Default)]
pub(super) struct Cache {
    pub(super) tokens: Vec<u32>,
    /// Each has every head of every layer.
    pub(super) pages: Vec<Arc<[Line]>>,
}

/// Where one head of one layer lies in a page.
#[derive(Clone, Copy)]
pub(super) struct Head {
    first: usize,
    pub(super) size: usize,
}

impl Head {
    pub(super) fn at(layer: usize, head: usize, dimensions: &Dimensions) -> Self {
        let size = dimensions.head_size();
        let first = Self { first: 0, size };
        Self {
            first: (layer * dimensions.kv_heads + head) * (first.key_lines() + first.value_lines()),
            size,
        }
    }

    fn key_lines(self) -> usize {
        PAGE / LINE * self.size
    }

    fn value_lines(self) -> usize {
        self.size.div_ceil(LINE) * PAGE
    }

    /// For every 32 positions, a line for each of a key's values.
    pub(super) fn keys(self, page: &[Line]) -> &[Line] {
        &page[self.first..][..self.key_lines()]
    }

    /// For every 32 of a head's values, a line for each position.
    pub(super) fn values(self, page: &[Line]) -> &[Line] {
        &page[self.first + self.key_lines()..][..self.value_lines()]
    }
}

impl Cache {
    /// How many tokens it has in common with the start of `text`.
    pub(super) fn common_with(&self, text: &[u32]) -> usize {
        let pairs = self.tokens.iter().zip(text);
        pairs.take_while(|(own, other)| own == other).count()
    }

    pub(super) fn truncate(&mut self, tokens: usize) {
        self.tokens.truncate(tokens);
        self.pages.truncate(tokens.div_ceil(PAGE));
    }

    /// Makes room for these tokens' keys and values.
    pub(super) fn extend(&mut self, tokens: &[u32], dimensions: &Dimensions) {
        self.tokens.extend(tokens);
        let lines = Head::at(dimensions.layers, 0, dimensions).first;
        let empty_page = || std::iter::repeat_n(Line::zeroed(), lines).collect();
        (self.pages).resize_with(self.tokens.len().div_ceil(PAGE), empty_page);
    }

    /// `key` and `value` are the bits of 16-bit floats.
    pub(super) fn write(&mut self, head: Head, position: usize, key: &[u16], value: &[u16]) {
        let page = Arc::make_mut(&mut self.pages[position / PAGE]);
        let (keys, values) = page[head.first..].split_at_mut(head.key_lines());
        let slot = position % PAGE;
        for (line, key) in keys[slot / LINE * head.size..].iter_mut().zip(key) {
            line.0[slot % LINE] = *key;
        }
        for (index, part) in value.chunks(LINE).enumerate() {
            values[index * PAGE + slot].0[..part.len()].copy_from_slice(part);
        }
    }
}
