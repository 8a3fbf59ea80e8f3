//! The ways out: stdout, stderr and the events.

mod console;
mod events;
mod fields;
mod sink;
mod stdout;
mod table;
mod terminal;

pub use console::Console;
pub use events::{EventLog, OwnEvent};
pub use fields::Fields;
pub use sink::Sink;
pub use stdout::Stdout;
pub use table::{Cell, Paint, Table, Tone};

/// Whether a terminal is likely to know escape sequences.
fn can_redraw() -> bool {
    std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}
