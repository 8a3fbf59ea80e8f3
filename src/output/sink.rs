use std::os::fd::OwnedFd;
use std::os::unix::fs::FileTypeExt;
use std::path::Path;
use std::sync::{Arc, Mutex, TryLockError};
use std::time::{Duration, Instant};

use mosaic_contract::Kind;
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::pipe::PIPE_BUF;

use crate::watch::{Watch, WriteError};
use crate::{Result, input, invalid};

/// How long a run that is over still waits for its turn, so that its last events are written.
const TURN_TIME: Duration = Duration::from_millis(500);

/// Where events go. Several runs can share one.
#[derive(Clone)]
pub struct Sink(Arc<Mutex<Stream>>);

struct Stream {
    file: OwnedFd,
    /// Whether a write that failed may have left half a line.
    is_torn: bool,
}

impl Sink {
    pub fn open(path: &Path, watch: &Watch) -> Result<Self> {
        let unwritable = |error: std::io::Error| {
            Kind::IoFailed.because(format!("cannot open {} for the events: {error}", path.display()))
        };
        let file = match input::descriptor_named(path) {
            named if named == Some(1) || path == Path::new("-") => {
                return Err(invalid("the events cannot go to stdout, which is the response's")
                    .with_hint("name a file, /dev/stderr, or a descriptor such as /dev/fd/3"));
            }
            Some(number) => mosaic_os::inherited(number).map_err(unwritable)?,
            None => loop {
                let flags = OFlags::WRONLY | OFlags::APPEND | OFlags::CREATE | OFlags::NONBLOCK | OFlags::CLOEXEC;
                match rustix::fs::open(path, flags, Mode::RUSR | Mode::WUSR) {
                    // Only a blocking open could wait for a reader, and it would not end at the deadline.
                    Err(Errno::NXIO) if path.metadata().is_ok_and(|file| file.file_type().is_fifo()) => {
                        watch.sleep(Duration::from_millis(10), "waiting for a reader of the events")?;
                    }
                    opened => break opened.map_err(|error| unwritable(error.into()))?,
                }
            },
        };
        Ok(Self(Arc::new(Mutex::new(Stream { file, is_torn: false }))))
    }

    pub(super) fn append(&self, line: &str, watch: &Watch) -> Result<()> {
        const DOING: &str = "waiting for the events to be read";
        // The run that holds the lock may be stuck, and have a later deadline than this one.
        let asked = Instant::now();
        let mut stream = loop {
            match self.0.try_lock() {
                Ok(stream) => break stream,
                Err(TryLockError::Poisoned(stream)) => break stream.into_inner(),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_micros(200)),
            }
            if asked.elapsed() > TURN_TIME {
                watch.check(DOING)?;
            }
        };
        let failure = |error| match error {
            WriteError::Stopped(failure) => failure,
            WriteError::Io(error) => Kind::IoFailed.because(format!("cannot write the events: {error}")),
        };
        if stream.is_torn {
            watch.write_all(&stream.file, b"\n", DOING).map_err(failure)?;
        }
        let written = watch.write_all(&stream.file, line.as_bytes(), DOING);
        stream.is_torn = written.is_err() && line.len() > PIPE_BUF;
        written.map_err(failure)
    }
}
