//! Keys that are typed while a reply is drawn wait unseen for the next prompt. Their echo would shift the drawing.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_OFF: AtomicBool = AtomicBool::new(false);

/// Until it is dropped.
pub(in crate::cli) struct Off;

impl Off {
    pub(in crate::cli) fn new() -> Self {
        IS_OFF.store(set(false), Ordering::SeqCst);
        Self
    }
}

impl Drop for Off {
    fn drop(&mut self) {
        restore();
    }
}

pub(in crate::cli) fn restore() {
    if IS_OFF.swap(false, Ordering::SeqCst) {
        set(true);
    }
}

/// Gives whether it was on.
#[cfg(unix)]
fn set(is_on: bool) -> bool {
    use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};
    tcgetattr(std::io::stdin()).is_ok_and(|mut modes| {
        let was_on = modes.local_modes.contains(LocalModes::ECHO);
        modes.local_modes.set(LocalModes::ECHO, is_on);
        tcsetattr(std::io::stdin(), OptionalActions::Now, &modes).is_ok() && was_on
    })
}

/// A console echoes only while a program reads it.
#[cfg(not(unix))]
fn set(_: bool) -> bool {
    false
}
