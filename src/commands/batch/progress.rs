//! What a batch tells as it goes, and at its end.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use mosaic_contract::{Failure, Kind, duration};
use serde::Serialize;

use crate::Result;
use crate::output::{self, Console, Paint, Table, Tone};
use crate::report;
use crate::watch::Watch;

const BAR_WIDTH: u64 = 20;
const REDRAW: Duration = Duration::from_millis(100);
/// How often a log gets a line.
const LOG_LINE: Duration = Duration::from_secs(30);
const MOST_WARNINGS: usize = 20;
const NOT_ALL_OK: u8 = 7;
const RUN_AGAIN: u8 = 8;

/// What the workers tell.
pub enum News {
    /// A task had its result already.
    Skipped,
    Ended {
        id: String,
        failure: Option<Failure>,
    },
    Warning(String),
    Note(String),
    /// The batch cannot go on.
    Stopped(Failure),
}

/// What `mosaic batch --json` prints. The counts are of this start, and of this shard.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "BatchSummary"))]
pub struct Summary {
    /// The version of this format.
    version: u32,
    /// Whether every task now has an `ok` result.
    ok: bool,
    /// Whether running again may help.
    retryable: bool,
    succeeded: u64,
    /// Tasks that had an `ok` result already.
    skipped: u64,
    failed: u64,
    /// Tasks that were not reached. Null if that is not known, as they come through a pipe.
    left: Option<u64>,
    /// How many failed with each kind.
    failures: BTreeMap<&'static str, u64>,
    duration_ms: u64,
}

impl Summary {
    pub fn exit_code(&self) -> u8 {
        match self {
            Self { ok: true, .. } => 0,
            Self { retryable: true, .. } => RUN_AGAIN,
            _ => NOT_ALL_OK,
        }
    }
}

pub struct Progress {
    console: Console,
    watch: Watch,
    total: Option<u64>,
    summary: Summary,
    /// The first task of each kind of failure, and its message.
    examples: BTreeMap<Kind, String>,
    told: Vec<String>,
    stop: Option<Failure>,
    started: Instant,
    shown: Instant,
}

impl Progress {
    /// `told` are the notes that have been shown already.
    pub fn new(console: Console, total: Option<u64>, told: Vec<String>, watch: Watch) -> Self {
        let (started, summary) = (Instant::now(), Summary { version: 1, ..Summary::default() });
        Self { console, watch, total, summary, examples: BTreeMap::new(), told, stop: None, started, shown: started }
    }

    pub fn take(&mut self, news: News) {
        match news {
            News::Skipped => self.summary.skipped += 1,
            News::Ended { failure: None, .. } => self.summary.succeeded += 1,
            News::Ended { id, failure: Some(failure) } => {
                self.summary.failed += 1;
                self.summary.retryable |= failure.retryable;
                *self.summary.failures.entry(failure.kind.name()).or_default() += 1;
                if !self.examples.contains_key(&failure.kind) {
                    self.console.note(&format!("task {id}: {failure}"), &self.watch);
                    if let Some(hint) = &failure.hint {
                        self.console.note(&format!("hint: {hint}"), &self.watch);
                    }
                    self.examples.insert(failure.kind, format!("task {id}: {}", failure.message));
                }
            }
            News::Warning(warning) => {
                let note = format!("warning: {warning}");
                if self.told.len() < MOST_WARNINGS && !self.told.contains(&note) {
                    self.console.note(&note, &self.watch);
                    self.told.push(note);
                }
            }
            News::Note(note) => self.console.note(&note, &self.watch),
            // The first is the cause, and the others follow from it.
            News::Stopped(failure) => drop(self.stop.get_or_insert(failure)),
        }
    }

    pub fn outcome(&mut self) -> Result<()> {
        self.stop.take().map_or(Ok(()), Err)
    }

    pub fn show(&mut self) {
        let can_draw = self.console.can_draw();
        if self.shown.elapsed() < if can_draw { REDRAW } else { LOG_LINE } {
            return;
        }
        self.shown = Instant::now();
        let (done, failed) = (self.done(), self.summary.failed);
        let rate = (self.summary.succeeded + failed) as f64 / self.started.elapsed().as_secs_f64();
        let of_total = self.total.map(|total| format!("/{total}")).unwrap_or_default();
        let left = self
            .total
            .and_then(|total| Duration::try_from_secs_f64((total.saturating_sub(done) as f64 / rate).ceil()).ok());
        let left = left.map(|left| format!(", {} left", duration::display(left))).unwrap_or_default();
        let status = format!("{done}{of_total} done, {failed} failed, {rate:.1}/s{left}");
        match self.total.filter(|&total| total > 0) {
            _ if !can_draw => self.console.note(&status, &self.watch),
            None => self.console.draw(&status, &self.watch),
            Some(total) => {
                let filled = done.min(total) * BAR_WIDTH / total;
                let bar: String = (0..BAR_WIDTH).map(|cell| if cell < filled { '█' } else { '░' }).collect();
                self.console.draw(&format!("{bar} {status}"), &self.watch);
            }
        }
    }

    /// Prints the closing summary. `is_through` says that every task was reached.
    pub fn finish(mut self, is_through: bool, output: &Path) -> Summary {
        let left = if is_through { Some(0) } else { self.total.map(|total| total.saturating_sub(self.done())) };
        let summary = &mut self.summary;
        (summary.left, summary.duration_ms) = (left, report::millis(self.started.elapsed()));
        summary.ok = is_through && summary.failed == 0;

        let counts = [(summary.skipped, "ok before"), (summary.failed, "failed"), (left.unwrap_or(0), "not run")];
        let counts = counts.map(|(count, what)| if count > 0 { format!(", {count} {what}") } else { String::new() });
        let took = output::rounded_time(summary.duration_ms);
        let paint = Paint::new(self.console.can_draw());
        let output = paint.apply(Tone::Plain, &output.to_string_lossy());
        let mut text =
            format!("mosaic: {} ok{} in {took}; the results are in {output}\n", summary.succeeded, counts.concat());
        let mut kinds = Table::new();
        for (kind, example) in &self.examples {
            kinds.row([
                format!("{:8}", summary.failures[kind.name()]).into(),
                Tone::Bad.cell(kind.name()),
                example.into(),
            ]);
        }
        text += &kinds.text(paint);
        if summary.retryable || !is_through {
            text += "hint: run the same command again; it skips the tasks that are ok\n";
        }
        if !summary.ok || !self.console.is_quiet() {
            self.console.write_lines(&text, &self.watch.for_last_words());
        }
        self.summary
    }

    fn done(&self) -> u64 {
        self.summary.succeeded + self.summary.skipped + self.summary.failed
    }
}
