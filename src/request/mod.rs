//! Finds and reads the request.

mod attachment;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::sync::Arc;

use mosaic_contract::redact::{MARKER, Redactor};
use mosaic_contract::{Failure, Kind, vars};

use crate::input::{self, is_stdin, read_file_or_stdin};
use crate::settings::Settings;
use crate::task::Task;
use crate::watch::Watch;
use crate::{Result, invalid};

/// Where a request and its attachments are.
#[derive(Default)]
pub struct Sources {
    pub text: Option<OsString>,
    pub request_file: Option<PathBuf>,
    pub files: Vec<PathBuf>,
    pub line_numbers: bool,
    pub task: Option<Arc<Task>>,
}

pub struct Request {
    pub text: String,
    pub warnings: Vec<String>,
}

impl Sources {
    /// Whether the request is somewhere other than stdin, where it is looked for last.
    pub fn names_a_request(&self) -> bool {
        self.task.is_some()
            || self.text.is_some()
            || self.request_file.is_some()
            || input::path_variable(vars::REQUEST).is_some()
    }

    /// The request with its attachments, whole and within `max_request_bytes`.
    pub fn read(&self, settings: &Settings, redactor: &Redactor, watch: &Watch) -> Result<Request> {
        let readers = self.files.iter().chain(&self.request_file).filter(|path| is_stdin(path)).count();
        if readers + usize::from(!self.names_a_request()) > 1 {
            return Err(invalid("stdin can be read only once")
                .with_hint("give the request as an argument, and `--file -` once"));
        }
        let with_limit_hint = |failure: Failure| match failure.kind {
            Kind::InputTooLarge => failure.with_hint("send less, or raise --max-request-bytes"),
            _ => failure,
        };
        self.assemble(settings, redactor, watch).map_err(with_limit_hint)
    }

    fn assemble(&self, settings: &Settings, redactor: &Redactor, watch: &Watch) -> Result<Request> {
        let (limit, mut warnings) = (settings.max_request_bytes.0, Vec::new());
        let mut files =
            self.task.as_ref().map(|task| task.attachments(&settings.workspace)).transpose()?.unwrap_or_default();
        let name = |path: &PathBuf| if is_stdin(path) { "stdin".to_owned() } else { path.display().to_string() };
        files.extend(self.files.iter().map(|path| (name(path), path.clone())));
        if self.line_numbers && files.is_empty() {
            return Err(invalid("--line-numbers applies to attached files, and there is none")
                .with_hint("attach one with --file"));
        }
        let too_large = |what: &str| Kind::InputTooLarge.because(format!("{what} is over {limit} bytes"));
        let mut request = self.text(limit, watch)?;
        if request.trim().is_empty() {
            return Err(invalid("the request is blank").with_hint(HOW_TO_ASK));
        }
        if request.contains('\0') {
            return Err(invalid("the request holds a NUL byte"));
        }
        if request.len() > limit {
            return Err(too_large("the request"));
        }
        for (name, path) in files {
            let text = read_file_or_stdin(&path, "the file", limit, watch)?;
            let clean = redactor.redact(&text);
            if clean != text {
                warnings.push(format!("the model sees {name} with its secrets replaced by {MARKER}"));
            } else if text.trim().is_empty() {
                warnings.push(format!("{name} is attached, but is empty"));
            }
            attachment::append(&mut request, &redactor.redact(&name), &clean, self.line_numbers);
            if request.len() > limit {
                return Err(too_large(&format!("with the file {name}, the request")));
            }
        }
        Ok(Request { text: request, warnings })
    }

    fn text(&self, limit: usize, watch: &Watch) -> Result<String> {
        match (&self.text, &self.request_file, &self.task) {
            (Some(_), Some(_), _) | (Some(_), _, Some(_)) | (_, Some(_), Some(_)) => {
                Err(invalid("the request is given twice: use one of the argument, --request-file and --task")
                    .with_hint("to add a file to a request, use --file"))
            }
            (Some(text), ..) => text.clone().into_string().map_err(|_| invalid("the request is not UTF-8")),
            (_, Some(path), _) => read_file_or_stdin(path, "the request file", limit, watch),
            (.., Some(task)) => Ok(task.request.clone()),
            (None, None, None) => match input::variable(vars::REQUEST)? {
                Some(text) => Ok(text),
                None if io::stdin().is_terminal() => Err(invalid("there is no request").with_hint(HOW_TO_ASK)),
                None => input::read(io::stdin().as_fd(), "the request on stdin", limit, watch),
            },
        }
    }
}

const HOW_TO_ASK: &str = "give it as an argument, as in `mosaic run \"What is 2 + 2?\"`, or pipe it in";

/// Fails when stdin has data that the request does not include, which its sender cannot have meant.
pub fn refuse_unread_stdin() -> Result<()> {
    let stdin = io::stdin();
    if rustix::io::ioctl_fionread(&stdin).is_ok_and(|waiting| waiting > 0) && !stdin.is_terminal() {
        return Err(invalid("stdin has data that is not part of the request")
            .with_hint("attach it with `--file -`, or leave it out with `</dev/null`"));
    }
    Ok(())
}
