//! Plays lines to a protocol with no runtime behind them, for tests and fuzzing.

use std::time::Duration;

use serde_json::{Value, json};

use super::{Protocol, Sink};
use crate::{Event, Failure};

/// All that a protocol said.
#[derive(Default)]
pub struct Heard {
    pub commands: Vec<Value>,
    pub response: String,
    pub events: Vec<Value>,
}

impl Heard {
    /// Plays `lines` until one of them ends the run.
    pub fn play<P: Protocol>(mut protocol: P, lines: &[impl ToString]) -> (Result<Option<P::Outcome>, Failure>, Self) {
        let mut heard = Self::default();
        protocol.start(&mut heard);
        let ending = lines.iter().find_map(|line| protocol.line(line.to_string().as_bytes(), &mut heard).transpose());
        (ending.transpose(), heard)
    }
}

impl Sink for Heard {
    fn send(&mut self, command: &Value) {
        self.commands.push(command.clone());
    }

    fn text(&mut self, text: &str) -> Result<(), Failure> {
        self.text_without_event(text)
    }

    fn text_without_event(&mut self, text: &str) -> Result<(), Failure> {
        self.response.push_str(text);
        Ok(())
    }

    fn event(&mut self, event: &Event<'_>) -> Result<(), Failure> {
        self.events.push(json!(event));
        Ok(())
    }

    fn pause(&mut self, _: Duration) {}
}
