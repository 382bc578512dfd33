//! A change of line endings, which no line that is shown gives away.

/// Those that one side of a change has.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Endings {
    has_lf: bool,
    has_crlf: bool,
}

impl Endings {
    pub(super) fn of(text: &str) -> Self {
        let mut endings = Self::default();
        text.split_inclusive('\n')
            .for_each(|line| endings.note(line, "\r\n"));
        endings
    }

    /// `line` has its ending, and `crlf` is how that looks where it was a CRLF.
    pub(super) fn note(&mut self, line: &str, crlf: &str) {
        if line.ends_with(crlf) {
            self.has_crlf = true;
        } else if line.ends_with('\n') {
            self.has_lf = true;
        }
    }

    /// What a reviewer is told, if anything.
    pub(super) fn change_to(self, new: Self) -> Option<String> {
        match (self.name(), new.name()?) {
            (None, name) => new.has_crlf.then(|| format!("its new lines end in {name}")),
            (Some(old), new) => {
                (old != new).then(|| format!("its line endings change from {old} to {new}"))
            }
        }
    }

    fn name(self) -> Option<&'static str> {
        match (self.has_lf, self.has_crlf) {
            (true, true) => Some("a mix of LF and CRLF"),
            (true, false) => Some("LF"),
            (false, true) => Some("CRLF"),
            (false, false) => None,
        }
    }
}
