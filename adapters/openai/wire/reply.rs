//! A reply, or one frame of it, in any of the shapes that servers give it.

use std::borrow::Cow;

use mosaic_adapter::Usage;
use mosaic_chat::{CallPiece, Delta, Finish, Text, text};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

/// What an answer can do without is kept raw, so that no value of it fails one.
#[derive(Deserialize)]
pub struct Frame<'a> {
    #[serde(borrow)]
    choices: Option<Vec<Choice<'a>>>,
    usage: Option<&'a RawValue>,
    error: Option<IgnoredAny>,
    object: Option<&'a RawValue>,
    r#type: Option<&'a RawValue>,
    system_fingerprint: Option<&'a RawValue>,
    timings: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Choice<'a> {
    #[serde(borrow)]
    delta: Option<Said<'a>>,
    message: Option<Said<'a>>,
    finish_reason: Option<Text<'a>>,
    /// OpenRouter's. It alone shows that a `stop` was Gemini giving up.
    native_finish_reason: Option<&'a RawValue>,
    error: Option<&'a RawValue>,
    /// What the older Completions protocol has in place of a message.
    text: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
struct Said<'a> {
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    reasoning_content: Option<&'a RawValue>,
    reasoning: Option<&'a RawValue>,
    refusal: Option<Text<'a>>,
    reasoning_details: Option<&'a RawValue>,
    tool_calls: Option<Vec<Called<'a>>>,
    /// The older form of one call.
    function_call: Option<Function<'a>>,
}

#[derive(Default, Deserialize)]
struct Called<'a> {
    #[serde(borrow)]
    index: Option<&'a RawValue>,
    id: Option<&'a RawValue>,
    function: Option<Function<'a>>,
    extra_content: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
struct Function<'a> {
    #[serde(borrow)]
    name: Option<Text<'a>>,
    arguments: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Part<'a> {
    #[serde(borrow)]
    r#type: Option<Text<'a>>,
    text: Option<Text<'a>>,
    thinking: Option<&'a RawValue>,
    refusal: Option<Text<'a>>,
}

#[derive(Deserialize)]
struct Counts<'a> {
    #[serde(borrow)]
    prompt_tokens: Option<&'a RawValue>,
    completion_tokens: Option<&'a RawValue>,
}

impl<'a> Frame<'a> {
    pub fn is_ollamas(&self) -> bool {
        is(self.system_fingerprint, "fp_ollama")
    }

    pub fn is_llama_cpps(&self) -> bool {
        self.timings.is_some()
    }

    /// `json` is the frame's own text.
    pub fn into_piece(self, json: &'a str) -> Option<Delta<'a>> {
        let counts = self.usage.and_then(parse::<Counts<'_>>);
        let usage = counts.and_then(|counts| mosaic_chat::usage(counts.prompt_tokens, counts.completion_tokens));
        let mut delta = Delta { usage, ..Delta::default() };
        if self.is_error() {
            delta.finish = Some(Finish::Error(json));
        } else if let Some(choices) = self.choices {
            choices.into_iter().take(1).try_for_each(|choice| choice.add_to(&mut delta))?;
        } else if self.usage.is_none() && !is(self.object, "chat.completion.chunk") && !is(self.r#type, "ping") {
            return None;
        }
        Some(delta)
    }

    /// A whole message needs no `finish_reason`.
    pub fn into_whole(mut self, json: &'a str) -> Option<Delta<'a>> {
        if let Some(choice) = self.choices.iter_mut().flatten().next()
            && choice.message.as_ref().is_some_and(Said::has_text_or_calls)
        {
            // Some servers add a delta, which is empty or only the end.
            choice.delta = None;
        }
        let choice = self.choices.iter().flatten().next();
        let has_message = choice.is_some_and(|choice| choice.message.is_some());
        if !self.is_error()
            && !has_message
            && choice.is_none_or(|choice| choice.delta.is_none() && choice.error.is_none())
        {
            return None;
        }
        let is_ollamas = self.is_ollamas();
        let mut delta = self.into_piece(json)?;
        // That is all that Ollama shows of a reply that it has given up on.
        let is_abandoned = is_ollamas || delta.usage == Some(Usage::default());
        if has_message && !is_abandoned {
            delta.finish.get_or_insert(Finish::Stop);
        }
        Some(delta)
    }

    fn is_error(&self) -> bool {
        self.error.is_some() || is(self.object, "error")
    }
}

impl Said<'_> {
    fn has_text_or_calls(&self) -> bool {
        self.content.is_some_and(|content| content.get() != r#""""#)
            || self.tool_calls.as_ref().is_some_and(|calls| !calls.is_empty())
    }
}

impl<'a> Choice<'a> {
    fn add_to(self, delta: &mut Delta<'a>) -> Option<()> {
        let is_whole = self.delta.is_none();
        // Where a stream has both, the message repeats all the text so far.
        let said = self.delta.or(self.message).or_else(|| self.text.is_none().then(Said::default))?;
        let fields = [("reasoning_content", said.reasoning_content), ("reasoning", said.reasoning)];
        let reasonings = fields.into_iter().filter_map(|(name, raw)| Some((name, text(Some(parse(raw?)?)))));
        // DeepSeek wants its field back even when it was empty.
        let wanted = reasonings.filter(|(name, words)| !words.is_empty() || *name == "reasoning_content");
        if let Some((name, words)) = wanted.min_by_key(|(_, words)| words.is_empty()) {
            (delta.reasoning_field, delta.reasoning) = (Some(name), words);
        }
        delta.reasoning_details = said.reasoning_details;
        said.content.map_or(Some(()), |content| add_content(content, delta))?;
        add_refusal(said.refusal, delta);
        let older = said.function_call.map(|function| vec![Called { function: Some(function), ..Called::default() }]);
        let calls = said.tool_calls.filter(|calls| !calls.is_empty()).or(older);
        delta.calls = calls.into_iter().flatten().map(|call| call.into_piece(is_whole)).collect();
        if let Some(error) = self.error {
            delta.finish = Some(Finish::Error(error.get()));
        } else if delta.finish.is_none() {
            let native = text(self.native_finish_reason.and_then(parse));
            delta.finish = match finish(text(self.finish_reason)) {
                None | Some(Finish::Stop) if native.to_ascii_lowercase().starts_with("malformed_") => {
                    Some(Finish::Unknown(native))
                }
                other => other,
            };
        }
        Some(())
    }
}

impl<'a> Called<'a> {
    fn into_piece(self, is_whole: bool) -> CallPiece<'a> {
        let Function { name, arguments } = self.function.unwrap_or_default();
        let (index, id) = (self.index.and_then(parse), text(self.id.and_then(parse)));
        CallPiece { index, id, name: text(name), arguments, extra_content: self.extra_content, is_whole }
    }
}

/// Content is a string, or a list of parts.
fn add_content<'a>(content: &'a RawValue, delta: &mut Delta<'a>) -> Option<()> {
    if content.get().starts_with('"') {
        delta.text = text(Some(parse(content)?));
        return Some(());
    }
    for part in parse::<Vec<Part<'a>>>(content)? {
        if matches!(&*text(part.r#type), "reasoning" | "thinking") {
            delta.reasoning += part.thinking.map_or_else(|| text(part.text), thoughts);
        } else {
            delta.text += text(part.text);
            add_refusal(part.refusal, delta);
        }
    }
    Some(())
}

fn thoughts(thinking: &RawValue) -> Cow<'_, str> {
    let parts = parse::<Vec<Part<'_>>>(thinking);
    parts.map_or_else(
        || text(parse(thinking)),
        |parts| parts.into_iter().map(|part| text(part.text).into_owned()).collect(),
    )
}

fn add_refusal<'a>(refusal: Option<Text<'a>>, delta: &mut Delta<'a>) {
    let words = text(refusal);
    if !words.is_empty() {
        delta.text += words;
        delta.finish = Some(Finish::Refused);
    }
}

fn finish(reason: Cow<'_, str>) -> Option<Finish<'_>> {
    Some(match reason.to_ascii_lowercase().as_str() {
        "" | "null" => return None,
        "stop" | "eos" | "eos_token" | "end_turn" | "stop_sequence" | "tool_calls" | "function_call" => Finish::Stop,
        "length" | "model_length" | "max_tokens" => Finish::Length,
        "safety" | "recitation" => Finish::Filtered,
        filter if filter.starts_with("content_filter") => Finish::Filtered,
        "refusal" => Finish::Refused,
        "error" => Finish::Error(""),
        _ => Finish::Unknown(reason),
    })
}

fn parse<'a, T: Deserialize<'a>>(raw: &'a RawValue) -> Option<T> {
    serde_json::from_str(raw.get()).ok()
}

fn is(field: Option<&RawValue>, word: &str) -> bool {
    field.is_some_and(|raw| raw.get().trim_matches('"') == word)
}
