//! Confines a child process with the kernel's own means: Landlock for files, seccomp for system calls, and rlimits.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetStatus, path_beneath_rules,
};
use rustix::process::{Resource, Rlimit, setrlimit};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};
use tokio::process::Command;

const SYSTEM_LIBRARIES: [&str; 6] = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/nix/store",
];
const SYSTEM_DATA: [&str; 3] = ["/etc/ld.so.cache", "/usr/share/zoneinfo", "/dev/urandom"];

/// What computing needs. Everything else fails with ENOSYS: sockets, new processes, signals to others,
/// ptrace, io_uring, and the calls that change a file without opening it, which Landlock does not see.
#[rustfmt::skip]
const ALLOWED: &[libc::c_long] = {
    use libc::*;
    &[
        SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_lseek, SYS_close, SYS_dup, SYS_dup3, SYS_fstat,
        SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_execve, SYS_exit,
        SYS_exit_group, SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_futex, SYS_rseq,
        SYS_set_tid_address, SYS_set_robust_list, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack,
        SYS_restart_syscall, SYS_getpid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getrandom,
        SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_getrusage, SYS_times,
        SYS_setitimer, SYS_sched_yield, SYS_sched_getaffinity, SYS_pselect6, SYS_ppoll, SYS_uname, SYS_sysinfo,
        #[cfg(target_arch = "x86_64")] SYS_arch_prctl,
        #[cfg(target_arch = "x86_64")] SYS_access,
        #[cfg(target_arch = "x86_64")] SYS_stat,
        #[cfg(target_arch = "x86_64")] SYS_lstat,
        #[cfg(target_arch = "x86_64")] SYS_readlink,
        #[cfg(target_arch = "x86_64")] SYS_select,
        #[cfg(target_arch = "x86_64")] SYS_poll,
        #[cfg(target_arch = "x86_64")] SYS_alarm,
    ]
};

/// Arranges for `command` to start confined. It may read `program` and `libraries`, and write nothing.
pub(super) fn confine(
    command: &mut Command,
    program: &Path,
    libraries: &[PathBuf],
    memory_mib: u64,
    time: Duration,
) -> Result<(), String> {
    let mut files =
        Some(file_rules(program, libraries).map_err(|_| "the kernel offers no Landlock")?);
    let calls = call_filter().map_err(|error| format!("seccomp: {error}"))?;
    // The CPU limit ends a loop even if rtk itself has been killed.
    let limits = [
        (Resource::As, memory_mib << 20),
        (Resource::Cpu, time.as_secs() + 2),
        (Resource::Core, 0),
        (Resource::Fsize, 0),
    ];
    let enter = move || {
        let status = files.take().and_then(|rules| rules.restrict_self().ok());
        if status.is_none_or(|status| status.ruleset == RulesetStatus::NotEnforced) {
            return Err(io::ErrorKind::Unsupported.into());
        }
        close_inherited_files()?;
        for (resource, most) in limits {
            setrlimit(
                resource,
                Rlimit {
                    current: Some(most),
                    maximum: Some(most),
                },
            )?;
        }
        seccompiler::apply_filter(&calls).map_err(|_| io::ErrorKind::Unsupported.into())
    };
    // SAFETY: between fork and exec the closure only makes system calls, on data that was prepared above.
    #[allow(unsafe_code)]
    unsafe {
        command.pre_exec(enter);
    }
    Ok(())
}

/// Landlock judges a file when it is opened, so one that rtk's own parent left open could still be read.
fn close_inherited_files() -> io::Result<()> {
    const FIRST_AFTER_STDERR: libc::c_uint = 3;
    // SAFETY: the call takes no pointer, and only marks descriptors to be closed by the exec that follows.
    #[allow(unsafe_code)]
    let result = unsafe {
        libc::syscall(
            libc::SYS_close_range,
            FIRST_AFTER_STDERR,
            libc::c_uint::MAX,
            libc::CLOSE_RANGE_CLOEXEC,
        )
    };
    if result == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

fn file_rules(
    program: &Path,
    libraries: &[PathBuf],
) -> Result<RulesetCreated, landlock::RulesetError> {
    let system = SYSTEM_LIBRARIES.iter().chain(&SYSTEM_DATA).map(Path::new);
    let readable = system
        .chain(libraries.iter().map(PathBuf::as_path))
        .chain([program]);
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(ABI::V1))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(ABI::V5))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(ABI::V1)))
}

fn call_filter() -> Result<BpfProgram, seccompiler::BackendError> {
    let when = |argument: u8, test: SeccompCmpOp, value: u64| {
        SeccompRule::new(vec![SeccompCondition::new(
            argument,
            SeccompCmpArgLen::Dword,
            test,
            value,
        )?])
    };
    let any_of = |argument: u8, values: &[u64]| {
        values
            .iter()
            .map(|value| when(argument, SeccompCmpOp::Eq, *value))
            .collect::<Result<Vec<_>, _>>()
    };
    let thread = libc::CLONE_THREAD as u64;
    // Older Landlock lets a file that was opened for reading be truncated.
    let without_truncation =
        |argument| when(argument, SeccompCmpOp::MaskedEq(libc::O_TRUNC as u64), 0);
    let no_new_limit = SeccompRule::new(vec![SeccompCondition::new(
        2,
        SeccompCmpArgLen::Qword,
        SeccompCmpOp::Eq,
        0,
    )?])?;

    let mut rules: BTreeMap<_, _> = ALLOWED.iter().map(|call| (*call, Vec::new())).collect();
    rules.extend([
        (libc::SYS_openat, vec![without_truncation(2)?]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_open, vec![without_truncation(1)?]),
        (
            libc::SYS_clone,
            vec![when(0, SeccompCmpOp::MaskedEq(thread), thread)?],
        ),
        (libc::SYS_prlimit64, vec![no_new_limit]),
        (
            libc::SYS_fcntl,
            any_of(
                1,
                &[
                    libc::F_GETFD,
                    libc::F_SETFD,
                    libc::F_GETFL,
                    libc::F_DUPFD_CLOEXEC,
                ]
                .map(|request| request as u64),
            )?,
        ),
        (
            libc::SYS_ioctl,
            any_of(
                1,
                &[libc::TCGETS, libc::FIOCLEX].map(|request| request as _),
            )?,
        ),
    ]);
    let refuse = SeccompAction::Errno(libc::ENOSYS as u32);
    SeccompFilter::new(
        rules,
        refuse,
        SeccompAction::Allow,
        std::env::consts::ARCH.try_into()?,
    )?
    .try_into()
}
