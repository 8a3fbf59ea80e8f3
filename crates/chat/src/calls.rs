//! Putting together a reply's tool calls, and the reasoning that has to go back with them.

use std::borrow::Cow;

use mosaic_contract::json::Nesting;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::{Delta, Text, ToolCall, text};

const LONGEST_CALL_BYTES: usize = 1 << 20;
const LONGEST_NAME_BYTES: usize = 256;
const MOST_CALLS: usize = 256;
const DETAILS: &str = "reasoning_details";

/// What one frame says of one tool call.
#[derive(Default)]
pub struct CallPiece<'a> {
    pub index: Option<u64>,
    pub id: Cow<'a, str>,
    pub name: Cow<'a, str>,
    /// An object, or a string with all or a part of one.
    pub arguments: Option<&'a RawValue>,
    pub extra_content: Option<&'a RawValue>,
    /// It continues no earlier piece.
    pub is_whole: bool,
}

/// A call as the model wrote it.
#[derive(Default)]
pub(crate) struct Draft {
    index: Option<u64>,
    pub(crate) id: String,
    name: String,
    arguments: String,
    /// At the end of `arguments`, which are too long to parse again for each piece.
    nesting: Nesting,
    extra_content: Option<Box<RawValue>>,
}

impl Draft {
    /// The call, and why it cannot run if its arguments are no object.
    pub(crate) fn finish(self) -> (ToolCall, Option<String>) {
        let parsed = match serde_json::from_str(&self.arguments) {
            _ if self.arguments.trim().is_empty() => Ok(Map::new()),
            // Some servers encode them twice.
            Ok(Value::String(inner)) => serde_json::from_str(&inner),
            parsed => parsed.and_then(serde_json::from_value),
        };
        let flaw = parsed.as_ref().err().map(|error| format!("the arguments are not a JSON object: {error}"));
        let call = ToolCall {
            id: self.id,
            name: if self.name.is_empty() { "unnamed".to_owned() } else { self.name },
            arguments: parsed.unwrap_or_default(),
            extra_content: self.extra_content.and_then(|raw| serde_json::from_str(raw.get()).ok()),
        };
        (call, flaw)
    }

    /// Servers leave out indexes and ids, or give all calls the same, or repeat the name in each
    /// piece. Only a piece with a name can begin the next call.
    fn is_continued_by(&self, piece: &CallPiece<'_>, arguments: &str) -> bool {
        if piece.name.is_empty() || self.name.is_empty() {
            return true;
        }
        if !piece.id.is_empty() && !self.id.is_empty() && piece.id != self.id {
            return false;
        }
        if piece.name != self.name {
            return piece.index.is_some() && self.arguments.is_empty();
        }
        !(arguments.starts_with('{') && self.arguments.trim_end().ends_with('}') && self.nesting.is_closed())
    }
}

/// All of a reply but its text.
#[derive(Default)]
pub(crate) struct Asides {
    pub(crate) calls: Vec<Draft>,
    pub(crate) reasoning: Map<String, Value>,
    pub(crate) bytes: usize,
}

impl Asides {
    /// The error says what there has been too much of.
    pub(crate) fn add_call(&mut self, piece: &CallPiece<'_>) -> Result<(), String> {
        let arguments = piece.arguments.map_or(Cow::Borrowed(""), |raw| {
            serde_json::from_str::<Option<Text<'_>>>(raw.get()).map_or(raw.get().into(), text)
        });
        let is_empty = piece.id.is_empty() && piece.name.is_empty() && arguments.is_empty();
        let earlier = match piece.index {
            _ if piece.is_whole => None,
            Some(_) => self.calls.iter().rposition(|call| call.index == piece.index),
            None => {
                let by_id = self.calls.iter().rposition(|call| !piece.id.is_empty() && call.id == piece.id);
                by_id.or(self.calls.len().checked_sub(1))
            }
        };
        let place = match earlier.filter(|&place| self.calls[place].is_continued_by(piece, &arguments)) {
            Some(place) => place,
            None if is_empty => return Ok(()),
            None if self.calls.len() == MOST_CALLS => return Err(format!("over {MOST_CALLS} tool calls in one reply")),
            None => {
                self.calls.push(Draft { index: piece.index, ..Draft::default() });
                self.calls.len() - 1
            }
        };
        let call = &mut self.calls[place];
        if call.arguments.len() + arguments.len() > LONGEST_CALL_BYTES {
            return Err(format!("a tool call with over {LONGEST_CALL_BYTES} bytes of arguments"));
        }
        call.arguments += &arguments;
        arguments.bytes().for_each(|byte| _ = call.nesting.take(byte));
        self.bytes += arguments.len();
        if call.id.is_empty() {
            call.id += &piece.id;
        }
        if call.name != piece.name {
            call.name += &piece.name;
            call.name.truncate(call.name.floor_char_boundary(LONGEST_NAME_BYTES));
        }
        if let Some(extra) = piece.extra_content {
            call.extra_content = Some(extra.to_owned());
        }
        Ok(())
    }

    pub(crate) fn add_reasoning(&mut self, delta: &Delta<'_>) {
        if let Some(field) = delta.reasoning_field {
            append(self.reasoning.entry(field).or_insert(Value::Null), &delta.reasoning);
        }
        let Some(raw) = delta.reasoning_details else { return };
        for detail in serde_json::from_str::<Vec<Map<String, Value>>>(raw.get()).unwrap_or_default() {
            self.bytes += detail.iter().map(|(name, value)| name.len() + value.to_string().len()).sum::<usize>();
            if let Value::Array(details) = self.reasoning.entry(DETAILS).or_insert(Value::Array(Vec::new())) {
                add_detail(details, detail);
            }
        }
    }
}

/// OpenRouter streams one block as many details. Its signature comes last, and is for all of its text.
fn add_detail(details: &mut Vec<Value>, detail: Map<String, Value>) {
    let is_same_block = |last: &&mut Map<String, Value>| {
        !detail.contains_key("data") && ["type", "index"].iter().all(|&name| last.get(name) == detail.get(name))
    };
    let Some(last) = details.last_mut().and_then(Value::as_object_mut).filter(is_same_block) else {
        return details.push(detail.into());
    };
    for (name, value) in detail {
        let is_prose = name == "text" || name == "summary";
        let known = last.entry(name).or_insert(Value::Null);
        match value.as_str() {
            Some(more) if is_prose => append(known, more),
            _ if value.is_null() || value == "" => {}
            _ => *known = value,
        }
    }
}

fn append(known: &mut Value, more: &str) {
    match known {
        Value::String(text) => text.push_str(more),
        _ => *known = more.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_pieces_that_each_look_like_a_call_is_one_call() {
        const PIECES: usize = 100_000;
        let mut asides = Asides::default();
        let flood = std::iter::repeat_n("{}", PIECES);
        for text in [r#"{"a":"\"#, r#""}"#].into_iter().chain(flood).chain([r#""}"#, "{}"]) {
            let raw = serde_json::value::to_raw_value(text).unwrap();
            asides.add_call(&CallPiece { name: "run".into(), arguments: Some(&raw), ..CallPiece::default() }).unwrap();
        }
        let calls: Vec<_> = asides.calls.into_iter().map(|call| call.finish().0).collect();
        assert_eq!(calls.len(), 2);
        assert!(calls[0].arguments["a"] == format!("\"}}{}", "{}".repeat(PIECES)));
    }
}
