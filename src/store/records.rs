//! The record of each run that started an adapter: a file a day, a line a run.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Date;
use mosaic_contract::Kind;
use rustix::fs::{Mode, OFlags};
use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::json;
use crate::report::{Error, Record};

const FOLDER: &str = "runs";
const LOCK_TRIES: u32 = 1000;

#[derive(Clone)]
pub struct Records {
    state_dir: PathBuf,
    /// How long a record is kept. Nothing means that none is.
    keep: Option<Duration>,
}

/// A record as it is stored, with what it takes to choose one.
#[derive(Deserialize)]
pub struct Stored {
    pub run_id: String,
    pub ok: bool,
    started_at: String,
    #[serde(skip)]
    pub line: String,
}

/// The result of a run, without what the caller or the model wrote.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Record"))]
pub struct Line<'a> {
    #[serde(flatten)]
    record: &'a Record,
    error: Option<Error>,
}

impl Records {
    pub fn of(config: &Config) -> Option<Self> {
        config.folders.state.clone().map(|state_dir| Self { state_dir, keep: config.keep_runs })
    }

    pub fn append(&self, record: &Record, error: Option<&Error>) -> io::Result<()> {
        self.prune();
        if self.keep.is_none() {
            return Ok(());
        }
        let folder = self.state_dir.join(FOLDER);
        super::make_folder(&self.state_dir, &folder)?;
        let day = record.started_at.split('T').next().unwrap_or_default();
        // A plain adapter could have left a link or a FIFO under this name.
        let flags =
            OFlags::RDWR | OFlags::APPEND | OFlags::CREATE | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let mut file =
            File::from(rustix::fs::open(folder.join(format!("{day}.jsonl")), flags, Mode::RUSR | Mode::WUSR)?);
        let line = json::line(&Line { record, error: error.cloned().map(without_model_text) });
        wait_for_lock(&file);
        let mut last = *b"\n";
        if let Some(end) = file.metadata()?.len().checked_sub(1) {
            file.read_exact_at(&mut last, end)?;
        }
        let after_torn_line = if last == *b"\n" { "" } else { "\n" };
        let written = file.write_all(format!("{after_torn_line}{line}\n").as_bytes());
        // Closing is not enough: a keeper that another thread has just forked may share the lock.
        let _ = file.unlock();
        written
    }

    /// A day at a time, so that the newest cost no more than their own file. Torn lines are passed over.
    pub fn newest_first(&self) -> impl Iterator<Item = io::Result<Vec<Stored>>> {
        let (days, unreadable) = match self.days() {
            Err(error) if error.kind() != io::ErrorKind::NotFound => (Vec::new(), Some(Err(error))),
            days => (days.unwrap_or_default(), None),
        };
        days.into_iter().rev().map(|(_, path)| read_day(&path)).chain(unreadable)
    }

    /// Removes whole days, which costs a run one look at a short folder.
    fn prune(&self) {
        let cutoff = Timestamp::now().checked_sub(self.keep.unwrap_or_default()).unwrap_or(Timestamp::MIN);
        let first_kept = jiff::tz::Offset::UTC.to_datetime(cutoff).date();
        for (_, path) in
            self.days().unwrap_or_default().into_iter().take_while(|(day, _)| *day < first_kept || self.keep.is_none())
        {
            if !path.parent().is_some_and(Path::is_symlink) {
                let _ = fs::remove_file(path);
            }
        }
    }

    /// Oldest first.
    fn days(&self) -> io::Result<Vec<(Date, PathBuf)>> {
        let day = |entry: fs::DirEntry| {
            Some((entry.file_name().to_str()?.strip_suffix(".jsonl")?.parse().ok()?, entry.path()))
        };
        let mut days: Vec<_> = self.state_dir.join(FOLDER).read_dir()?.flatten().filter_map(day).collect();
        days.sort();
        Ok(days)
    }
}

/// The lock only keeps the look for a torn line apart from other writers; an append is whole without
/// it. So a holder that is stopped costs a second, and not the run.
fn wait_for_lock(file: &File) {
    for _ in 0..LOCK_TRIES {
        if !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// These two messages can quote the model: its refusal, or the keys of its answer.
fn without_model_text(mut error: Error) -> Error {
    match error.failure.kind {
        Kind::ContentRefused => error.failure.message = "a content filter or the model refused".to_owned(),
        Kind::AnswerInvalid => error.failure.message = "the answer does not match the schema".to_owned(),
        _ => {}
    }
    error
}

fn read_day(path: &Path) -> io::Result<Vec<Stored>> {
    let mut records = Vec::new();
    if !path.is_file() {
        return Ok(records);
    }
    for line in BufReader::new(File::open(path)?).split(b'\n') {
        let Ok(line) = String::from_utf8(line?) else { continue };
        if let Ok(stored) = serde_json::from_str(&line) {
            records.push(Stored { line, ..stored });
        }
    }
    records.sort_by(|a, b| a.started_at.cmp(&b.started_at));
    records.reverse();
    Ok(records)
}
