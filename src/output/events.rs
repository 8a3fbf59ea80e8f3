//! The `--events` stream: each event stamped, redacted and appended as it happens.

use mosaic_contract::redact::{RedactedStream, Redactor};
use mosaic_contract::{Event, Failure, Kind, Usage};
use serde::Serialize;

use super::{Fields, Sink};
use crate::report::{Reason, Record};
use crate::watch::Watch;
use crate::{Result, json};

/// The events that only the dispatcher sends.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum OwnEvent {
    /// An attempt began.
    TurnStarted { reason: Reason, adapter: String, model: Option<String> },
    /// An attempt ended.
    TurnCompleted { ok: bool, error: Option<Kind> },
    /// After a failure of this kind, the backend of this profile is tried.
    Fallback { kind: Kind, profile: String },
    /// An answer that failed in this way is sent back to be put right.
    Repair { kind: Kind },
    /// The answer matches the schema.
    StructuredOutputReceived,
    /// The last event of every run. It is sent before the response is printed.
    RunFinished { ok: bool, usage: Option<Usage>, duration_ms: u64, error: Option<Failure> },
}

impl OwnEvent {
    /// An adapter cannot send these.
    pub const TYPES: [&str; 6] =
        ["turn_started", "turn_completed", "fallback", "repair", "structured_output_received", "run_finished"];
}

/// One run's events. By default they go nowhere.
#[derive(Default)]
pub struct EventLog {
    sink: Option<Sink>,
    /// The fields that say which run an event is of.
    stamp: String,
    /// A secret can be split over several `assistant_text` events.
    speech: Option<RedactedStream>,
}

impl EventLog {
    pub fn new(sink: Sink, record: &Record) -> Self {
        let task = record.task_id.as_deref().map(|id| format!(",\"task_id\":{}", json::quote(id))).unwrap_or_default();
        Self { sink: Some(sink), stamp: format!("\"run_id\":\"{}\"{task}", record.run_id), speech: None }
    }

    /// Logs one of the dispatcher's events.
    pub fn emit(&mut self, event: &impl Serialize, redactor: &Redactor, watch: &Watch) -> Result<()> {
        if self.sink.is_none() {
            return Ok(());
        }
        self.end_speech(redactor, watch)?;
        let line = json::line(event);
        self.write(&serde_json::from_str(&line).expect("an event is an object"), None, redactor, watch)
    }

    /// Logs an adapter's event, with all of its fields.
    pub fn forward(&mut self, kind: &str, fields: &Fields<'_>, redactor: &Redactor, watch: &Watch) -> Result<()> {
        if self.sink.is_none() {
            return Ok(());
        }
        let mut text = None;
        match kind {
            "assistant_text" => {
                let speech = self.speech.get_or_insert_with(|| redactor.stream());
                text = fields.get::<String>("text").map(|text| speech.push(text.as_bytes()));
            }
            "tool_started" | "usage_reported" | "provider_error" => self.end_speech(redactor, watch)?,
            _ => {}
        }
        self.write(fields, text.as_deref().map(String::from_utf8_lossy).as_deref(), redactor, watch)
    }

    fn end_speech(&mut self, redactor: &Redactor, watch: &Watch) -> Result<()> {
        match self.speech.take().map(|mut speech| speech.finish()).filter(|rest| !rest.is_empty()) {
            Some(rest) => self.emit(&Event::AssistantText { text: &String::from_utf8_lossy(&rest) }, redactor, watch),
            None => Ok(()),
        }
    }

    fn write(&mut self, fields: &Fields<'_>, text: Option<&str>, redactor: &Redactor, watch: &Watch) -> Result<()> {
        let Some(sink) = &self.sink else { return Ok(()) };
        let mut line = String::from("{");
        for (key, value) in fields.iter().filter(|(key, _)| !["run_id", "task_id", "time"].contains(key)) {
            let value = match text {
                Some(text) if key == "text" => json::quote(text),
                _ => redactor.redact_json(value.get()),
            };
            line.extend([&json::quote(&redactor.redact(key)), ":", &value, ","]);
        }
        line += &format!("{},\"time\":\"{:.3}\"}}\n", self.stamp, jiff::Timestamp::now());
        // After a failed write, this run does not wait for the stream again.
        sink.append(&line, watch).inspect_err(|_| self.sink = None)
    }
}
