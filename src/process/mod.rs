//! One adapter process, from its start to the end of all that it started.
//!
//! The dispatcher reads the adapter's three pipes and keeps the time. A keeper process in between
//! owns the adapter, its descendants and the scratch folder, and cleans up when its line to the
//! dispatcher closes, which also happens when the dispatcher is killed.

mod diagnostics;
mod incoming;
mod keeper;
mod scratch;
mod timers;
mod verdict;

use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::time::Instant;

use mosaic_contract::{Failure, Kind, limits};
use rustix::event::PollFlags;
use rustix::io::Errno;

use self::diagnostics::Diagnostics;
use self::incoming::Incoming;
use self::keeper::Started;
pub use self::scratch::scratch_parents;
use self::timers::Timers;
use crate::plan::Plan;
use crate::plan::environment::Job;
use crate::run::Run;
use crate::{Result, store};

const READ_BYTES: usize = 64 << 10;

/// Takes the response as it arrives.
pub type Relay<'a> = dyn FnMut(&[u8], &mut Run) -> Result<()> + 'a;

/// Runs the adapter once. `response` gets what it printed, whether or not it succeeds.
pub fn run(
    plan: &Plan,
    request: &str,
    run: &mut Run,
    response: &mut Vec<u8>,
    relay: Option<&mut Relay<'_>>,
) -> Result<()> {
    run.watch.check("starting the adapter")?;
    let data_dir = data_dir(plan)
        .inspect_err(|problem| run.warn_of_state_dir(&format!("{problem}; nothing of this run will last")))
        .ok();
    let job = Job { plan, request, run_id: &run.report.record.run_id, data_dir, usage: run.report.record.totals.usage };
    let (mut keeper, pipes) = keeper::start(&job, run.conversation.as_ref().map(AsFd::as_fd))
        .map_err(|error| Kind::IoFailed.because(format!("cannot start a process: {error}")))?;
    let mut listener = Listener {
        plan,
        pipes: pipes.map(Some),
        diagnostics: Diagnostics::new(&run.redactor),
        incoming: Incoming::new(plan.settings()),
        timers: Timers::start(plan),
        buffer: Vec::with_capacity(READ_BYTES),
        side_bytes: 0,
        event_lines: 0,
        response,
        relay,
    };
    let followed = listener.follow(&keeper, run);
    if followed.is_err() {
        keeper.stop();
        listener.see_out(&keeper, run);
    }
    let ending = keeper.finish();
    let drained = listener.drain(followed.is_ok(), run);
    run.stderr = listener.diagnostics.finish(run);
    match (followed.and(drained), listener.incoming.failure.take()) {
        // What the adapter said of itself is the cause, even if it then had to be stopped.
        (Err(stop), Some(reported)) if matches!(stop.kind, Kind::Timeout | Kind::NoProgressTimeout) => Err(reported),
        (Err(stop), _) => Err(stop),
        (Ok(()), Some(reported)) => Err(reported),
        (Ok(()), None) => verdict::judge(plan, ending?, listener.response, run.stderr.as_deref()),
    }
}

/// Makes the adapter's lasting folder.
fn data_dir(plan: &Plan) -> Result<&Path, String> {
    let folders = plan.access.state_dir.as_deref().zip(plan.access.data_dir.as_deref());
    let (state_dir, folder) = folders.ok_or("there is no state_dir, as HOME is not set")?;
    store::make_folder(state_dir, folder)
        .map_err(|error| format!("cannot write {} in state_dir: {error}", folder.display()))?;
    Ok(folder)
}

#[derive(Clone, Copy, PartialEq)]
enum Pipe {
    Stdout,
    Stderr,
    Events,
}

const PIPES: [Pipe; 3] = [Pipe::Stdout, Pipe::Stderr, Pipe::Events];

struct Listener<'a, 'relay> {
    plan: &'a Plan,
    /// In the order of `PIPES`. One is dropped when it ends.
    pipes: [Option<OwnedFd>; 3],
    diagnostics: Diagnostics,
    incoming: Incoming,
    timers: Timers,
    buffer: Vec<u8>,
    /// All that has come on stderr and as events.
    side_bytes: usize,
    event_lines: usize,
    response: &'a mut Vec<u8>,
    relay: Option<&'a mut Relay<'relay>>,
}

impl Listener<'_, '_> {
    /// Reads until the keeper is done, or there is a reason to stop the adapter.
    fn follow(&mut self, keeper: &Started, run: &mut Run) -> Result<()> {
        let doing = format!("waiting for the adapter `{}`", self.plan.adapter.name);
        loop {
            let until = [self.timers.next(), run.console.spin(&run.watch)].into_iter().flatten().min();
            let [stdout, stderr, events] = self.pipes.each_ref().map(|pipe| pipe.as_ref().map(AsFd::as_fd));
            let [ready @ .., is_done] =
                run.watch.poll([stdout, stderr, events, Some(keeper.as_fd())], PollFlags::IN, until);
            for (pipe, _) in PIPES.into_iter().zip(ready).filter(|&(_, is_ready)| is_ready) {
                self.read(pipe, run)?;
            }
            run.watch.check(&doing)?;
            if is_done {
                return Ok(());
            }
            self.timers.check()?;
        }
    }

    /// While a stopped adapter ends, keeps its pipes from filling, and passes its last words on.
    fn see_out(&mut self, keeper: &Started, run: &mut Run) {
        self.relay = None;
        let (watch, deadline) = (crate::watch::Watch::unending(), Instant::now() + keeper::PATIENCE);
        while Instant::now() < deadline {
            let [stdout, stderr, events] = self.pipes.each_ref().map(|pipe| pipe.as_ref().map(AsFd::as_fd));
            let [ready @ .., is_done] =
                watch.poll([stdout, stderr, events, Some(keeper.as_fd())], PollFlags::IN, Some(deadline));
            for (pipe, _) in PIPES.into_iter().zip(ready).filter(|&(_, is_ready)| is_ready) {
                let _ = self.read(pipe, run);
            }
            if is_done {
                break;
            }
        }
    }

    /// Reads what is left once nothing can write any more.
    fn drain(&mut self, is_whole: bool, run: &mut Run) -> Result<()> {
        for pipe in PIPES {
            while self.read(pipe, run)? {}
        }
        if is_whole { self.incoming.finish(run) } else { Ok(()) }
    }

    /// Returns whether there may be more to read at once. A pipe that fails the run is closed.
    fn read(&mut self, pipe: Pipe, run: &mut Run) -> Result<bool> {
        let Some(source) = &self.pipes[pipe as usize] else { return Ok(false) };
        self.buffer.clear();
        let taken = match rustix::io::read(source, rustix::buffer::spare_capacity(&mut self.buffer)) {
            Err(Errno::AGAIN) => return Ok(false),
            Err(Errno::INTR) => Ok(true),
            Err(error) => Err(Kind::IoFailed.because(format!("cannot read from the adapter: {error}"))),
            Ok(0) => Ok(false),
            Ok(_) => self.take(pipe, run).map(|()| true),
        };
        if taken != Ok(true) {
            self.pipes[pipe as usize] = None;
        }
        taken
    }

    fn take(&mut self, pipe: Pipe, run: &mut Run) -> Result<()> {
        let limit = self.plan.settings().max_response_bytes.0;
        if pipe != Pipe::Stdout {
            self.side_bytes += self.buffer.len();
            if self.side_bytes > side_limit(limit) {
                return Err(flood(side_limit(limit), "bytes of stderr and events"));
            }
        }
        if pipe == Pipe::Events {
            self.event_lines += memchr::memchr_iter(b'\n', &self.buffer).count();
            if self.event_lines > line_limit(limit) {
                return Err(flood(line_limit(limit), "lines of events"));
            }
        }
        let is_progress = match pipe {
            Pipe::Stdout => {
                let room = limit - self.response.len();
                self.response.extend_from_slice(&self.buffer[..self.buffer.len().min(room)]);
                if self.buffer.len() > room {
                    return Err(limits::response_too_large(limit));
                }
                self.relay.as_mut().map_or(Ok(()), |relay| relay(&self.buffer, run))?;
                true
            }
            Pipe::Stderr => {
                self.diagnostics.push(&self.buffer, run);
                false
            }
            Pipe::Events => self.incoming.push(&self.buffer, run)?,
        };
        if is_progress {
            self.timers.note_progress();
        }
        if self.incoming.failure.is_some() {
            self.timers.expect_exit();
        }
        Ok(())
    }
}

/// The most that an adapter may send on stderr and as events together. Only one that is stuck in a
/// loop comes near it.
fn side_limit(max_response_bytes: usize) -> usize {
    max_response_bytes.saturating_mul(8).max(64 << 20)
}

/// A line costs far more to handle than its bytes do, so short ones reach this limit first.
fn line_limit(max_response_bytes: usize) -> usize {
    side_limit(max_response_bytes) / 128
}

fn flood(limit: usize, what: &str) -> Failure {
    Kind::ResponseTooLarge
        .because(format!("the adapter wrote over {limit} {what}"))
        .with_hint("if it is not stuck in a loop, raise --max-response-bytes, which this limit follows")
}
