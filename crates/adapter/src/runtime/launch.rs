//! One start of a runtime: its folders, its environment, and its end.

use std::ffi::OsStr;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::{env, fs, io};

use mosaic_contract::limits;
use tempfile::TempDir;

use super::exchange::{Ending, Exchange};
use super::process::Process;
use super::{Program, Protocol, fence};
use crate::{Call, Endpoint, Failure, Kind, Reply, Settings, Tools};

/// Room in a line for what runtimes echo besides the prompts: tool results, and earlier turns.
const HISTORY_BYTES: usize = 32 << 20;

/// A runtime that is ready to be given its files and arguments.
pub struct Launch<'a> {
    program: &'a Program,
    settings: &'a Settings,
    path: PathBuf,
    command: Command,
    /// The variables that were set for the runtime alone.
    private: Vec<String>,
    is_disposable: bool,
    scratch: TempDir,
}

impl<'a> Launch<'a> {
    /// Finds the program, and makes it a fresh config folder and an empty working folder.
    pub fn new(program: &'a Program, settings: &'a Settings) -> Result<Self, Failure> {
        let path = program.find()?;
        let scratch = make_scratch(program.name).map_err(|error| unwritable(&env::temp_dir(), &error))?;
        let command = isolated(&path, scratch.path());
        let mut launch = Self { program, settings, path, command, private: Vec::new(), is_disposable: false, scratch };
        if let Some(proxy) = &settings.proxy {
            launch.set("HTTP_PROXY", proxy.url()).set("HTTPS_PROXY", proxy.url());
        }
        Ok(launch)
    }

    /// The folder for the runtime's settings. It is removed after the run.
    pub fn config_dir(&self) -> PathBuf {
        self.scratch.path().join("config")
    }

    /// Where the model works: the workspace if it has tools, else the empty folder that the runtime starts in.
    pub fn working_dir(&self) -> PathBuf {
        let empty = || self.scratch.path().join("work");
        if self.settings.tools == Tools::None { empty() } else { self.settings.workspace.clone() }
    }

    /// Writes a file in the config folder, and returns its path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf, Failure> {
        let path = self.config_dir().join(name);
        fs::write(&path, content).map_err(|error| unwritable(&path, &error))?;
        Ok(path)
    }

    /// For adding arguments.
    pub fn command(&mut self) -> &mut Command {
        &mut self.command
    }

    /// Sets a variable that is for the runtime, and not for a model's shell.
    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) -> &mut Self {
        self.command.env(name, value);
        self.private.push(name.to_owned());
        self
    }

    /// The names that were [`set`](Self::set), for the runtime to take out of its shell.
    pub fn private_variables(&self) -> &[String] {
        &self.private
    }

    /// Makes Node, and runtimes that follow it, trust what `SSL_CERT_FILE` names.
    pub fn share_certificates(&mut self) {
        if let Some(bundle) = env::var_os("SSL_CERT_FILE").filter(|_| env::var_os("NODE_EXTRA_CA_CERTS").is_none()) {
            self.set("NODE_EXTRA_CA_CERTS", bundle);
        }
    }

    /// Says that the runtime has nothing to save or to clean up, so that its exit need not be waited for.
    pub fn set_disposable(&mut self, is_disposable: bool) {
        self.is_disposable = is_disposable;
    }

    /// A lasting folder for what makes the runtime start faster. It must be [sealed](Self::seal_cache).
    pub fn cache_dir(&self) -> Option<PathBuf> {
        Some(self.settings.data_dir.as_ref()?.canonicalize().ok()?.join("cache"))
    }

    /// Later runs trust what is in the cache. So before a model that can write is started, this
    /// process and all that it starts are shut out of it.
    pub fn seal_cache(&self) -> Result<(), Failure> {
        let Some(cache) = self.cache_dir().filter(|_| self.settings.tools.can_write()) else { return Ok(()) };
        let needed = self.settings.writable.iter().map(PathBuf::as_path).chain([self.scratch.path()]);
        fence::shut_out(&cache, needed).map_err(|error| {
            Kind::PermissionDenied.because(format!("cannot keep the model out of {}: {error}", cache.display()))
        })
    }

    /// A name that changes when the program is installed again.
    pub fn installation_id(&self) -> Option<String> {
        self.path.metadata().ok().map(|file| format!("{}-{}", file.ino(), file.ctime()))
    }

    /// Runs the runtime until `protocol` has answered `call`. However that goes, the runtime is ended.
    pub fn run<P: Protocol>(&mut self, protocol: P, call: &Call, reply: &mut Reply) -> Result<P::Outcome, Failure> {
        let has_history = self.settings.tools != Tools::None || call.session.is_some();
        let echoed = call.request.len() + call.system_prompt.len() + if has_history { HISTORY_BYTES } else { 0 };
        reply.hide_login();
        self.drive(protocol, echoed, Some(reply))
    }

    /// Like [`run`](Self::run), for a question that no model is asked.
    pub fn query<P: Protocol>(&mut self, protocol: P) -> Result<P::Outcome, Failure> {
        self.drive(protocol, HISTORY_BYTES, None)
    }

    /// Runs the runtime's login on the user's terminal.
    pub fn sign_in(&mut self) -> Result<(), Failure> {
        let status = self.command.status().map_err(|error| self.unstarted(&error))?;
        if status.success() {
            return Ok(());
        }
        let failed = || Kind::AuthFailed.because(format!("{}'s login did not succeed ({status})", self.program.name));
        Err(self.examine().err().unwrap_or_else(failed))
    }

    /// The runtime's version and place, or what is wrong with its installation.
    pub(super) fn examine(&self) -> Result<Option<String>, Failure> {
        self.program.examine(&self.path, |path| isolated(path, self.scratch.path()))
    }

    fn drive<P: Protocol>(
        &mut self,
        mut protocol: P,
        echoed_bytes: usize,
        reply: Option<&mut Reply>,
    ) -> Result<P::Outcome, Failure> {
        let process = Process::spawn(&mut self.command).map_err(|error| self.unstarted(&error))?;
        let mut exchange = Exchange::new(process, reply);
        let most = self.settings.max_response_bytes;
        let ending = exchange.serve(&mut protocol, limits::frame_bytes(most.saturating_add(echoed_bytes)));
        let has_reported = exchange.has_reported;
        let mut diagnostics = exchange.end(matches!(ending, Ok(Ending::Outcome(_))), self.is_disposable);
        let stderr = diagnostics.finish();
        // What is still held back is dropped when the start was given up, or a cause can stand for it.
        let failure = match ending {
            Ok(Ending::Outcome(outcome)) => {
                if has_reported {
                    diagnostics.release();
                }
                return Ok(outcome);
            }
            Ok(Ending::Exit(status)) => {
                let diagnosis = || if has_reported { None } else { self.examine().err() };
                if let Some(cause) = protocol.explain_exit(&stderr).or_else(diagnosis) {
                    return Err(cause);
                }
                self.exited_early(status, &stderr)
            }
            Ok(Ending::EndlessLine) => limits::response_too_large(most),
            Err(failure) => self.without_path(failure),
        };
        diagnostics.release();
        Err(failure)
    }

    /// Web frameworks quote the path that they could not serve, and it can hold a secret.
    fn without_path(&self, mut failure: Failure) -> Failure {
        let url = self.settings.endpoint.as_ref().filter(|_| failure.status.is_some()).map(Endpoint::url);
        if let Some(path) = url.and_then(|url| url.splitn(4, '/').nth(3)) {
            failure.message = failure.message.replace(&format!("/{path}/"), "/…/");
        }
        failure
    }

    fn unstarted(&self, error: &io::Error) -> Failure {
        self.program.not_installed(format!("cannot start {}: {error}", self.path.display()))
    }

    fn exited_early(&self, status: ExitStatus, stderr: &str) -> Failure {
        let mut lines = stderr.lines().map(str::trim).filter(|line| !line.is_empty());
        let cause = lines.clone().rfind(|line| line.contains("Error") || line.starts_with("error"));
        let cause = cause.or_else(|| lines.next_back()).map(|line| format!(": {line}")).unwrap_or_default();
        Kind::AdapterFailed.because(format!("{} ended without an answer ({status}){cause}", self.program.name))
    }
}

fn make_scratch(name: &str) -> io::Result<TempDir> {
    let scratch = tempfile::Builder::new()
        .prefix(&format!("mosaic-{name}-"))
        .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
        .tempdir()?;
    ["config", "work", "tmp"].iter().try_for_each(|folder| fs::create_dir(scratch.path().join(folder)))?;
    Ok(scratch)
}

/// The dispatcher has already chosen this process's variables, `pass_env` among them. The child
/// gets those, less Mosaic's own and any that would choose a proxy.
fn isolated(program: &Path, scratch: &Path) -> Command {
    let is_withheld = |name: &OsStr| {
        let name = name.to_string_lossy().to_ascii_uppercase();
        name.starts_with("MOSAIC_") || matches!(&*name, "HTTP_PROXY" | "HTTPS_PROXY" | "ALL_PROXY" | "NO_PROXY")
    };
    let mut command = Command::new(program);
    command.env_clear().envs(env::vars_os().filter(|(name, _)| !is_withheld(name)));
    command.current_dir(scratch.join("work")).env("TMPDIR", scratch.join("tmp"));
    command
}

pub(super) fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Kind::IoFailed.because(format!("cannot write to {}: {error}", path.display()))
}
