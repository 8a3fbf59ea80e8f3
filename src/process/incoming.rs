//! The events that an adapter sends.

use mosaic_contract::{Failure, Kind, Usage, limits};

use crate::output::{Fields, OwnEvent};
use crate::run::Run;
use crate::settings::Settings;
use crate::{Result, json};

/// After this many, dropped lines are no longer warned of.
const MOST_WARNINGS: usize = 5;

pub struct Incoming {
    unfinished: Vec<u8>,
    longest_line: usize,
    max_total_tokens: Option<u64>,
    dropped: usize,
    /// From the first `provider_error`.
    pub failure: Option<Failure>,
}

impl Incoming {
    pub fn new(settings: &Settings) -> Self {
        Self {
            unfinished: Vec::new(),
            longest_line: limits::frame_bytes(settings.max_response_bytes.0),
            max_total_tokens: settings.max_total_tokens.map(|most| most.0),
            dropped: 0,
            failure: None,
        }
    }

    /// Returns whether `bytes` held progress.
    pub fn push(&mut self, mut bytes: &[u8], run: &mut Run) -> Result<bool> {
        let mut is_progress = false;
        while !bytes.is_empty() {
            let end = memchr::memchr(b'\n', bytes);
            let (line, rest) = bytes.split_at(end.map_or(bytes.len(), |end| end + 1));
            bytes = rest;
            if self.unfinished.len() + line.len() > self.longest_line {
                return Err(
                    Kind::ResponseTooLarge.because(format!("an event line is over {} bytes", self.longest_line))
                );
            }
            if end.is_some() && self.unfinished.is_empty() {
                is_progress |= self.take_line(line, run)?;
                continue;
            }
            self.unfinished.extend_from_slice(line);
            if end.is_some() {
                let line = std::mem::take(&mut self.unfinished);
                is_progress |= self.take_line(&line, run)?;
            }
        }
        Ok(is_progress)
    }

    /// The last line needs no line end.
    pub fn finish(&mut self, run: &mut Run) -> Result<()> {
        self.push(b"\n", run).map(drop)
    }

    fn take_line(&mut self, line: &[u8], run: &mut Run) -> Result<bool> {
        let line = line.trim_ascii();
        if line.is_empty() {
            return Ok(false);
        }
        match parse(line) {
            Ok((kind, fields)) => {
                self.count(&kind, &fields, run);
                run.events.forward(&kind, &fields, &run.redactor, &run.watch)?;
                limits::check_tokens(run.report.record.totals.usage.unwrap_or_default(), self.max_total_tokens)?;
                Ok(kind != "session_started")
            }
            Err(problem) => {
                self.dropped += 1;
                if self.dropped <= MOST_WARNINGS {
                    let warning = format!("dropped an event from the adapter: {problem}");
                    run.warn(&warning);
                    run.dropped_event.get_or_insert(warning);
                }
                Ok(false)
            }
        }
    }

    fn count(&mut self, kind: &str, fields: &Fields<'_>, run: &mut Run) {
        let totals = &mut run.report.record.totals;
        match kind {
            "usage_reported" => {
                if let tokens @ ([Some(_), _] | [_, Some(_)]) =
                    ["input_tokens", "output_tokens"].map(|name| fields.get(name))
                {
                    let [input_tokens, output_tokens] = tokens.map(Option::unwrap_or_default);
                    *totals.usage.get_or_insert_default() += Usage { input_tokens, output_tokens };
                }
            }
            "tool_started" => totals.tool_calls += 1,
            "tool_completed" => totals.tool_errors += u64::from(fields.get("ok") == Some(false)),
            "context_condensed" => totals.condensed += 1,
            "provider_error" => drop(self.failure.get_or_insert_with(|| failure(fields))),
            _ => {}
        }
    }
}

fn parse(line: &[u8]) -> Result<(String, Fields<'_>), &'static str> {
    const MALFORMED: &str = "it is not one JSON object with a `type`";
    let line = str::from_utf8(line).ok().filter(|line| line.starts_with('{')).ok_or(MALFORMED)?;
    if json::is_too_deep(line) {
        return Err("it is nested too deeply");
    }
    let fields: Fields<'_> = serde_json::from_str(line).map_err(|_| MALFORMED)?;
    let kind: String = fields.get("type").ok_or(MALFORMED)?;
    if OwnEvent::TYPES.contains(&kind.as_str()) { Err("its type is the dispatcher's own") } else { Ok((kind, fields)) }
}

/// Whatever the event's fields hold, the adapter has failed.
fn failure(fields: &Fields<'_>) -> Failure {
    let kind = fields.get("kind").unwrap_or(Kind::AdapterFailed);
    let mut failure =
        kind.because(fields.get("message").unwrap_or_else(|| "the adapter reported a failure".to_owned()));
    failure.hint = fields.get("hint");
    failure.status = fields.get("status");
    failure.retry_after_ms = fields.get("retry_after_ms");
    failure.retryable &= fields.get("retryable") != Some(false);
    failure
}
