use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering};

use rustix::event::{EventfdFlags, eventfd};

use crate::descriptors::check;

static CANCELLATION: OnceLock<Cancellation> = OnceLock::new();

/// Turns SIGINT, SIGTERM and SIGHUP into something to poll for.
///
/// Its descriptor is never read, so once a signal has come, every thread that waits sees it.
pub struct Cancellation {
    wake: OwnedFd,
    signal: AtomicU8,
}

impl Cancellation {
    /// Installs the handlers. PID 1 needs them too: it is not sent signals that it has none for.
    pub fn install() -> io::Result<&'static Self> {
        let wake = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
        let cancellation = CANCELLATION.get_or_init(|| Self { wake, signal: AtomicU8::new(0) });
        let handler = on_signal as extern "C" fn(libc::c_int) as libc::sighandler_t;
        handle(libc::SIGINT, handler);
        handle(libc::SIGTERM, handler);
        if handle(libc::SIGHUP, handler) == libc::SIG_IGN {
            // Started by nohup.
            handle(libc::SIGHUP, libc::SIG_IGN);
        }
        // Were it inherited as ignored, exit statuses would be thrown away.
        handle(libc::SIGCHLD, libc::SIG_DFL);
        // Over `ulimit -f`, a write then fails instead of ending the process.
        handle(libc::SIGXFSZ, libc::SIG_IGN);
        Mask::none().apply();
        Ok(cancellation)
    }

    /// Acts as if `signal` had come.
    pub fn cancel(&self, signal: u8) {
        let _ = self.signal.compare_exchange(0, signal, Ordering::SeqCst, Ordering::SeqCst);
        let _ = rustix::io::write(&self.wake, &1_u64.to_ne_bytes());
    }

    /// The number of the first signal, if one has come.
    pub fn signal(&self) -> Option<u8> {
        Some(self.signal.load(Ordering::SeqCst)).filter(|&signal| signal != 0)
    }
}

impl AsFd for Cancellation {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.wake.as_fd()
    }
}

extern "C" fn on_signal(signal: libc::c_int) {
    if let Some(cancellation) = CANCELLATION.get() {
        cancellation.cancel(signal as u8);
    }
}

/// Returns the handler that was there. Without SA_RESTART, a signal ends a blocked call.
pub(crate) fn handle(signal: libc::c_int, handler: libc::sighandler_t) -> libc::sighandler_t {
    // SAFETY: all zeroes is a valid sigaction. The functions passed as `handler` at most
    // touch atomics and make one write, as a handler may.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        let mut previous = action;
        action.sa_sigaction = handler;
        libc::sigaction(signal, &action, &mut previous);
        previous.sa_sigaction
    }
}

/// A set of blocked signals.
pub(crate) struct Mask(libc::sigset_t);

impl Mask {
    pub(crate) fn none() -> Self {
        Self::made_by(libc::sigemptyset)
    }

    pub(crate) fn all() -> Self {
        Self::made_by(libc::sigfillset)
    }

    fn made_by(initialize: unsafe extern "C" fn(*mut libc::sigset_t) -> libc::c_int) -> Self {
        let mut set = MaybeUninit::zeroed();
        // SAFETY: both callers pass a function that initializes the set that it is given.
        unsafe {
            initialize(set.as_mut_ptr());
            Self(set.assume_init())
        }
    }

    /// Makes this the calling thread's mask.
    pub(crate) fn apply(&self) {
        // SAFETY: the set is initialized, and the old one is not asked for.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.0, ptr::null_mut()) };
    }
}

/// A descriptor that is readable when a child has ended. SIGCHLD must be blocked.
pub(crate) fn child_exits() -> io::Result<OwnedFd> {
    let mut set = Mask::none().0;
    // SAFETY: the set is initialized, and signalfd returns a new descriptor that nothing else owns.
    unsafe {
        libc::sigaddset(&mut set, libc::SIGCHLD);
        let descriptor = check(libc::signalfd(-1, &set, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK))?;
        Ok(OwnedFd::from_raw_fd(descriptor))
    }
}

/// While this lives, a call that blocks the thread is interrupted ten times a second.
pub struct Interrupter(libc::timer_t);

impl Interrupter {
    pub fn start() -> io::Result<Self> {
        extern "C" fn ignore(_: libc::c_int) {}
        // This signal is ignored by default, so a handler that does nothing changes nothing else.
        handle(libc::SIGURG, ignore as extern "C" fn(libc::c_int) as libc::sighandler_t);
        let tick = libc::timespec { tv_sec: 0, tv_nsec: 100_000_000 };
        // SAFETY: all zeroes is a valid sigevent, and each pointer is to a value that outlives its call.
        unsafe {
            let mut event: libc::sigevent = std::mem::zeroed();
            (event.sigev_notify, event.sigev_signo) = (libc::SIGEV_THREAD_ID, libc::SIGURG);
            event.sigev_notify_thread_id = libc::syscall(libc::SYS_gettid) as libc::pid_t;
            let mut timer = ptr::null_mut();
            check(libc::timer_create(libc::CLOCK_MONOTONIC, &mut event, &mut timer))?;
            libc::timer_settime(timer, 0, &libc::itimerspec { it_interval: tick, it_value: tick }, ptr::null_mut());
            Ok(Self(timer))
        }
    }
}

impl Drop for Interrupter {
    fn drop(&mut self) {
        // SAFETY: `start` made this timer, and nothing else deletes it.
        unsafe { libc::timer_delete(self.0) };
    }
}
