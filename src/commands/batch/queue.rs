//! The tasks that are still to run, read as they are needed.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use crate::cli::Shard;
use crate::input::Lines;
use crate::task::{self, Id, Task};
use crate::watch::Watch;
use crate::{Result, invalid, json};

/// Stands for an id or a hash, in a fixed 16 bytes however many tasks there are to remember.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mark([u8; 16]);

impl Mark {
    pub fn of(text: &str) -> Self {
        Self(*Sha256::digest(text).first_chunk().expect("SHA-256 has 32 bytes"))
    }
}

/// The hash of each id whose last result is `ok`.
pub type Done = HashMap<Mark, Mark>;

pub struct Entry {
    pub id: String,
    pub hash: String,
    pub task: Result<Task>,
}

pub struct Queue {
    path: PathBuf,
    lines: Lines,
    folder: Option<PathBuf>,
    shard: Shard,
    line: u64,
    /// How many tasks have been read, of all shards.
    position: u64,
    /// The ids so far, of all shards, so that every shard agrees on which one is a repeat.
    ids: HashSet<Mark>,
    /// Every id in the file that could be a line's number. They are read at the first bad line.
    numeric_ids: Option<HashSet<u64>>,
    pub done: Done,
}

/// What a quick look through this shard's tasks shows.
#[derive(Clone, Copy, Default)]
pub struct Survey {
    pub tasks: u64,
    pub mentions_a_model: bool,
}

/// Nothing for a pipe, which can be read only once.
pub fn survey(path: &Path, shard: Shard, watch: &Watch) -> Result<Option<Survey>> {
    if task::folder_of(path).is_none() {
        return Ok(None);
    }
    let (mut queue, mut survey) = (Queue::open(path, shard, watch)?, Survey::default());
    while let Some((text, is_ours)) = queue.next_line(watch)? {
        survey.tasks += u64::from(is_ours);
        survey.mentions_a_model |= text.is_ok_and(|text| text.contains("\"model\""));
    }
    Ok(Some(survey))
}

impl Queue {
    pub fn open(path: &Path, shard: Shard, watch: &Watch) -> Result<Self> {
        let lines = Lines::open(path, "the tasks", task::MOST_BYTES, watch)?;
        Ok(Self {
            path: path.to_owned(),
            lines,
            folder: task::folder_of(path),
            shard,
            line: 0,
            position: 0,
            ids: HashSet::new(),
            numeric_ids: None,
            done: Done::new(),
        })
    }

    /// Calls `skip` for each task that it passes over as done.
    pub fn next(&mut self, watch: &Watch, skip: impl Fn()) -> Result<Option<Entry>> {
        watch.check("running the tasks")?;
        while let Some((text, is_ours)) = self.next_line(watch)? {
            let place = format!("line {}", self.line);
            let hash = hash(text.as_deref().unwrap_or_default());
            let text = text.map_err(|failure| failure.kind.because(format!("{place} {}", failure.message)));
            let mut task = text.and_then(|text| Task::parse(&text, &place, self.folder.clone()));
            let named = task.as_ref().ok().and_then(|task| task.id.as_ref()).map(|Id(id)| id.clone());
            let mut id = named.unwrap_or_else(|| self.line.to_string());
            if task.is_ok() && !self.ids.insert(Mark::of(&id)) {
                task = Err(invalid(format!("{place} has the id `{id}`, which an earlier task has")));
            }
            if task.is_err() {
                id = self.id_of_a_bad_line(watch)?;
            }
            match is_ours {
                true if task.is_ok() && self.done.get(&Mark::of(&id)) == Some(&Mark::of(&hash)) => skip(),
                true => return Ok(Some(Entry { id, hash, task })),
                false => {}
            }
        }
        Ok(None)
    }

    /// Its number, unless a task has that as its id, and would have its result hidden.
    fn id_of_a_bad_line(&mut self, watch: &Watch) -> Result<String> {
        let is_taken = if self.folder.is_some() {
            let ids = self.numeric_ids.take().map_or_else(|| self.read_numeric_ids(watch), Ok)?;
            self.numeric_ids.insert(ids).contains(&self.line)
        } else {
            // A pipe cannot be read ahead, but an earlier start has seen its later tasks.
            let mark = Mark::of(&self.line.to_string());
            self.ids.contains(&mark) || self.done.contains_key(&mark)
        };
        Ok(format!("{}{}", if is_taken { "line:" } else { "" }, self.line))
    }

    fn read_numeric_ids(&self, watch: &Watch) -> Result<HashSet<u64>> {
        let (mut all, mut ids) = (Self::open(&self.path, self.shard, watch)?, HashSet::new());
        while let Some((text, _)) = all.next_line(watch)? {
            let id = text.and_then(|text| Task::parse(&text, "", None)).ok().and_then(|task| task.id);
            ids.extend(id.and_then(|Id(id)| id.parse::<u64>().ok().filter(|number| number.to_string() == id)));
        }
        Ok(ids)
    }

    /// The next line that is not blank, and whether it is this shard's.
    fn next_line(&mut self, watch: &Watch) -> Result<Option<(Result<String>, bool)>> {
        while let Some(text) = self.lines.next(watch)? {
            self.line += 1;
            // Files that were joined together can have a mark in the middle.
            let text = text.map(|text| text.trim_start_matches('\u{feff}').trim().to_owned());
            if !text.as_ref().is_ok_and(String::is_empty) {
                self.position += 1;
                return Ok(Some((text, (self.position - 1) % self.shard.count == self.shard.index)));
            }
        }
        Ok(None)
    }
}

/// Stored results are matched by this, so it must never change. Spacing, escapes and the order of the
/// task's own keys do not count.
fn hash(line: &str) -> String {
    let canonical = BTreeMap::<String, &RawValue>::deserialize(&mut serde_json::Deserializer::from_str(line))
        .map_or_else(|_| line.to_owned(), |fields| json::respelt(&json::line(&fields)));
    Mark::of(&canonical).0.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_follows_the_meaning_and_is_frozen() {
        // printf %s '{"id":1,"request":"é"}' | sha256sum
        let expected = "f94884644ce391efeac48d14f3e02d39";
        assert_eq!(hash(r#"{"id":1,"request":"é"}"#), expected);
        assert_eq!(hash(r#"{ "request": "\u00e9", "id": 1 }"#), expected);
        assert_ne!(hash(r#"{"id":1,"request":"é "}"#), expected);
    }
}
