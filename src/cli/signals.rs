//! Signals and the time limit. They are watched from a thread of their own, so they work whatever the rest is doing.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::ui::printer;
use crate::{Error, ErrorKind, Result, process};

/// How long a stopped run gets to store its state and print its answer, before a reader who does not read is given up on.
const GRACE: Duration = Duration::from_millis(600);
const POLL: Duration = Duration::from_millis(20);

/// A token that the first signal cancels. A second signal ends the process at once.
pub(super) fn interruption() -> CancellationToken {
    static TOKEN: OnceLock<CancellationToken> = OnceLock::new();
    TOKEN.get_or_init(watch_signals).clone()
}

/// Does `work`, which leaves nothing half done if it is dropped, unless a signal comes first.
pub(super) async fn unless_interrupted<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let result = interruption().run_until_cancelled(work).await;
    result.unwrap_or_else(|| Err(Error::interrupted()))
}

/// From `deadline` on, output that nobody reads ends the process as a spent budget does.
pub(super) fn give_up_on_readers_at(deadline: Instant) {
    exit_when_stuck(deadline, ErrorKind::Budget);
}

fn exit_when_stuck(from: Instant, kind: ErrorKind) {
    std::thread::spawn(move || {
        std::thread::sleep((from + GRACE).saturating_duration_since(Instant::now()));
        while !printer::is_stuck() {
            std::thread::sleep(POLL);
        }
        process::exit_now(kind.exit_code());
    });
}

fn watch_signals() -> CancellationToken {
    let token = CancellationToken::new();
    // Without a runtime there are no handlers either, and a signal ends the process in the usual way.
    let Ok(runtime) = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
    else {
        return token;
    };
    {
        let _entered = runtime.enter();
        listen(&token);
    }
    std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
    token
}

#[cfg(unix)]
fn listen(token: &CancellationToken) {
    use tokio::signal::unix::{SignalKind, signal};
    let mut kinds = vec![
        SignalKind::interrupt(),
        SignalKind::terminate(),
        SignalKind::quit(),
    ];
    // `nohup` has the process ignore a hang-up, and a handler would undo that.
    if !is_ignored(SignalKind::hangup().as_raw_value()) {
        kinds.push(SignalKind::hangup());
    }
    for kind in kinds {
        let Ok(mut signals) = signal(kind) else {
            continue;
        };
        let token = token.clone();
        tokio::spawn(async move {
            while signals.recv().await.is_some() {
                // A closing terminal and its shell each send a hang-up.
                if !(token.is_cancelled() && kind == SignalKind::hangup()) {
                    heed(&token);
                }
            }
        });
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and with no new action given the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn listen(token: &CancellationToken) {
    let token = token.clone();
    tokio::spawn(async move {
        while tokio::signal::ctrl_c().await.is_ok() {
            heed(&token);
        }
    });
}

fn heed(token: &CancellationToken) {
    if token.is_cancelled() {
        process::exit_now(ErrorKind::Interrupted.exit_code());
    }
    token.cancel();
    exit_when_stuck(Instant::now(), ErrorKind::Interrupted);
}

/// Passing a file size limit must be an error that can be reported, like a full disk, and not a sudden death.
pub(super) fn survive_file_limits() {
    #[cfg(unix)]
    drop(tokio::signal::unix::signal(
        tokio::signal::unix::SignalKind::from_raw(libc::SIGXFSZ),
    ));
}

/// From now on Ctrl-C does not end the process, so that a prompt can answer it.
pub(super) fn outlive_ctrl_c() {
    drop(futures_util::FutureExt::now_or_never(
        tokio::signal::ctrl_c(),
    ));
}

/// Runs a prompt out of earshot of children that end meanwhile. The prompt library takes any signal for Ctrl-C.
#[cfg(unix)]
#[allow(unsafe_code)]
pub(super) fn undisturbed<T>(prompt: impl FnOnce() -> T) -> T {
    // SAFETY: all zeroes is a valid `sigset_t`, and the calls change only these sets and this thread's mask.
    let usual = unsafe {
        let [mut child_ended, mut usual]: [libc::sigset_t; 2] = std::mem::zeroed();
        libc::sigemptyset(&mut child_ended);
        libc::sigaddset(&mut child_ended, libc::SIGCHLD);
        libc::pthread_sigmask(libc::SIG_BLOCK, &child_ended, &mut usual);
        usual
    };
    let answer = prompt();
    // SAFETY: it is the mask that this thread had before.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &usual, std::ptr::null_mut()) };
    answer
}

#[cfg(not(unix))]
pub(super) fn undisturbed<T>(prompt: impl FnOnce() -> T) -> T {
    prompt()
}
