//! The loop between a running runtime, its protocol and the dispatcher.

use std::process::ExitStatus;
use std::time::Duration;

use serde_json::Value;

use super::diagnostics::Diagnostics;
use super::process::Process;
use super::{Protocol, Sink};
use crate::{Event, Failure, Kind, Reply};

/// How long a runtime that has given its result may take to save its state and exit.
const EXIT_TIME: Duration = Duration::from_secs(2);

pub(super) enum Ending<T> {
    Outcome(T),
    Exit(ExitStatus),
    EndlessLine,
}

pub(super) struct Exchange<'a> {
    process: Process,
    /// Absent when no model is asked.
    reply: Option<&'a mut Reply>,
    diagnostics: Diagnostics,
    /// Whether the runtime got as far as anything that the dispatcher is told of.
    pub(super) has_reported: bool,
}

impl<'a> Exchange<'a> {
    pub(super) fn new(process: Process, reply: Option<&'a mut Reply>) -> Self {
        Self { process, reply, diagnostics: Diagnostics::new(), has_reported: false }
    }

    pub(super) fn serve<P: Protocol>(
        &mut self,
        protocol: &mut P,
        line_limit: usize,
    ) -> Result<Ending<P::Outcome>, Failure> {
        let mut stdout = Vec::new();
        protocol.start(self);
        loop {
            let (searched, mut stderr) = (stdout.len(), Vec::new());
            let status = self.process.exchange(&mut stdout, &mut stderr);
            let status = status
                .map_err(|error| Kind::AdapterFailed.because(format!("cannot read from the runtime: {error}")))?;
            self.diagnostics.push(&stderr);
            if status.is_some() && stdout.last().is_some_and(|&byte| byte != b'\n') {
                stdout.push(b'\n');
            }
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', &stdout[searched..]).map(|offset| searched + offset) {
                if let Some(outcome) = protocol.line(&stdout[start..end], self)? {
                    return self.flush().map(|()| Ending::Outcome(outcome));
                }
                start = end + 1;
            }
            stdout.drain(..start);
            self.flush()?;
            if stdout.len() > line_limit {
                return Ok(Ending::EndlessLine);
            }
            if let Some(status) = status {
                return Ok(Ending::Exit(status));
            }
        }
    }

    /// Ends the runtime, and returns what is left of its stderr.
    pub(super) fn end(self, has_outcome: bool, is_disposable: bool) -> Diagnostics {
        let Self { mut process, mut diagnostics, .. } = self;
        if is_disposable {
            process.kill();
        } else if has_outcome {
            process.close_input();
            process.wait(EXIT_TIME, |stderr| diagnostics.push(stderr));
        }
        diagnostics
    }

    fn flush(&mut self) -> Result<(), Failure> {
        self.reply.as_deref_mut().map_or(Ok(()), Reply::flush)
    }

    fn report(&mut self, tell: impl FnOnce(&mut Reply) -> Result<(), Failure>) -> Result<(), Failure> {
        self.has_reported = true;
        self.diagnostics.release();
        self.reply.as_deref_mut().map_or(Ok(()), tell)
    }
}

impl Sink for Exchange<'_> {
    fn send(&mut self, command: &Value) {
        self.process.send(format!("{command}\n").into_bytes());
    }

    fn text(&mut self, text: &str) -> Result<(), Failure> {
        self.report(|reply| reply.text(text))
    }

    fn text_without_event(&mut self, text: &str) -> Result<(), Failure> {
        self.report(|reply| reply.text_without_event(text))
    }

    fn event(&mut self, event: &Event<'_>) -> Result<(), Failure> {
        self.report(|reply| reply.event(event))
    }

    fn pause(&mut self, time: Duration) {
        std::thread::sleep(time);
    }
}
