//! The kernel's interface for being asked about other processes' system calls: `seccomp_unotify(2)`.
#![allow(unsafe_code)]

use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::{fs, io};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

pub(super) struct Listener(OwnedFd);

/// A system call that waits for a ruling.
pub(super) struct Call {
    pub(super) thread: u32,
    pub(super) number: libc::c_long,
    pub(super) arguments: [u64; 6],
}

impl Listener {
    /// From now on, the calls of this thread and of what it starts go through `filter`.
    pub(super) fn install(filter: &[libc::sock_filter]) -> io::Result<Self> {
        // From this level on, not even a parent may read which path a call names.
        let level = fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
        if level.trim() >= "2" {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let program = libc::sock_fprog {
            len: filter.len().try_into().map_err(io::Error::other)?,
            filter: filter.as_ptr().cast_mut(),
        };
        // Without the second, older kernels slow the command's processor down. With the third, a signal breaks off no
        // call that is being judged.
        let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER
            | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW
            | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
        // SAFETY: the kernel only reads `program` and `filter`, which outlive the call.
        let result = unsafe {
            libc::prctl(
                libc::PR_SET_NO_NEW_PRIVS,
                1_usize,
                0_usize,
                0_usize,
                0_usize,
            );
            libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                flags,
                &program,
            )
        };
        if result < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: it is a new descriptor, which nothing else owns.
        Ok(Self(unsafe { OwnedFd::from_raw_fd(result as _) }))
    }

    /// Lets each call go on, or fails it with the error that `judge` gives, until no process is left to make one.
    pub(super) fn serve(self, judge: impl Fn(&Call) -> Result<(), Errno>) {
        let descriptor = self.0.as_raw_fd();
        // The caller and this thread take turns on one processor, where the kernel offers that.
        const SYNC_WAKE_UP: u64 = 1;
        // SAFETY: the request takes a number, and no pointer.
        unsafe {
            libc::ioctl(
                descriptor,
                libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS,
                SYNC_WAKE_UP,
            )
        };
        loop {
            let mut waiting = [PollFd::new(&self.0, PollFlags::IN)];
            match poll(&mut waiting, None) {
                Err(Errno::INTR) => continue,
                Ok(_) if waiting[0].revents() != PollFlags::HUP => {}
                _ => return,
            }
            // SAFETY: it holds only numbers, and the kernel wants them zero.
            let mut asked: libc::seccomp_notif = unsafe { std::mem::zeroed() };
            // SAFETY: the request fills one value of that type. It fails if the caller has been killed meanwhile.
            if unsafe { libc::ioctl(descriptor, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut asked) } < 0 {
                continue;
            }
            let ruling = judge(&Call {
                thread: asked.pid,
                number: asked.data.nr.into(),
                arguments: asked.data.args,
            });
            let (error, flags) = match ruling {
                Ok(()) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
                Err(error) => (-error.raw_os_error(), 0),
            };
            let mut answer = libc::seccomp_notif_resp {
                id: asked.id,
                val: 0,
                error,
                flags,
            };
            // SAFETY: the request reads one value of that type.
            unsafe { libc::ioctl(descriptor, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut answer) };
        }
    }
}
