//! The processor time that a program has used.

use std::future::poll_fn;
use std::pin::pin;
use std::time::Duration;

/// `exit` reaps a program. At that moment the system adds its time, with that of all the children that it has waited
/// for, to this process's account. So the account is read on both sides of that one poll, and no other run gets between.
pub(super) async fn of_reaped<T>(exit: impl Future<Output = T>) -> (T, Option<Duration>) {
    let mut exit = pin!(exit);
    poll_fn(|context| {
        let before = of_children();
        let used = || Some(of_children()?.saturating_sub(before?));
        exit.as_mut().poll(context).map(|status| (status, used()))
    })
    .await
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn of_children() -> Option<Duration> {
    let mut usage = std::mem::MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: the pointer is to a whole `rusage`, which holds only integers and so is valid whether or not it is written.
    let (code, usage) = unsafe {
        let code = libc::getrusage(libc::RUSAGE_CHILDREN, usage.as_mut_ptr());
        (code, usage.assume_init())
    };
    let duration = |time: libc::timeval| {
        Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
    };
    (code == 0).then(|| duration(usage.ru_utime) + duration(usage.ru_stime))
}

#[cfg(not(unix))]
fn of_children() -> Option<Duration> {
    None
}
