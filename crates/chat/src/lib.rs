//! A chat with a model server over HTTP. Internal to Mosaic.
//!
//! An adapter brings a [`Wire`], which is all that it knows of its server's format. [`Client`]
//! moves the bytes. [`Decoder`] turns them into an answer or a failure, and does no I/O. [`ask`]
//! calls the model, and runs the tools that it wants, until it has answered.

mod budget;
mod calls;
mod complaint;
mod conversation;
mod decoder;
mod exchange;
mod frames;
mod http;
mod message;
mod providers;
mod reasoning;
mod schema;
mod sse;
mod tools;
mod turn;
mod wire;

use std::io::Write;
use std::time::Duration;

pub use calls::CallPiece;
pub use complaint::words_of;
pub use decoder::{Decoder, Piece};
pub use exchange::CallFailure;
pub use http::Client;
pub use message::{Message, ToolCall};
pub use providers::{Provider, providers_in};
pub use reasoning::Reasoning;
pub use schema::{Format, Schema};
pub use turn::ask;
pub use wire::{Delta, Finish, Framing, Prompt, Text, Wire, text, usage};

/// How often to show life while a tool works or a retry waits. Adapters are not told `idle_timeout`.
const PULSE: Duration = Duration::from_millis(250);

/// Warns on stderr, as the dispatcher does.
pub fn warn(warning: &str) {
    // A closed stderr is not worth an answer.
    let _ = writeln!(std::io::stderr(), "mosaic: warning: {warning}");
}
