//! The loop: call the model, run the tools that it asks for, and go on until it has answered.

use std::time::{Duration, Instant};

use mosaic_adapter::{Call, Event, Failure, Kind, Reply, Tools, Usage};
use mosaic_contract::{backoff, limits, vars};
use serde_json::Value;

use crate::calls::Draft;
use crate::conversation::Conversation;
use crate::exchange::{Delivery, Exchange, Heard};
use crate::tools::Toolbox;
use crate::{CallFailure, Client, Format, Message, PULSE, Prompt, Schema, Wire};

const ASK_FOR_ANSWER: &str =
    "Now give your final answer, without calling a tool: one JSON value that matches the schema, and nothing else.";

/// Answers `call`. `Ok` means that `reply` has the whole response, and that the conversation is saved.
pub fn ask<W: Wire>(client: &Client, wire: &W, call: &Call, reply: &mut Reply) -> Result<(), CallFailure> {
    let delivery = match (call.settings.tools, &call.session) {
        (Tools::None, None) => Delivery::Streamed,
        (Tools::None, Some(_)) => Delivery::Copied,
        _ => Delivery::Held,
    };
    let schema = call.schema.as_deref().and_then(Schema::loosened);
    let mut turn = Turn {
        exchange: Exchange { client, wire, delivery, max_response_bytes: call.settings.max_response_bytes },
        conversation: Conversation::open(call).map_err(|failure| CallFailure { failure, was_accepted: false })?,
        call,
        reply,
        schema: schema.as_ref(),
        refused_formats: 0,
        used: Usage::default(),
        started: Instant::now(),
        was_accepted: false,
    };
    turn.take().map_err(|failure| CallFailure { failure, was_accepted: turn.was_accepted })
}

struct Turn<'a, W> {
    exchange: Exchange<'a, W>,
    conversation: Conversation<'a>,
    call: &'a Call,
    reply: &'a mut Reply,
    schema: Option<&'a Schema>,
    refused_formats: usize,
    used: Usage,
    started: Instant,
    was_accepted: bool,
}

impl<'a, W: Wire> Turn<'a, W> {
    fn take(&mut self) -> Result<(), Failure> {
        if self.exchange.delivery == Delivery::Held {
            let response = self.work()?;
            self.conversation.save(self.call)?;
            return self.reply.text(&response);
        }
        let heard = self.hear(&[])?;
        self.remember(heard);
        self.conversation.save(self.call)
    }

    /// Returns the response.
    fn work(&mut self) -> Result<String, Failure> {
        let max_steps = self.call.settings.max_steps;
        let mut toolbox = Toolbox::open(&self.call.settings)?;
        for steps_left in (0..max_steps).rev() {
            let offer = toolbox.offer();
            let heard = self.hear(&offer)?;
            let is_finished = heard.asides.calls.is_empty();
            // A server that holds a model to a schema leaves it no way to call a tool.
            let awaits_schema = self.call.schema.is_some() && !offer.is_empty();
            if is_finished && (!awaits_schema || (steps_left == 0 && !is_blank(&heard))) {
                let response = heard.text.clone();
                self.remember(heard);
                return Ok(response);
            }
            if !heard.text.trim().is_empty() {
                self.reply.event(&Event::AssistantText { text: &heard.text })?;
            }
            if is_finished {
                self.remember(heard);
                self.conversation.messages.push(Message::User { content: ASK_FOR_ANSWER.into() });
                toolbox.withdraw();
            } else if steps_left > 0 {
                self.run_calls(heard, &toolbox)?;
            }
        }
        Err(Kind::BudgetExceeded
            .because(format!("the model had not answered by step {max_steps}, the last that is allowed"))
            .with_hint("raise --max-steps, or ask for less at a time"))
    }

    fn run_calls(&mut self, heard: Heard, toolbox: &Toolbox) -> Result<(), Failure> {
        let Heard { text: content, mut asides, .. } = heard;
        self.conversation.identify(&mut asides.calls);
        let (mut tool_calls, mut results) = (Vec::new(), Vec::new());
        for (call, flaw) in asides.calls.into_iter().map(Draft::finish) {
            let content = toolbox.run(&call, flaw, self.reply)?;
            results.push(Message::Tool { call_id: call.id.clone(), name: call.name.clone(), content });
            tool_calls.push(call);
        }
        self.conversation.messages.push(Message::Assistant { content, tool_calls, reasoning: asides.reasoning });
        self.conversation.messages.append(&mut results);
        Ok(())
    }

    /// Keeps a reply that calls no tool. Servers refuse to be sent a blank one.
    fn remember(&mut self, heard: Heard) {
        if !is_blank(&heard) {
            let (content, reasoning) = (heard.text, heard.asides.reasoning);
            self.conversation.messages.push(Message::Assistant { content, tool_calls: Vec::new(), reasoning });
        }
    }

    /// One step: a whole reply, after as many tries as are allowed.
    fn hear(&mut self, tools: &[Value]) -> Result<Heard, Failure> {
        let needs_content =
            self.exchange.delivery == Delivery::Held && (tools.is_empty() || self.call.schema.is_none());
        let mut retries = 0;
        loop {
            let format = if tools.is_empty() { self.format() } else { Format::Text };
            let system = Some(self.call.system_prompt.as_str()).filter(|prompt| !prompt.is_empty());
            let prompt = Prompt { system, messages: &self.conversation.messages, tools, format };
            let (heard, verdict) = self.exchange.make(prompt, self.reply);
            self.was_accepted |= heard.was_accepted;
            let within_budget = self.spend(heard.usage);
            let failure = match verdict {
                Ok(()) if needs_content && is_blank(&heard) => limits::response_empty(),
                Ok(()) => return within_budget.map(|()| heard),
                Err(failure) => failure,
            };
            let may_go_on = !heard.has_left && within_budget.is_ok();
            if may_go_on && !heard.was_accepted && self.is_about(format, &failure) {
                self.refused_formats += 1;
                self.reply.event(&Event::Retry { kind: failure.kind, delay_ms: 0 })?;
            } else if may_go_on && failure.kind == Kind::InputTooLarge && self.conversation.condense() {
                self.reply.event(&Event::ContextCondensed)?;
            } else if may_go_on && let Some(wait) = self.wait_before_retry(&failure, retries) {
                retries += 1;
                self.pause(failure.kind, wait)?;
            } else {
                if self.exchange.delivery == Delivery::Held && heard.asides.calls.is_empty() {
                    // For the result's `partial`.
                    self.reply.text(&heard.text)?;
                }
                return within_budget.and(Err(failure));
            }
        }
    }

    fn spend(&mut self, usage: Option<Usage>) -> Result<(), Failure> {
        let Some(usage) = usage else { return Ok(()) };
        self.reply.event(&Event::UsageReported(usage))?;
        self.used += usage;
        limits::check_tokens(self.used, self.call.settings.max_total_tokens)
    }

    /// The closest fit to the schema that the server has not refused.
    fn format(&self) -> Format<'a> {
        let formats = self.schema.into_iter().flat_map(Schema::formats);
        formats.filter(|&format| self.exchange.wire.takes(format)).nth(self.refused_formats).unwrap_or(Format::Text)
    }

    /// Whether asking for less than `format` may mend `refusal`.
    fn is_about(&self, format: Format<'_>, refusal: &Failure) -> bool {
        !matches!(format, Format::Text)
            && (self.schema.is_some_and(|schema| schema.is_cause_of(refusal))
                || (self.refused_formats > 0 && refusal.kind == Kind::EndpointRefused))
    }

    /// `None` if there is to be no retry. Waiting past the deadline would hide the cause behind `timeout`.
    fn wait_before_retry(&self, failure: &Failure, earlier: u64) -> Option<Duration> {
        if !failure.retryable || earlier >= self.call.settings.retries {
            return None;
        }
        let wait = backoff::wait(failure, earlier, mosaic_os::random());
        let seconds = |name| std::env::var(name).ok()?.parse::<f64>().ok();
        let mut limits = [vars::TIMEOUT, vars::ATTEMPT_TIMEOUT].into_iter().filter_map(seconds);
        let ends_at = self.started.elapsed().saturating_add(wait).as_secs_f64();
        limits.all(|limit| limit == 0.0 || ends_at < limit).then_some(wait)
    }

    fn pause(&mut self, kind: Kind, mut wait: Duration) -> Result<(), Failure> {
        self.reply.event(&Event::Retry { kind, delay_ms: wait.as_millis().try_into().unwrap_or(u64::MAX) })?;
        while wait > PULSE {
            std::thread::sleep(PULSE);
            wait -= PULSE;
            self.reply.event(&Event::Progress)?;
        }
        std::thread::sleep(wait);
        Ok(())
    }
}

fn is_blank(heard: &Heard) -> bool {
    heard.asides.calls.is_empty() && heard.text.trim().is_empty()
}
