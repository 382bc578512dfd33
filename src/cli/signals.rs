//! Signals and the time limit. They are watched from a thread of their own, so they work whatever the rest is doing.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, Once};
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::ui::{echo, printer};
use crate::sync::lock;
use crate::{Error, ErrorKind, Result, process};

/// How long a stopped run gets to store its state and print its answer, before a reader who does not read is given up on.
const GRACE: Duration = Duration::from_millis(600);
const POLL: Duration = Duration::from_millis(20);

static TOKEN: LazyLock<Mutex<CancellationToken>> = LazyLock::new(Mutex::default);
/// Counts the turns that have ended.
static TURN: AtomicUsize = AtomicUsize::new(0);
static IS_ASKED_TO_END: AtomicBool = AtomicBool::new(false);

/// A token that the first signal cancels. A second signal ends the process at once.
pub(super) fn interruption() -> CancellationToken {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(watch_signals);
    lock(&TOKEN).clone()
}

/// For a command that goes on after Ctrl-C: what signals have come so far no longer counts.
pub(super) fn begin_turn() {
    *lock(&TOKEN) = CancellationToken::new();
}

/// Nothing is under way until the next turn, so any signal ends the process. It fails if one other than Ctrl-C has come.
pub(super) fn end_turn() -> Result<()> {
    TURN.fetch_add(1, Ordering::SeqCst);
    interruption().cancel();
    match IS_ASKED_TO_END.load(Ordering::SeqCst) {
        true => Err(Error::interrupted()),
        false => Ok(()),
    }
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
    let turn = TURN.load(Ordering::SeqCst);
    std::thread::spawn(move || {
        std::thread::sleep((from + GRACE).saturating_duration_since(Instant::now()));
        while TURN.load(Ordering::SeqCst) == turn {
            if printer::is_stuck() {
                exit_now(kind);
            }
            std::thread::sleep(POLL);
        }
    });
}

fn exit_now(kind: ErrorKind) {
    echo::restore();
    process::exit_now(kind.exit_code());
}

fn watch_signals() {
    // Without a runtime there are no handlers either, and a signal ends the process in the usual way.
    let Ok(runtime) = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
    else {
        return;
    };
    {
        let _entered = runtime.enter();
        listen();
    }
    std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
}

#[cfg(unix)]
fn listen() {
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
        tokio::spawn(async move {
            while signals.recv().await.is_some() {
                IS_ASKED_TO_END.fetch_or(kind != SignalKind::interrupt(), Ordering::SeqCst);
                // A closing terminal and its shell each send a hang-up.
                if !(lock(&TOKEN).is_cancelled() && kind == SignalKind::hangup()) {
                    heed();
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
fn listen() {
    tokio::spawn(async move {
        while tokio::signal::ctrl_c().await.is_ok() {
            heed();
        }
    });
}

fn heed() {
    let token = lock(&TOKEN).clone();
    if token.is_cancelled() {
        exit_now(ErrorKind::Interrupted);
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
pub(super) fn undisturbed<T>(prompt: impl FnOnce() -> T) -> T {
    #[cfg(unix)]
    let prompt = || with_blocked(libc::SIGCHLD, prompt);
    prompt()
}

/// A menu raises the signal itself, and must show the cursor again before that ends the process.
pub(super) fn with_ctrl_c_put_off<T>(menu: impl FnOnce() -> T) -> T {
    #[cfg(unix)]
    let menu = || with_blocked(libc::SIGINT, menu);
    menu()
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn with_blocked<T>(signal: libc::c_int, work: impl FnOnce() -> T) -> T {
    // SAFETY: all zeroes is a valid `sigset_t`, and the calls change only these sets and this thread's mask.
    let usual = unsafe {
        let [mut blocked, mut usual]: [libc::sigset_t; 2] = std::mem::zeroed();
        libc::sigemptyset(&mut blocked);
        libc::sigaddset(&mut blocked, signal);
        libc::pthread_sigmask(libc::SIG_BLOCK, &blocked, &mut usual);
        usual
    };
    let result = work();
    // SAFETY: it is the mask that this thread had before.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &usual, std::ptr::null_mut()) };
    result
}
