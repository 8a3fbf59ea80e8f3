//! One libFuzzer program for every parser. `FUZZ_TARGET` says which.
//!
//! The parsers are private, so their files are compiled in here, under the names by which they know
//! each other. That also leaves out the HTTP client and the rest of the dispatcher.

#![no_main]
#![allow(dead_code, reason = "the borrowed files do more than parse")]

extern crate self as jiff;
extern crate self as mosaic_chat;

#[path = "../../crates/chat/src/budget.rs"]
mod budget;
#[path = "../../crates/chat/src/calls.rs"]
mod calls;
#[path = "../../crates/chat/src/complaint.rs"]
mod complaint;
#[path = "../../crates/chat/src/decoder.rs"]
mod decoder;
#[path = "../../crates/chat/src/frames.rs"]
mod frames;
#[path = "../../crates/chat/src/message.rs"]
mod message;
#[path = "../../crates/chat/src/providers.rs"]
mod providers;
#[path = "../../crates/chat/src/reasoning.rs"]
mod reasoning;
#[path = "../../crates/chat/src/schema.rs"]
mod schema;
#[path = "../../crates/chat/src/sse.rs"]
mod sse;
#[path = "../../crates/chat/src/wire.rs"]
mod wire;

#[path = "../../adapters/claude/protocol/mod.rs"]
mod claude;
#[path = "../../adapters/codex/protocol/mod.rs"]
mod codex;
#[path = "../../adapters/openai/dialect.rs"]
mod dialect;
#[path = "../../adapters/ollama/model.rs"]
mod model;
#[path = "../../adapters/ollama/wire/mod.rs"]
mod ollama;
#[path = "../../adapters/openai/wire/mod.rs"]
mod openai;
#[path = "../../adapters/pi/protocol/mod.rs"]
mod pi;
#[path = "../../adapters/pi/target.rs"]
mod target;

#[path = "../../src/input/encoding.rs"]
mod encoding;
#[path = "../../src/output/events.rs"]
mod events;
#[path = "../../src/output/fields.rs"]
mod fields;
#[path = "../../src/process/incoming.rs"]
mod incoming;
#[path = "../../src/input/lines.rs"]
mod lines;
#[path = "../../src/structured/readings.rs"]
mod readings;
#[path = "../../src/structured/unique_keys.rs"]
mod unique_keys;

mod stand_ins;
mod targets;

use std::sync::LazyLock;

use mosaic_contract::json;

use calls::CallPiece;
use decoder::Piece;
use encoding::{Encoding, UTF8_MARK};
use fields::Fields;
use message::{Message, ToolCall};
use providers::{Provider, providers_in};
use reasoning::Reasoning;
use schema::Format;
use stand_ins::{Result, Sink, Timestamp, invalid, is_stdin, open, output, read_some, report, run, settings, watch};
use wire::{Delta, Finish, Framing, Prompt, Text, Wire, text, usage};

static TARGET: LazyLock<targets::Target> =
    LazyLock::new(|| targets::named(&std::env::var("FUZZ_TARGET").unwrap_or_default()));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((&choice, input)) = input.split_first() {
        TARGET(choice.into(), input);
    }
});
