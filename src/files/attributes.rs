//! What a file has besides its content, and passes on to the one that takes its place.

use std::fs::{self, Metadata};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use serde::{Deserialize, Serialize};

/// Of a file, a folder or a link. Outside Unix there are none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Attributes {
    pub(crate) mode: u32,
    user: u32,
    group: u32,
    /// Access lists are among them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    extended: Vec<(Vec<u8>, Vec<u8>)>,
}

#[cfg(unix)]
impl Attributes {
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        let found = path.symlink_metadata()?;
        Ok(Self {
            mode: found.mode() & 0o7777,
            user: found.uid(),
            group: found.gid(),
            extended: extended_of(path).unwrap_or_default(),
        })
    }

    pub(crate) fn are_those_of(&self, found: &Metadata) -> bool {
        (found.mode() & 0o7777, found.uid(), found.gid()) == (self.mode, self.user, self.group)
    }

    /// Only root may give a file away. For others it keeps its group, if they are in that.
    pub(crate) fn give_to(&self, path: &Path) -> io::Result<()> {
        let chown = |user| std::os::unix::fs::lchown(path, user, Some(self.group));
        let has_its_owner = chown(Some(self.user)).is_ok();
        if !has_its_owner {
            let _ = chown(None);
        }
        if path.is_symlink() {
            return Ok(());
        }
        for (name, value) in &self.extended {
            let flags = rustix::fs::XattrFlags::empty();
            let _ = rustix::fs::lsetxattr(path, name.as_slice(), value, flags);
        }
        // A set-user-ID bit must not come to stand for another user.
        let mode = self.mode & if has_its_owner { 0o7777 } else { 0o1777 };
        if path.metadata()?.mode() & 0o7777 == mode {
            return Ok(());
        }
        fs::set_permissions(path, fs::Permissions::from_mode(mode))
    }
}

#[cfg(unix)]
fn extended_of(path: &Path) -> rustix::io::Result<Vec<(Vec<u8>, Vec<u8>)>> {
    use rustix::buffer::spare_capacity;
    use rustix::fs::{lgetxattr, llistxattr};
    /// What Linux allows for the names, and for a value.
    const MOST_BYTES: usize = 64 << 10;
    let mut names = Vec::with_capacity(MOST_BYTES);
    llistxattr(path, spare_capacity(&mut names))?;
    // Capabilities are granted to a content, and the kernel too drops them at a write.
    let is_kept = |name: &&[u8]| !name.is_empty() && *name != b"security.capability";
    let with_value = |name: &[u8]| {
        let mut value = Vec::with_capacity(MOST_BYTES);
        lgetxattr(path, name, spare_capacity(&mut value))?;
        Ok((name.to_vec(), value.to_vec()))
    };
    let names = names.split(|byte| *byte == 0);
    let values = names.filter(is_kept).map(with_value);
    Ok(values.filter_map(rustix::io::Result::ok).collect())
}

#[cfg(not(unix))]
impl Attributes {
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        fs::symlink_metadata(path).map(|_| Self::default())
    }

    pub(crate) fn are_those_of(&self, _: &Metadata) -> bool {
        true
    }

    pub(crate) fn give_to(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }
}
