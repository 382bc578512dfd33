//! Whether stdin is input, and waiting for it. All of it blocks.

use std::io::{self, BufRead, IsTerminal, Read, StdinLock};
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::notice;

/// After so long, rtk says that it is waiting for a pipe, and stops waiting for a socket that nobody has named.
const PATIENCE: Duration = Duration::from_secs(3);

static IS_OFFERED: OnceLock<bool> = OnceLock::new();

enum Kind {
    Terminal,
    Pipe,
    /// Node and some remote shells give a child one, whether or not they mean to write to it.
    #[cfg(unix)]
    Socket,
    /// Or a device, such as `/dev/null`.
    #[cfg(unix)]
    File,
    /// In `while read q; do rtk auto "$q"; done < list`, the rest of the file belongs to the loop.
    #[cfg(unix)]
    PartlyReadFile,
}

pub(crate) struct Stdin {
    stream: StdinLock<'static>,
    /// Dropping it calls the notice off.
    _is_waiting: mpsc::Sender<()>,
}

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}

/// It waits as long as the writer takes, and says so if that is long.
pub(crate) fn open() -> Stdin {
    let (is_waiting, has_ended) = mpsc::channel();
    if is_stream() {
        std::thread::spawn(move || {
            if has_ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                notice::give(
                    "waiting for the end of stdin; if nothing is meant to come, give --no-stdin or close it",
                );
            }
        });
    }
    Stdin {
        stream: io::stdin().lock(),
        _is_waiting: is_waiting,
    }
}

/// From now on, stdin is read only where it is named.
pub(crate) fn decline() {
    IS_OFFERED.get_or_init(|| false);
}

/// Whether it is to be read although no argument names it.
pub(crate) fn is_offered() -> bool {
    *IS_OFFERED.get_or_init(|| match kind() {
        Kind::Terminal => false,
        Kind::Pipe => true,
        #[cfg(unix)]
        Kind::Socket => socket_speaks(),
        #[cfg(unix)]
        Kind::File => true,
        #[cfg(unix)]
        Kind::PartlyReadFile => false,
    })
}

/// Whether it is offered and holds anything. What it holds can still be read.
pub(crate) fn has_text() -> bool {
    is_offered() && open().stream.fill_buf().is_ok_and(|text| !text.is_empty())
}

/// Whether another program writes it.
pub(crate) fn is_stream() -> bool {
    match kind() {
        Kind::Pipe => true,
        #[cfg(unix)]
        Kind::Socket => true,
        _ => false,
    }
}

#[cfg(unix)]
fn kind() -> Kind {
    use rustix::fs::{FileType, fstat, tell};
    let stdin = io::stdin();
    match fstat(&stdin).map(|status| FileType::from_raw_mode(status.st_mode)) {
        _ if stdin.is_terminal() => Kind::Terminal,
        Ok(FileType::Fifo) => Kind::Pipe,
        Ok(FileType::Socket) => Kind::Socket,
        _ if tell(&stdin).is_ok_and(|position| position > 0) => Kind::PartlyReadFile,
        _ => Kind::File,
    }
}

#[cfg(not(unix))]
fn kind() -> Kind {
    match io::stdin().is_terminal() {
        true => Kind::Terminal,
        false => Kind::Pipe,
    }
}

#[cfg(unix)]
fn socket_speaks() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let limit = Timespec::try_from(PATIENCE).unwrap_or_default();
    let stdin = io::stdin();
    let speaks = poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&limit)) != Ok(0);
    if !speaks {
        notice::give(
            "stdin is a socket that has been silent for 3 s, so it is not read; `-f -` waits for it, and --no-stdin saves the wait",
        );
    }
    speaks
}
