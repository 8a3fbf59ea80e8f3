//! Claude Code's stream of JSON: the message to send, and what its events mean.

#[cfg(test)]
mod tests;
mod tools;

use mosaic_adapter::runtime::{Protocol, Sink, Turn, classify, transcript, truncated};
use mosaic_adapter::{Event, Failure, Kind, Tools, Usage};
use mosaic_contract::limits;
use serde_json::{Value, json};

use tools::Calls;

const INPUT_COUNTS: [&str; 3] = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];

pub struct Stream<'a> {
    request: &'a str,
    effort: Option<&'a str>,
    turn: Turn,
    calls: Calls,
    /// A login is refreshed by the retry of a 401.
    has_login: bool,
    /// Of the reply under way.
    usage: Usage,
    has_call: bool,
    /// Whether the last reply came to its end. Claude Code also makes up results of its own.
    is_answered: bool,
    failure: Option<Failure>,
}

impl<'a> Stream<'a> {
    pub fn new(request: &'a str, effort: Option<&'a str>, turn: Turn, has_login: bool) -> Self {
        let (calls, usage) = Default::default();
        Self { request, effort, turn, calls, has_login, usage, has_call: false, is_answered: false, failure: None }
    }

    fn prompt(&self, sink: &mut impl Sink) {
        // Without `client_composed`, `/compact` is a command and `@file` is inlined.
        let message = json!({"role": "user", "content": self.request});
        sink.send(&json!({"type": "user", "message": message, "client_composed": true}));
    }

    /// Claude Code drops or lowers, without a word, an effort that the model does not have.
    fn on_settings(&self, applied: &Value, sink: &mut impl Sink) -> Result<(), Failure> {
        if let (Some(model), Some(effort)) = (applied["model"].as_str(), self.effort)
            && applied["effort"] != effort
        {
            let nearest =
                applied["effort"].as_str().map(|level| format!("; the nearest is {level}")).unwrap_or_default();
            return Err(
                Kind::UnsupportedCapability.because(format!("{model} does not support effort = {effort}{nearest}"))
            );
        }
        self.prompt(sink);
        Ok(())
    }

    /// An event of the Messages API. `is_exact` is false if half of a character was replaced in it.
    fn on_event(&mut self, event: &Value, is_exact: bool, sink: &mut impl Sink) -> Result<(), Failure> {
        let delta = &event["delta"];
        match event["type"].as_str().unwrap_or_default() {
            // Claude Code asks for the rest of a reply that broke off, and gives only that as its result.
            "message_start" if !self.turn.is_blank() && !self.is_answered && !self.has_call => {
                Err(Kind::ResponseIncomplete.because(format!("{}: the reply broke off", self.turn.source)))
            }
            "message_start" => {
                (self.usage, self.has_call, self.is_answered, self.failure) = (Usage::default(), false, false, None);
                self.count(&event["message"]["usage"]);
                self.turn.drop_reply()
            }
            "content_block_delta" if delta["type"] == "text_delta" => {
                self.turn.piece(delta["text"].as_str().filter(|_| is_exact), sink)
            }
            "content_block_delta" => sink.event(&Event::Progress),
            "message_delta" => {
                self.count(&event["usage"]);
                delta["stop_reason"].as_str().map_or(Ok(()), |reason| self.end_reply(reason, sink))
            }
            _ => Ok(()),
        }
    }

    /// Servers give the counts at the start of a reply, at its end, or both.
    fn count(&mut self, usage: &Value) {
        let input = INPUT_COUNTS.iter().filter_map(|name| usage[name].as_u64()).fold(0, u64::saturating_add);
        self.usage.input_tokens = self.usage.input_tokens.max(input);
        self.usage.output_tokens = usage["output_tokens"].as_u64().unwrap_or(self.usage.output_tokens);
    }

    /// After a reply that is cut, refused or blank, Claude Code asks again in words of its own, and
    /// gives only the last piece as its result. So such a reply ends the run.
    fn end_reply(&mut self, reason: &str, sink: &mut impl Sink) -> Result<(), Failure> {
        self.turn.spend(std::mem::take(&mut self.usage), sink)?;
        let source = &self.turn.source;
        match reason {
            "max_tokens" => Err(truncated().with_hint("raise --max-output-tokens")),
            "model_context_window_exceeded" => Err(truncated()),
            "refusal" => Err(Kind::ContentRefused.because(format!("{source}: the model refused"))),
            _ if self.has_call => self.turn.call_tools(),
            _ if self.turn.is_blank() => Err(limits::response_empty()),
            "end_turn" | "stop_sequence" => {
                self.is_answered = true;
                Ok(())
            }
            other => Err(Kind::ResponseIncomplete.because(format!("{source}: the reply stopped for {other}"))),
        }
    }

    fn on_assistant(&mut self, line: &Value, sink: &mut impl Sink) -> Result<(), Failure> {
        if line["is_api_error_message"] == true {
            self.failure = Some(self.explain(line, &line["message"]["content"][0]["text"]));
            return Ok(());
        }
        for block in blocks(line).filter(|_| line["aborted"] != true && line["message"]["model"] != "<synthetic>") {
            match block["type"].as_str() {
                Some("text") => self.turn.end_block(block["text"].as_str().unwrap_or_default(), sink)?,
                Some("tool_use") if self.turn.rules.tools == Tools::None => self.turn.call_tools()?,
                Some("tool_use") => {
                    self.has_call = true;
                    self.calls.start(block, sink)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn on_retry(&mut self, line: &Value, sink: &mut impl Sink) -> Result<(), Failure> {
        let source = &self.turn.source;
        let mut failure = match status(&line["error_status"]) {
            Some(status) => classify(source, line["error"].as_str().unwrap_or_default(), Some(status)),
            None if self.turn.is_blank() => Kind::EndpointUnreachable.because(source),
            None => Kind::ResponseIncomplete.because(source),
        };
        failure.retryable |= self.has_login && failure.kind == Kind::AuthFailed;
        self.turn.retry(failure, line["retry_delay_ms"].as_f64().unwrap_or_default() as u64, sink)
    }

    fn on_result(&mut self, line: &Value, sink: &mut impl Sink) -> Result<String, Failure> {
        let errors = &line["errors"][0];
        if line["subtype"] == "error_max_turns" {
            return Err(self.turn.out_of_steps());
        }
        if let Some(failure) = errors.as_str().and_then(|error| self.explain_exit(error)) {
            return Err(failure);
        }
        if let Some(error) = errors.as_str() {
            return Err(Kind::AdapterFailed.because(format!("claude failed: {error}")));
        }
        // Its `subtype` is "success" after a failed model call too.
        if line["is_error"] != false {
            return Err(self.failure.take().unwrap_or_else(|| self.explain(line, &line["result"])));
        }
        if !self.is_answered {
            return Err(Kind::ResponseIncomplete.because("claude finished with no whole reply from the model"));
        }
        self.turn.finish(sink)?;
        Ok(line["session_id"].as_str().unwrap_or_default().to_owned())
    }

    fn explain(&self, line: &Value, text: &Value) -> Failure {
        let words = line["api_error_params"]["server_message"].as_str().or(text.as_str());
        let words = words.unwrap_or("claude gave no reason").trim_start_matches("API Error: ");
        match classify(&self.turn.source, words, status(&line["api_error_status"])) {
            failure if failure.status.is_none() && line["error"] == "authentication_failed" => {
                Kind::AuthFailed.because(failure.message)
            }
            failure => failure,
        }
    }
}

impl Protocol for Stream<'_> {
    /// Claude Code's id for the conversation.
    type Outcome = String;

    fn start(&mut self, sink: &mut impl Sink) {
        if self.effort.is_some() {
            sink.send(&json!({"type": "control_request", "request_id": "1", "request": {"subtype": "get_settings"}}));
        } else {
            self.prompt(sink);
        }
    }

    fn line(&mut self, text: &[u8], sink: &mut impl Sink) -> Result<Option<String>, Failure> {
        let exact = serde_json::from_slice(text).ok();
        let is_exact = exact.is_some();
        let line: Value = exact.or_else(|| transcript::parse_lossy(text)).unwrap_or_default();
        match (line["type"].as_str().unwrap_or_default(), line["subtype"].as_str().unwrap_or_default()) {
            ("control_response", _) => self.on_settings(&line["response"]["response"]["applied"], sink)?,
            ("system", "init") => sink.event(&Event::SessionStarted { provider_data: None })?,
            ("system", "api_retry") => self.on_retry(&line, sink)?,
            ("stream_event", _) => self.on_event(&line["event"], is_exact, sink)?,
            ("assistant", _) => self.on_assistant(&line, sink)?,
            ("user", _) => blocks(&line).try_for_each(|block| self.calls.complete(block, sink))?,
            ("tool_progress", _) => {
                sink.event(&Event::ToolProgress { tool: line["tool_name"].as_str().unwrap_or_default() })?;
            }
            ("result", _) => return self.on_result(&line, sink).map(Some),
            _ => {}
        }
        Ok(None)
    }

    fn explain_exit(&self, stderr: &str) -> Option<Failure> {
        let is_unresumable = ["No conversation found", "Failed to resume"].iter().any(|words| stderr.contains(words));
        is_unresumable.then(transcript::unresumable).or_else(|| self.failure.clone())
    }
}

fn blocks(line: &Value) -> impl Iterator<Item = &Value> {
    line["message"]["content"].as_array().into_iter().flatten()
}

fn status(value: &Value) -> Option<u16> {
    value.as_u64()?.try_into().ok()
}
