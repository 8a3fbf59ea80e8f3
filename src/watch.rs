//! Waiting that ends at the deadline, or when the run is cancelled. Every wait in the dispatcher
//! goes through here, which is why none can hang.

use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use mosaic_contract::{Failure, Kind, duration};
use mosaic_os::{Cancellation, Interrupter};
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::FileType;
use rustix::io::Errno;
use rustix::pipe::PIPE_BUF;
use rustix::process::Signal;

use crate::Result;

/// How long a run that is out of time may still take to say so.
const LAST_WORDS: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Watch {
    cancellation: Option<&'static Cancellation>,
    started: Instant,
    timeout: Option<Duration>,
}

pub enum WriteError {
    /// The reader kept the write waiting until the run was over.
    Stopped(Failure),
    Io(Errno),
}

impl Watch {
    /// Starts the clock, and from now on takes signals as cancellation.
    pub fn start() -> Self {
        // With no descriptor to spare, signals keep their default action, and the keeper cleans up.
        Self { cancellation: Cancellation::install().ok(), started: Instant::now(), timeout: None }
    }

    /// For the clean-up after a run, which neither its deadline nor a signal cuts short.
    pub fn unending() -> Self {
        Self { cancellation: None, started: Instant::now(), timeout: None }
    }

    /// A new clock with no limit, for one of the several runs of a command.
    pub fn restarted(self) -> Self {
        Self { started: Instant::now(), timeout: None, ..self }
    }

    /// The same clock, with a limit counted from its start.
    pub fn limited_to(self, timeout: Option<Duration>) -> Self {
        Self { timeout, ..self }
    }

    /// For reporting a failure, which gets a moment even after the deadline or a signal.
    pub fn for_last_words(self) -> Self {
        let brief = self.elapsed() + LAST_WORDS;
        match self.signal() {
            Some(_) => Self { cancellation: None, timeout: Some(brief), ..self },
            None => self.limited_to(self.timeout.map(|timeout| timeout.max(brief))),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn time_left(&self) -> Option<Duration> {
        Some(self.timeout?.saturating_sub(self.elapsed()))
    }

    fn deadline(&self) -> Option<Instant> {
        self.started.checked_add(self.timeout?)
    }

    pub fn signal(&self) -> Option<u8> {
        self.cancellation?.signal()
    }

    /// Cancels every run of this process, as SIGTERM would.
    pub fn cancel(&self) {
        self.cancel_as(Signal::TERM);
    }

    /// Cancels the run as SIGPIPE would have, but with the chance to clean up.
    pub fn stdout_was_closed(&self) -> Failure {
        self.cancel_as(Signal::PIPE);
        Kind::Cancelled.because("stdout was closed")
    }

    fn cancel_as(&self, signal: Signal) {
        if let Some(cancellation) = self.cancellation {
            cancellation.cancel(signal.as_raw() as u8);
        }
    }

    pub fn is_stdout_closed(&self) -> bool {
        self.signal() == Some(Signal::PIPE.as_raw() as u8)
    }

    /// Fails if the run is over. `doing` completes "while …".
    pub fn check(&self, doing: &str) -> Result<()> {
        if let Some(number) = self.signal() {
            let name = match Signal::from_named_raw(number.into()) {
                Some(Signal::INT) => "SIGINT",
                Some(Signal::HUP) => "SIGHUP",
                Some(Signal::PIPE) => "SIGPIPE",
                _ => "SIGTERM",
            };
            return Err(Kind::Cancelled.because(format!("{name} came while {doing}")));
        }
        match self.timeout {
            Some(timeout) if self.elapsed() >= timeout => Err(Kind::Timeout
                .because(format!("the timeout of {} passed while {doing}", duration::display(timeout)))
                .with_hint("raise --timeout if the run needs longer")),
            _ => Ok(()),
        }
    }

    /// Sleeps until one of `sources` is ready, `until` has come, or the run is over. Returns which
    /// are ready.
    pub fn poll<const N: usize>(
        &self,
        sources: [Option<BorrowedFd<'_>>; N],
        wanted: PollFlags,
        until: Option<Instant>,
    ) -> [bool; N] {
        let mut watched: Vec<_> = sources.iter().flatten().map(|fd| PollFd::new(fd, wanted)).collect();
        watched.extend(self.cancellation.map(|cancellation| PollFd::new(cancellation, PollFlags::IN)));
        let end = [until, self.deadline()].into_iter().flatten().min();
        let limit = end.and_then(|end| Timespec::try_from(end.saturating_duration_since(Instant::now())).ok());
        // Being interrupted is the same as nothing being ready.
        let _ = rustix::event::poll(&mut watched, limit.as_ref());
        let mut answers = watched.iter().map(|fd| !fd.revents().is_empty());
        sources.map(|source| source.is_some() && answers.next() == Some(true))
    }

    pub fn sleep(&self, length: Duration, doing: &str) -> Result<()> {
        let end = Instant::now().checked_add(length);
        while end.is_none_or(|end| Instant::now() < end) {
            self.poll([], PollFlags::IN, end);
            self.check(doing)?;
        }
        Ok(())
    }

    /// Does work that cannot be interrupted on a thread of its own, which is abandoned if the run ends first.
    pub fn compute<T: Send + 'static>(&self, doing: &str, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let failed = |error| Kind::IoFailed.because(format!("cannot start a thread for {doing}: {error}"));
        let (done, working) = std::io::pipe().map_err(failed)?;
        let thread = std::thread::Builder::new()
            .stack_size(16 << 20)
            .spawn(move || (work(), drop(working)).0)
            .map_err(failed)?;
        while self.poll([Some(done.as_fd())], PollFlags::IN, None) == [false] {
            self.check(doing)?;
        }
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }

    /// Fails only if it has to wait when the run is over.
    ///
    /// The descriptor is shared with the caller, so it cannot be made non-blocking. Instead each
    /// write is no larger than what a ready pipe is sure to take. A ready terminal may take less, and block.
    pub fn write_all(&self, to: impl AsFd, mut bytes: &[u8], doing: &str) -> Result<(), WriteError> {
        let is_file = || rustix::fs::fstat(&to).is_ok_and(|stat| FileType::from_raw_mode(stat.st_mode).is_file());
        let most = if bytes.len() > PIPE_BUF && is_file() { usize::MAX } else { PIPE_BUF };
        let _interrupter = (!bytes.is_empty() && rustix::termios::isatty(&to)).then(Interrupter::start);
        while !bytes.is_empty() {
            if self.poll([Some(to.as_fd())], PollFlags::OUT, None) == [false] {
                self.check(doing).map_err(WriteError::Stopped)?;
                continue;
            }
            match rustix::io::write(&to, &bytes[..bytes.len().min(most)]) {
                Ok(written) => bytes = &bytes[written..],
                Err(Errno::INTR | Errno::AGAIN) => self.check(doing).map_err(WriteError::Stopped)?,
                Err(error) => return Err(WriteError::Io(error)),
            }
        }
        Ok(())
    }
}
