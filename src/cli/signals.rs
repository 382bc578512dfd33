//! Ctrl-C and SIGTERM.

use tokio_util::sync::CancellationToken;

pub(super) const INTERRUPTED: u8 = 130;

/// A token that the first signal cancels. A second signal ends the process at once.
#[cfg(unix)]
pub(super) fn interruption() -> CancellationToken {
    use tokio::signal::unix::{SignalKind, signal};
    let token = CancellationToken::new();
    for mut signals in [SignalKind::interrupt(), SignalKind::terminate()]
        .into_iter()
        .flat_map(signal)
    {
        let token = token.clone();
        tokio::spawn(async move {
            while signals.recv().await.is_some() {
                heed(&token);
            }
        });
    }
    token
}

#[cfg(not(unix))]
pub(super) fn interruption() -> CancellationToken {
    let token = CancellationToken::new();
    let heeded = token.clone();
    tokio::spawn(async move {
        while tokio::signal::ctrl_c().await.is_ok() {
            heed(&heeded);
        }
    });
    token
}

fn heed(token: &CancellationToken) {
    if token.is_cancelled() {
        std::process::exit(INTERRUPTED.into());
    }
    token.cancel();
}

/// Passing a file size limit must be an error that can be reported, like a full disk, and not a sudden death.
pub(super) fn survive_file_limits() {
    #[cfg(unix)]
    drop(tokio::signal::unix::signal(
        tokio::signal::unix::SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()),
    ));
}

/// From now on Ctrl-C does not end the process, so that a prompt can answer it.
pub(super) fn outlive_ctrl_c() {
    drop(futures_util::FutureExt::now_or_never(
        tokio::signal::ctrl_c(),
    ));
}
