//! The least of the dispatcher that its reading of lines and events needs, with no clock or I/O.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use mosaic_contract::{Failure, Kind};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

pub fn invalid(message: &str) -> Failure {
    Kind::InvalidConfig.because(message)
}

pub struct Timestamp;

impl Timestamp {
    pub fn now() -> &'static str {
        "now"
    }
}

pub struct Sink;

impl Sink {
    pub fn append(&self, line: &str, watch: &watch::Watch) -> Result<()> {
        watch.written.borrow_mut().push_str(line);
        Ok(())
    }
}

pub fn is_stdin(_: &Path) -> bool {
    false
}

/// It is never read.
pub fn open(_: &Path, _: &str) -> Result<OwnedFd> {
    Ok(std::io::stdin().as_fd().try_clone_to_owned().unwrap())
}

pub fn read_some(_: BorrowedFd<'_>, bytes: &mut Vec<u8>, _: &str, watch: &watch::Watch) -> Result<usize> {
    let read = watch.unread.borrow_mut().pop_front().unwrap_or_default();
    bytes.extend(&read);
    Ok(read.len())
}

pub mod output {
    pub use crate::events::{EventLog, OwnEvent};
    pub use crate::fields::Fields;
}

pub mod report {
    pub type Reason = ();

    #[derive(Default)]
    pub struct Report {
        pub record: Record,
    }

    #[derive(Default)]
    pub struct Record {
        pub run_id: String,
        pub task_id: Option<String>,
        pub totals: Totals,
    }

    #[derive(Debug, Default, PartialEq)]
    pub struct Totals {
        pub usage: Option<mosaic_contract::Usage>,
        pub tool_calls: u64,
        pub tool_errors: u64,
        pub condensed: u64,
    }
}

pub mod run {
    #[derive(Default)]
    pub struct Run {
        pub events: crate::output::EventLog,
        pub redactor: mosaic_contract::redact::Redactor,
        pub report: super::report::Report,
        pub watch: super::watch::Watch,
        pub warnings: Vec<String>,
        pub dropped_event: Option<String>,
    }

    impl Run {
        pub fn warn(&mut self, warning: &str) {
            self.warnings.push(warning.to_owned());
        }
    }
}

pub mod settings {
    pub struct Settings {
        pub max_response_bytes: (usize,),
        pub max_total_tokens: Option<(u64,)>,
    }
}

pub mod watch {
    use std::cell::RefCell;
    use std::collections::VecDeque;

    #[derive(Default)]
    pub struct Watch {
        pub unread: RefCell<VecDeque<Vec<u8>>>,
        pub written: RefCell<String>,
    }
}
