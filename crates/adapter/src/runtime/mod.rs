//! Drives a wrapped agent runtime: a program that takes its input on stdin and reports in lines.
//!
//! An adapter describes the [`Program`], gives a [`Launch`] its files and arguments, and runs it
//! with a [`Protocol`]. This is for the bundled adapters: none of it is stable.

mod censor;
mod checkup;
mod credential;
mod diagnostics;
mod error;
mod exchange;
mod fence;
mod launch;
mod login;
mod process;
mod program;
mod script;
pub mod transcript;
mod turn;

use std::time::Duration;

pub(crate) use censor::Censor;
pub use checkup::{Checkup, listed_models};
pub use credential::Credential;
pub use error::classify;
pub use launch::Launch;
pub use login::Login;
pub(crate) use login::add_secrets;
pub use program::{Program, Version};
pub use script::Heard;
pub use turn::{Rules, Turn, truncated};

use crate::{Event, Failure};

/// What one runtime's lines mean. It does no I/O, so it can be tested and fuzzed by itself.
pub trait Protocol {
    /// What a run that did not fail comes to.
    type Outcome;

    /// Called once, before any line.
    fn start(&mut self, sink: &mut impl Sink);

    /// Takes one line of stdout. An outcome or a failure ends the runtime.
    fn line(&mut self, line: &[u8], sink: &mut impl Sink) -> Result<Option<Self::Outcome>, Failure>;

    /// The cause, if `stderr` names one, when the runtime has exited without an outcome.
    fn explain_exit(&self, _stderr: &str) -> Option<Failure> {
        None
    }
}

/// Where a [`Protocol`] puts what it has to say.
pub trait Sink {
    /// Queues one line for the runtime's stdin.
    fn send(&mut self, command: &serde_json::Value);

    /// Adds to the response, and tells of it as `assistant_text`.
    fn text(&mut self, text: &str) -> Result<(), Failure>;

    /// Adds to the response what has already been told of.
    fn text_without_event(&mut self, text: &str) -> Result<(), Failure>;

    /// Tells the dispatcher.
    fn event(&mut self, event: &Event<'_>) -> Result<(), Failure>;

    /// Lets time pass, while the runtime is idle.
    fn pause(&mut self, time: Duration);
}
