//! Reading what users give: files, stdin and variables.

mod encoding;
mod lines;
pub mod strict;

use std::os::fd::{AsFd, BorrowedFd, OwnedFd, RawFd};
use std::path::{Path, PathBuf};
use std::{env, io};

use mosaic_contract::Kind;
use rustix::event::PollFlags;
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use self::encoding::{Encoding, UTF8_MARK, line_of};
pub use self::lines::Lines;
use crate::watch::Watch;
use crate::{Result, invalid};

/// The most that is read of a config file, a manifest or the like.
const DOCUMENT_BYTES: usize = 32 << 20;

/// A variable's value. Empty means unset.
pub fn variable(name: &str) -> Result<Option<String>> {
    let value = env::var_os(name).filter(|value| !value.is_empty());
    value.map(|value| value.into_string().map_err(|_| invalid(format!("{name} is not UTF-8")))).transpose()
}

pub fn path_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// `path` with `~/` expanded, and taken from `base` if it is relative.
pub fn anchor(path: &Path, base: &Path) -> PathBuf {
    match (path.strip_prefix("~"), path_variable("HOME")) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => base.join(path),
    }
}

/// `path` with `~/` expanded, and taken from the current folder if it is relative.
pub fn absolute(path: &Path) -> PathBuf {
    let path = anchor(path, Path::new(""));
    std::path::absolute(&path).unwrap_or(path)
}

/// The descriptor that a path such as `/dev/fd/5` names. Opening such a path fails for a socket or
/// another user's pipe, so the descriptor itself is used.
pub fn descriptor_named(path: &Path) -> Option<RawFd> {
    let path = path.to_str()?;
    let standard = ["/dev/stdin", "/dev/stdout", "/dev/stderr"].iter().zip(0..).find(|(name, _)| **name == path);
    standard.map(|(_, number)| number).or_else(|| path.strip_prefix("/dev/fd/")?.parse().ok())
}

/// The text of a file. `what` says what it is for, as in "the mission".
fn read_file(path: &Path, what: &str, limit: usize, watch: &Watch) -> Result<String> {
    let name = format!("{what} {}", path.display());
    read(open(path, &name)?.as_fd(), &name, limit, watch)
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-") || descriptor_named(path) == Some(0)
}

pub fn read_file_or_stdin(path: &Path, what: &str, limit: usize, watch: &Watch) -> Result<String> {
    if is_stdin(path) { read(io::stdin().as_fd(), "stdin", limit, watch) } else { read_file(path, what, limit, watch) }
}

/// The text of a small file that configures Mosaic.
pub fn read_document(path: &Path, what: &str, watch: &Watch) -> Result<String> {
    read_file(path, what, DOCUMENT_BYTES, watch)
}

fn open(path: &Path, name: &str) -> Result<OwnedFd> {
    // Without NONBLOCK, opening a FIFO would wait for its writer past any deadline.
    let by_path = || Ok(rustix::fs::open(path, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?);
    let opened = descriptor_named(path).map_or_else(by_path, mosaic_os::inherited);
    opened.map_err(|error| invalid(format!("cannot read {name}: {error}")))
}

/// Appends what one read gives, and returns how much that was. 0 is the end.
pub fn read_some(source: BorrowedFd<'_>, bytes: &mut Vec<u8>, name: &str, watch: &Watch) -> Result<usize> {
    bytes.reserve(4096);
    loop {
        let [is_ready] = watch.poll([Some(source)], PollFlags::IN, None);
        watch.check(&format!("reading {name}"))?;
        match is_ready.then(|| rustix::io::read(source, rustix::buffer::spare_capacity(bytes))) {
            Some(Ok(length)) => return Ok(length),
            None | Some(Err(Errno::INTR | Errno::AGAIN)) => {}
            Some(Err(error)) => return Err(invalid(format!("cannot read {name}: {error}"))),
        }
    }
}

/// Reads to the end, but no further than it takes to know that the text is over `limit` bytes.
pub fn read(source: BorrowedFd<'_>, name: &str, limit: usize, watch: &Watch) -> Result<String> {
    let too_large = || Kind::InputTooLarge.because(format!("{name} is over {limit} bytes"));
    let mut bytes = Vec::new();
    while read_some(source, &mut bytes, name, watch)? > 0 {
        let (encoding, _) = Encoding::marked_in(&bytes);
        if bytes.len() > limit.saturating_mul(encoding.line_end().len()).saturating_add(UTF8_MARK.len()) {
            return Err(too_large());
        }
    }
    let (encoding, mark) = Encoding::marked_in(&bytes);
    bytes.drain(..mark);
    let text = encoding.decode(bytes).map_err(|fault| {
        invalid(format!("{name} {} (line {})", fault.problem, fault.line)).with_hint("it must be UTF-8 text")
    })?;
    if text.len() > limit { Err(too_large()) } else { Ok(text) }
}
