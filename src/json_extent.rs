//! Finds where a JSON value ends, without parsing it, however its bytes arrive.

/// How far into a value its bytes have led.
#[derive(Default)]
pub(crate) struct Extent {
    has_begun: bool,
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
}

impl Extent {
    /// Where the value ends, if that is in these next bytes of it. It is at least one byte long.
    pub(crate) fn end_in(&mut self, bytes: &[u8]) -> Option<usize> {
        for (at, byte) in bytes.iter().enumerate() {
            let has_begun = std::mem::replace(&mut self.has_begun, true);
            match byte {
                _ if self.is_escaped => self.is_escaped = false,
                b'\\' if self.is_in_string => self.is_escaped = true,
                // No string holds one, so a row that is broken off ends with its line.
                b'\n' if self.is_in_string => return Some(at + 1),
                b'"' if self.is_in_string && self.depth == 0 => return Some(at + 1),
                b'"' => self.is_in_string = !self.is_in_string,
                _ if self.is_in_string => {}
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' if self.depth == 1 => return Some(at + 1),
                b'}' | b']' if self.depth > 1 => self.depth -= 1,
                b'}' | b']' | b',' | b'\n' if self.depth == 0 && has_begun => return Some(at),
                _ => {}
            }
        }
        None
    }
}
