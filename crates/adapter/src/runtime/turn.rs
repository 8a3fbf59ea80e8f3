//! The replies of one run: which text is the response, and how many replies there may be.

use mosaic_contract::limits;

use super::Sink;
use crate::{Event, Failure, Kind, Settings, Tools, Usage};

/// The settings that bound a [`Turn`].
#[derive(Clone, Copy)]
pub struct Rules {
    pub tools: Tools,
    pub retries: u64,
    pub max_steps: u64,
    pub max_total_tokens: Option<u64>,
    pub max_response_bytes: usize,
}

impl Rules {
    pub fn of(settings: &Settings) -> Self {
        let &Settings { tools, retries, max_steps, max_total_tokens, max_response_bytes, .. } = settings;
        Self { tools, retries, max_steps, max_total_tokens, max_response_bytes }
    }

    /// The defaults at a level of tools.
    pub fn at(tools: Tools) -> Self {
        let (max_steps, max_response_bytes) = (limits::default_max_steps(tools), limits::DEFAULT_MAX_RESPONSE_BYTES);
        Self { tools, retries: 0, max_steps, max_total_tokens: None, max_response_bytes }
    }
}

/// A request's way to its answer. Only the last reply is the response, and a reply is known to be
/// the last only once it has ended, unless no tool call or retry can follow it.
pub struct Turn {
    pub rules: Rules,
    /// What messages call the server.
    pub source: String,
    /// Of the reply under way.
    text: String,
    /// Whether `text` is more than white space, of which there may be too much to look through again.
    has_words: bool,
    /// Where in `text` the block under way begins.
    block_start: usize,
    has_gap: bool,
    steps: u64,
    used: Usage,
}

impl Turn {
    pub fn new(rules: Rules, source: impl Into<String>) -> Self {
        let (source, text) = (source.into(), String::new());
        Self { rules, source, text, has_words: false, block_start: 0, has_gap: false, steps: 0, used: Usage::default() }
    }

    /// Takes a piece of the reply. `None` is one that is not text by itself: half of a surrogate
    /// pair, which a server may split. The rest of the block then comes from [`Self::end_block`].
    pub fn piece(&mut self, piece: Option<&str>, sink: &mut impl Sink) -> Result<(), Failure> {
        self.has_gap |= piece.is_none();
        match piece.filter(|_| !self.has_gap) {
            Some(text) => self.add(text, sink),
            None => sink.event(&Event::Progress),
        }
    }

    /// Takes the whole of the block that the pieces were of.
    pub fn end_block(&mut self, whole: &str, sink: &mut impl Sink) -> Result<(), Failure> {
        let rest = whole.strip_prefix(&self.text[self.block_start..]);
        self.add(rest.ok_or_else(|| self.not_a_completion("the final message differs from the streamed text"))?, sink)?;
        (self.block_start, self.has_gap) = (self.text.len(), false);
        Ok(())
    }

    /// Like [`Self::end_block`], where the pieces are known not to add up to `whole`. `problem` says
    /// why, for when they have already left as the response.
    pub fn replace_block(&mut self, whole: &str, problem: &str, sink: &mut impl Sink) -> Result<(), Failure> {
        if !whole.starts_with(&self.text[self.block_start..]) {
            if self.streams() {
                return Err(self.not_a_completion(problem));
            }
            self.text.replace_range(self.block_start.., whole);
            self.has_words = !self.text.trim().is_empty();
        }
        self.end_block(whole, sink)
    }

    /// Reports what a model call used. Runtimes say zero when the server said nothing.
    pub fn spend(&mut self, usage: Usage, sink: &mut impl Sink) -> Result<(), Failure> {
        if usage.total() > 0 {
            self.used += usage;
            sink.event(&Event::UsageReported(usage))?;
        }
        limits::check_tokens(self.used, self.rules.max_total_tokens)
    }

    /// The reply has ended with tool calls, so it was narration, and another must follow.
    pub fn call_tools(&mut self) -> Result<(), Failure> {
        if self.rules.tools == Tools::None {
            return Err(self.not_a_completion("the model called a tool, and was offered none"));
        }
        self.next_step()
    }

    /// The reply has ended, and another follows it.
    pub fn next_step(&mut self) -> Result<(), Failure> {
        self.steps += 1;
        if self.steps >= self.rules.max_steps {
            return Err(self.out_of_steps());
        }
        self.drop_reply()
    }

    /// The runtime means to ask again after `failure`. That is refused if it cannot help.
    pub fn retry(&mut self, failure: Failure, delay_ms: u64, sink: &mut impl Sink) -> Result<(), Failure> {
        if !failure.retryable {
            return Err(failure);
        }
        self.drop_reply()?;
        sink.event(&Event::Retry { kind: failure.kind, delay_ms })
    }

    /// Forgets the reply under way, because another takes its place.
    pub fn drop_reply(&mut self) -> Result<(), Failure> {
        if self.streams() && !self.text.is_empty() {
            return Err(self.not_a_completion("a second reply followed the first"));
        }
        self.text.clear();
        (self.has_words, self.block_start, self.has_gap) = (false, 0, false);
        Ok(())
    }

    pub fn is_blank(&self) -> bool {
        !self.has_words
    }

    /// The reply has ended, and is the answer.
    pub fn finish(&mut self, sink: &mut impl Sink) -> Result<(), Failure> {
        if self.block_start < self.text.len() || self.has_gap {
            return Err(Kind::ResponseIncomplete.because(format!("{}: the last message did not end", self.source)));
        }
        if self.is_blank() {
            return Err(limits::response_empty());
        }
        if self.streams() { Ok(()) } else { sink.text_without_event(&self.text) }
    }

    pub fn out_of_steps(&self) -> Failure {
        Kind::BudgetExceeded
            .because(format!("the model had not answered after {} calls", self.rules.max_steps))
            .with_hint("raise --max-steps")
    }

    pub fn not_a_completion(&self, problem: &str) -> Failure {
        Kind::ResponseNotACompletion.because(format!("{}: {problem}", self.source))
    }

    fn streams(&self) -> bool {
        self.rules.tools == Tools::None && self.rules.retries == 0
    }

    fn add(&mut self, text: &str, sink: &mut impl Sink) -> Result<(), Failure> {
        if text.is_empty() {
            return Ok(());
        }
        if self.text.len() + text.len() > self.rules.max_response_bytes {
            return Err(limits::response_too_large(self.rules.max_response_bytes));
        }
        self.text.push_str(text);
        self.has_words = self.has_words || !text.trim().is_empty();
        if self.streams() { sink.text(text) } else { sink.event(&Event::AssistantText { text }) }
    }
}

/// The failure for a reply that the output limit stopped.
pub fn truncated() -> Failure {
    Kind::ResponseTruncated.because("the output limit stopped the response")
}
