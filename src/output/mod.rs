//! The ways out: stdout, stderr and the events.

mod console;
mod events;
mod fields;
mod sink;
mod stdout;
mod table;
mod terminal;

use std::time::Duration;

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

/// How long something took, as exactly as a person wants to know.
pub fn rounded_time(millis: u64) -> String {
    match millis {
        ..1000 => format!("{millis}ms"),
        1000..60_000 => format!("{:.1}s", millis as f64 / 1000.0),
        _ => mosaic_contract::duration::display(Duration::from_secs(millis / 1000)),
    }
}
