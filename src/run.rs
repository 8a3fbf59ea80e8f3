//! One run, from its id to its result: what every stage may tell, and where that goes.

use std::time::Duration;

use mosaic_contract::Failure;
use mosaic_contract::redact::Redactor;

use crate::Result;
use crate::output::{Console, EventLog, OwnEvent, Sink};
use crate::report::{self, Record, Report};
use crate::store::records::Records;
use crate::store::sessions::Conversation;
use crate::watch::Watch;

pub struct Run {
    pub watch: Watch,
    pub console: Console,
    pub redactor: Redactor,
    pub events: EventLog,
    pub report: Report,
    /// The end of the last adapter's stderr.
    pub stderr: Option<String>,
    pub conversation: Option<Conversation>,
    /// Kept for the commands that make many quiet runs.
    pub warnings: Vec<String>,
    pub records: Option<Records>,
    /// The warning about the first event that was dropped.
    pub dropped_event: Option<String>,
    has_warned_of_state_dir: bool,
}

impl Run {
    pub fn begin(watch: Watch, console: Console) -> Self {
        let redactor = Redactor::from_variables(std::env::vars_os());
        Self {
            watch,
            console,
            redactor,
            events: EventLog::default(),
            report: Report::begin(),
            stderr: None,
            conversation: None,
            warnings: Vec::new(),
            records: None,
            dropped_event: None,
            has_warned_of_state_dir: false,
        }
    }

    pub fn limit_to(&mut self, timeout: Option<Duration>) {
        self.watch = self.watch.limited_to(timeout);
    }

    pub fn log_events_to(&mut self, sink: Sink) {
        self.events = EventLog::new(sink, &self.report.record);
    }

    pub fn note(&mut self, text: &str) {
        self.console.note(&self.redactor.redact(text), &self.watch);
    }

    pub fn warn(&mut self, text: &str) {
        self.note(&format!("warning: {text}"));
        self.warnings.push(self.redactor.redact(text));
    }

    /// One warning is enough for a state_dir that nothing can be written to.
    pub fn warn_of_state_dir(&mut self, text: &str) {
        if !std::mem::replace(&mut self.has_warned_of_state_dir, true) {
            self.warn(text);
        }
    }

    pub fn emit(&mut self, event: &impl serde::Serialize) -> Result<()> {
        self.events.emit(event, &self.redactor, &self.watch)
    }

    /// Completes the result. Storing the conversation and sending the last event can still fail the run.
    pub fn conclude(&mut self, outcome: Result<()>) {
        let conversation = self.conversation.take();
        let outcome = outcome.and_then(|()| conversation.map_or(Ok(()), Conversation::commit));
        self.report.record.duration_ms = report::millis(self.watch.elapsed());
        match outcome {
            Ok(()) => (self.report.record.ok, self.report.response) = (true, self.report.partial.take()),
            Err(failure) => self.fail(failure),
        }
        let Record { ok, duration_ms, .. } = self.report.record;
        let (usage, error) = (self.report.record.totals.usage, self.report.failure().cloned());
        if let Err(failure) = self.emit(&OwnEvent::RunFinished { ok, usage, duration_ms, error })
            && ok
        {
            self.fail(failure);
        }
    }

    /// Stores the record, if an adapter was started. Failing to costs a warning, not the run.
    pub fn record(&mut self) {
        let Report { record, error, .. } = &self.report;
        let records = self.records.as_ref().filter(|_| !record.attempts.is_empty());
        if let Some(Err(error)) = records.map(|records| records.append(record, error.as_ref())) {
            self.warn_of_state_dir(&format!("cannot write the run's record in state_dir: {error}"));
        }
    }

    pub fn fail(&mut self, failure: Failure) {
        let mut failure = self.redactor.redact_failure(failure);
        // An adapter that may have changed files cannot simply be run again.
        failure.retryable &=
            self.report.record.attempts.is_empty() || !self.report.record.tools.is_some_and(|tools| tools.can_write());
        self.report.record.ok = false;
        self.report.structured = None;
        self.report.partial =
            self.report.response.take().or(self.report.partial.take()).filter(|text| !text.0.is_empty());
        self.report.error = Some(report::Error { failure, stderr: self.stderr.take() });
        self.watch = self.watch.for_last_words();
    }
}
