//! JSON as text, the places where an answer's JSON may be, and files as people save them.

use mosaic_contract::{json, text};
use serde_json::Value;

use super::redaction::{KEY, with_key};
use super::{at_any_split, strings};
use crate::encoding::{Encoding, line_of};
use crate::lines::Lines;
use crate::schema::Schema;
use crate::watch::Watch;
use crate::{readings, unique_keys};

/// Each way of working on JSON as text agrees with a parser.
pub fn json(_: usize, input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    let (lines, is_too_deep) = ([json::compact(text), json::respelt(text)], json::is_too_deep(text));
    let redacted = with_key().redact_json(text);
    let Ok(value) = serde_json::from_str::<Value>(text) else { return };
    for line in lines {
        assert!(!line.contains(['\n', '\r']));
        assert_eq!(serde_json::from_str::<Value>(&line).unwrap(), value);
    }
    assert!(!strings(&serde_json::from_str(&redacted).unwrap()).iter().any(|text| text.contains(KEY)));
    assert!(unique_keys::check(&json::line(&value)).is_ok());
    // Otherwise the value lacks a part of the text.
    if unique_keys::check(text).is_ok() {
        assert_eq!(is_too_deep, depth(&value) > json::DEEPEST);
        assert_eq!(json::nests_deeper_than(3, input), depth(&value) > 3);
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

pub fn readings(_: usize, input: &[u8]) {
    let response = String::from_utf8_lossy(input);
    let groups = readings::of(&response);
    assert!(groups.iter().flatten().map(|reading| reading.len()).sum::<usize>() <= 5 * response.len());
    let Ok(value) = serde_json::from_str::<Value>(&response) else { return };
    assert_eq!(groups[0], [response.trim()]);
    if !response.contains("</think>") {
        let wrapped = format!("<think>{{}}</think>Use {{this}}:\n```json\n{response}\n```\nDone [1].");
        let mut values = readings::of(&wrapped).into_iter().flatten().map(serde_json::from_str::<Value>);
        assert_eq!(values.find_map(Result::ok), Some(value));
    }
}

/// Decoding loses nothing, and what is shown holds nothing that a terminal acts on.
pub fn text(_: usize, input: &[u8]) {
    let (encoding, mark) = Encoding::marked_in(input);
    let decoded = match encoding.decode(input[mark..].to_vec()) {
        Ok(decoded) => decoded,
        Err(fault) => return assert!(fault.line <= line_of(input, input.len())),
    };
    let encoded: Vec<_> = match encoding {
        Encoding::Utf8 => decoded.bytes().collect(),
        Encoding::Utf16Little => decoded.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Encoding::Utf16Big => decoded.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    };
    assert!(encoded == input[mark..] && !decoded.contains('\0'));
    assert!(!text::printable(&decoded).contains(|c: char| c.is_control() && c != '\n' && c != '\t'));
    let message = text::message(&decoded);
    assert!(!message.contains(char::is_control) && message.chars().count() <= 500);
}

/// The lines of a file that is text add up to that text, and any other has a bad line.
pub fn lines(choice: usize, input: &[u8]) {
    let read = at_any_split(choice, input, |reads| {
        let watch = Watch::default();
        watch.unread.borrow_mut().extend(reads.map(<[u8]>::to_vec));
        let mut lines = Lines::open("tasks".as_ref(), "the tasks", input.len(), &watch).unwrap();
        std::iter::from_fn(|| lines.next(&watch).unwrap()).collect::<Vec<_>>()
    });
    let (encoding, mark) = Encoding::marked_in(input);
    let whole = encoding.decode(input[mark..].to_vec()).ok();
    let expected = whole.as_ref().map(|text| text.split_inclusive('\n').map(String::from).collect::<Vec<_>>());
    assert_eq!(read.into_iter().map(Result::ok).collect::<Option<Vec<_>>>(), expected);
}

/// A schema for a server is still JSON, and has kept its type.
pub fn schema(_: usize, input: &[u8]) {
    let Ok(raw) = serde_json::from_slice(input) else { return };
    let Some(loosened) = Schema::loosened(raw) else { return };
    let [before, after] = [raw, loosened.json()].map(|json| serde_json::from_str::<Value>(json.get()).unwrap());
    assert!(!before["type"].is_string() || before["type"] == after["type"]);
    assert!(loosened.json().get().len() <= 20 * input.len());
}
