//! An adapter's events, from its pipe to the log.

use serde_json::Value;
use serde_json::value::RawValue;

use super::redaction::{KEY, with_key};
use super::{at_any_split, strings};
use crate::Sink;
use crate::incoming::Incoming;
use crate::output::{EventLog, OwnEvent};
use crate::report::Record;
use crate::run::Run;
use crate::settings::Settings;

pub fn events(choice: usize, input: &[u8]) {
    let settings = Settings { max_response_bytes: (16 << 20,), max_total_tokens: (choice % 2 == 1).then_some((100,)) };
    let redactor = with_key();
    let (log, ..) = at_any_split(choice, input, |mut reads| {
        let events = EventLog::new(Sink, &Record::default());
        let mut run = Run { events, redactor: redactor.clone(), ..Run::default() };
        let mut incoming = Incoming::new(&settings);
        let read = reads.try_for_each(|read| incoming.push(read, &mut run).map(drop));
        let ending = read.and_then(|()| incoming.finish(&mut run));
        run.events.emit(&OwnEvent::StructuredOutputReceived, &run.redactor, &run.watch).unwrap();
        let log = run.watch.written.take();
        (log, ending, incoming.failure, run.report.record.totals, run.warnings)
    });

    // The last is the one that was emitted above.
    for line in log.lines().rev().skip(1) {
        assert!(!line.contains(char::is_control) && serde_json::from_str::<&RawValue>(line).is_ok(), "{line}");
        // A number may be too large for a `Value`.
        let Ok(event) = serde_json::from_str::<Value>(line) else { continue };
        assert!(!OwnEvent::TYPES.contains(&event["type"].as_str().unwrap()), "{line}");
        assert!(event["run_id"] == "" && event["task_id"].is_null(), "{line}");
        assert!(!strings(&event).iter().any(|text| text.contains(KEY)), "{line}");
    }
}
