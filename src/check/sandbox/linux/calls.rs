//! The system calls that change a file, and whether a policy allows one.
//!
//! A call that cannot be made out, or that would fail anyway, goes on to Landlock and the file system.

use std::ffi::CStr;
use std::fs::{self, File};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use libc::{c_long, sock_filter};
use rustix::fs::{Mode, OFlags, ResolveFlags};
use rustix::io::Errno;

use super::super::refusal::Act;
use super::listener::Call;
use super::rescue::Rescue;
use super::{Access, Policy, Refusals};

/// Which of a call's arguments name a file.
#[derive(Clone, Copy)]
enum Named {
    Path(usize),
    /// A folder's descriptor, and in the next argument a path from there.
    At(usize),
    Descriptor(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    /// With the argument that holds the flags.
    Open(usize),
    Rewrite,
    Make(Act),
    /// Through a descriptor that is open for writing already.
    Shorten,
    Remove,
    /// It goes elsewhere.
    Move,
    /// It takes the place of whatever is there.
    Replace,
    /// Of its mode or owner, where a link leads.
    Alter,
    /// The same, of a link itself.
    AlterLink,
    /// It gets another name, under which it could be changed.
    Link,
}

/// `libc` lacks it for some processors, though its number is the same on all.
const SYS_FCHMODAT2: c_long = 452;

#[rustfmt::skip]
const WATCHED: &[(c_long, Named, Effect)] = {
    use libc::*;
    use {Effect::*, Named::*};
    &[
        (SYS_openat, At(0), Open(2)),
        (SYS_mkdirat, At(0), Make(Act::MakeFolder)), (SYS_mknodat, At(0), Make(Act::Write)), (SYS_symlinkat, At(1), Make(Act::Write)),
        (SYS_linkat, At(0), Link), (SYS_linkat, At(2), Make(Act::Write)),
        (SYS_unlinkat, At(0), Remove), (SYS_renameat2, At(0), Move), (SYS_renameat2, At(2), Replace),
        (SYS_fchmodat, At(0), Alter), (SYS_FCHMODAT2, At(0), Alter), (SYS_fchmod, Descriptor(0), Alter),
        (SYS_fchownat, At(0), AlterLink), (SYS_fchown, Descriptor(0), Alter), (SYS_truncate, Path(0), Rewrite),
        (SYS_renameat, At(0), Move), (SYS_renameat, At(2), Replace), (SYS_ftruncate, Descriptor(0), Shorten),
        #[cfg(target_arch = "x86_64")] (SYS_open, Path(0), Open(1)),
        #[cfg(target_arch = "x86_64")] (SYS_creat, Path(0), Rewrite),
        #[cfg(target_arch = "x86_64")] (SYS_mkdir, Path(0), Make(Act::MakeFolder)),
        #[cfg(target_arch = "x86_64")] (SYS_symlink, Path(1), Make(Act::Write)),
        #[cfg(target_arch = "x86_64")] (SYS_link, Path(0), Link),
        #[cfg(target_arch = "x86_64")] (SYS_link, Path(1), Make(Act::Write)),
        #[cfg(target_arch = "x86_64")] (SYS_unlink, Path(0), Remove),
        #[cfg(target_arch = "x86_64")] (SYS_rmdir, Path(0), Remove),
        #[cfg(target_arch = "x86_64")] (SYS_rename, Path(0), Move),
        #[cfg(target_arch = "x86_64")] (SYS_rename, Path(1), Replace),
        #[cfg(target_arch = "x86_64")] (SYS_chmod, Path(0), Alter),
        #[cfg(target_arch = "x86_64")] (SYS_chown, Path(0), Alter),
        #[cfg(target_arch = "x86_64")] (SYS_lchown, Path(0), AlterLink),
    ]
};

const WRITING: i32 = libc::O_WRONLY | libc::O_RDWR | libc::O_CREAT | libc::O_TRUNC;

/// A seccomp program that asks about the watched calls. Opening a file to read it is so common that it is asked about
/// only `with_reads`.
pub(super) fn filter(with_reads: bool) -> Vec<sock_filter> {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W};
    /// The kernel's mark for this processor. Another kind of program numbers its calls otherwise.
    const ARCHITECTURE: u32 = if cfg!(target_arch = "aarch64") {
        0xC000_00B7
    } else {
        0xC000_003E
    };
    let step = |code: u32, k, jf| sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    };
    let load = |offset: usize| step(BPF_LD | BPF_W | BPF_ABS, offset as u32, 0);
    let skip_unless = |test, value, steps| step(BPF_JMP | test, value, steps);
    let ask = step(BPF_RET, libc::SECCOMP_RET_USER_NOTIF, 0);
    let allow = step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0);
    let mut rules = vec![load(std::mem::offset_of!(libc::seccomp_data, nr))];
    for &(number, _, effect) in WATCHED {
        match effect {
            Effect::Open(flags) if !with_reads => rules.extend([
                skip_unless(BPF_JEQ, number as u32, 4),
                load(std::mem::offset_of!(libc::seccomp_data, args) + 8 * flags),
                skip_unless(BPF_JSET, WRITING as u32, 1),
                ask,
                allow,
            ]),
            _ => rules.extend([skip_unless(BPF_JEQ, number as u32, 1), ask]),
        }
    }
    let start = [
        load(std::mem::offset_of!(libc::seccomp_data, arch)),
        skip_unless(BPF_JEQ, ARCHITECTURE, rules.len() as u8),
    ];
    [&start, &*rules, &[allow]].concat()
}

pub(super) fn judge(
    call: &Call,
    policy: &Policy,
    rescue: &Rescue,
    refusals: &Refusals,
) -> Result<(), Errno> {
    for &(_, named, effect) in WATCHED.iter().filter(|row| row.0 == call.number) {
        let flags = match effect {
            Effect::Open(flags) => call.arguments[flags] as i32,
            Effect::Rewrite | Effect::Shorten => WRITING,
            _ => 0,
        };
        let follows_link = matches!(effect, Effect::Open(_) | Effect::Rewrite | Effect::Alter);
        let Some(path) = call.path(named, follows_link) else {
            continue;
        };
        let access = match effect {
            // A folder that is moved takes along all that it holds.
            Effect::Remove | Effect::Move | Effect::Replace => policy.throughout(&path),
            _ => policy.at(&path),
        };
        let only_reads = matches!(effect, Effect::Open(_)) && flags & WRITING == 0;
        let is_allowed = match access {
            Access::Write => true,
            Access::Keep | Access::Rescue => {
                only_reads || prepare(&path, effect, flags, access, rescue)
            }
            Access::Read => only_reads,
            Access::Hidden => false,
        };
        if is_allowed || path.starts_with("/proc") {
            continue;
        }
        let exists = path.symlink_metadata().is_ok();
        let act = match effect {
            // Programs take this error as the sign to make a copy.
            Effect::Link if exists => return Err(Errno::XDEV),
            Effect::Open(_) if only_reads && path.is_file() => Act::Read,
            Effect::Open(_) | Effect::Rewrite
                if only_reads || (exists && flags & libc::O_EXCL != 0) =>
            {
                continue;
            }
            Effect::Open(_) | Effect::Rewrite if exists && overwrites(flags, libc::O_WRONLY) => {
                Act::Destroy
            }
            Effect::Open(_) | Effect::Rewrite if exists || flags & libc::O_CREAT != 0 => Act::Write,
            Effect::Remove | Effect::Move | Effect::Replace | Effect::Alter | Effect::AlterLink
                if exists =>
            {
                Act::Destroy
            }
            Effect::Replace => Act::Write,
            Effect::Make(act) if !exists => act,
            _ => continue,
        };
        // What the user may not do anyway is no doing of the sandbox's.
        let may_write =
            |path: &Path| rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_ok();
        if act == Act::Read || may_write(&path) || path.parent().is_some_and(may_write) {
            refusals.add(act, &path);
        }
        return Err(Errno::ACCESS);
    }
    Ok(())
}

/// Whether a file that is opened with `flags`, in one of these `modes`, can lose what it holds. Databases are opened for
/// both reading and writing even to be read, so that is a reason for a copy and no sign of harm.
fn overwrites(flags: i32, modes: i32) -> bool {
    flags & libc::O_TRUNC != 0 || (flags & modes != 0 && flags & libc::O_APPEND == 0)
}

/// For a change among the user's own files. False if something would be lost by it.
fn prepare(path: &Path, effect: Effect, flags: i32, access: Access, rescue: &Rescue) -> bool {
    let Ok(found) = path.symlink_metadata() else {
        rescue.note_made(path);
        return true;
    };
    let is_displaced = matches!(effect, Effect::Remove | Effect::Move | Effect::Replace);
    if !rescue.is_users(path) {
        true
    } else if access == Access::Keep && matches!(effect, Effect::Remove | Effect::Move) {
        false
    } else if found.is_dir() {
        // A folder that is moved takes its files along unseen.
        let is_empty = || path.read_dir().is_ok_and(|mut all| all.next().is_none());
        !is_displaced || (is_empty() && rescue.save(path).is_ok())
    } else if found.is_file() || found.is_symlink() {
        let may_change = effect == Effect::Link || overwrites(flags, libc::O_WRONLY | libc::O_RDWR);
        !(is_displaced || may_change) || rescue.save(path).is_ok()
    } else {
        true
    }
}

impl Call {
    /// The whole path of the file that is named, with no link in it but perhaps its last part.
    fn path(&self, named: Named, follows_link: bool) -> Option<PathBuf> {
        let held = |argument: usize| match self.arguments[argument] as i32 {
            libc::AT_FDCWD => format!("/proc/{}/cwd", self.thread),
            descriptor => format!("/proc/{}/fd/{descriptor}", self.thread),
        };
        let (start, written) = match named {
            Named::Path(path) => (format!("/proc/{}/cwd", self.thread), self.text(path)?),
            Named::At(folder) => (held(folder), self.text(folder + 1)?),
            Named::Descriptor(file) => {
                return fs::read_link(held(file))
                    .ok()
                    .filter(|path| path.is_absolute());
            }
        };
        // The C library changes a file's mode by this name, so as not to follow a link.
        if let Ok(descriptor) = written.strip_prefix("/proc/self/fd") {
            let held = Path::new(&format!("/proc/{}/fd", self.thread)).join(descriptor);
            return fs::read_link(held).ok().filter(|path| path.is_absolute());
        }
        let written = match written.is_absolute() {
            true => written,
            false => fs::read_link(start).ok()?.join(written),
        };
        let Some((folder, name)) = written.parent().zip(written.file_name()) else {
            return resolved(&written).ok();
        };
        match follows_link.then(|| resolved(&written)) {
            None | Some(Err(Errno::NOENT)) => Some(resolved(folder).ok()?.join(name)),
            Some(found) => found.ok(),
        }
    }

    fn text(&self, argument: usize) -> Option<PathBuf> {
        let mut bytes = [0; libc::PATH_MAX as usize];
        let memory = File::open(format!("/proc/{}/mem", self.thread)).ok()?;
        memory.read_at(&mut bytes, self.arguments[argument]).ok()?;
        let text = CStr::from_bytes_until_nul(&bytes).ok()?;
        Some(std::ffi::OsStr::from_bytes(text.to_bytes()).into())
    }
}

/// It fails for a path such as `/dev/stdout`, which means something else to each process.
fn resolved(path: &Path) -> Result<PathBuf, Errno> {
    let (flags, how) = (OFlags::PATH | OFlags::CLOEXEC, ResolveFlags::NO_MAGICLINKS);
    let found: OwnedFd = rustix::fs::openat2(rustix::fs::CWD, path, flags, Mode::empty(), how)?;
    fs::read_link(format!("/proc/self/fd/{}", found.as_raw_fd())).map_err(|_| Errno::IO)
}
