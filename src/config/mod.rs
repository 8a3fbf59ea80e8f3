//! The config file, and the folders that it names.

mod file;
mod folders;
mod names;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use file::File;
pub use folders::Folders;
pub use names::{check_adapter_name, session_folder};

use crate::settings::{Layer, Profile, Span};
use crate::watch::Watch;
use crate::{Result, bundled, input, invalid};

pub const VERSION: u32 = 1;
const KEEP_RUNS: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const SYSTEM_FILE: &str = "/etc/mosaic/config.toml";

pub struct Config {
    /// Absent when there is no file, which is fine.
    pub path: Option<PathBuf>,
    pub allow: Vec<String>,
    pub folders: Folders,
    pub keep_runs: Option<Duration>,
    pub execution: Layer,
    pub adapters: BTreeMap<String, Layer>,
    pub profiles: BTreeMap<String, Profile>,
}

impl Config {
    pub fn load(flag: Option<&Path>, watch: &Watch) -> Result<Self> {
        match locate(flag) {
            Some(path) => Self::parse(&input::read_document(&path, "the config file", watch)?, path),
            None => Ok(Self::of(File::default(), None)),
        }
    }

    pub fn parse(text: &str, path: PathBuf) -> Result<Self> {
        let mut file: File = input::strict::from_versioned_toml(text, &path, "config_version", VERSION, File::explain)?;
        file.check().map_err(|problem| invalid(format!("{}: {problem}", path.display())))?;
        file.anchor(path.parent().unwrap_or(&path));
        Ok(Self::of(file, Some(path)))
    }

    fn of(file: File, path: Option<PathBuf>) -> Self {
        Self {
            keep_runs: file.keep_runs.map_or(Some(KEEP_RUNS), Span::limit),
            folders: Folders::of(&file),
            allow: file.allow.unwrap_or_else(|| bundled::names().map(String::from).collect()),
            execution: file.execution,
            adapters: file.adapters,
            profiles: file.profiles,
            path,
        }
    }

    pub fn allows(&self, adapter: &str) -> bool {
        self.allow.iter().any(|name| name == adapter)
    }

    /// The file to name in a hint: the one in use, or else the one that would be.
    pub fn place(&self) -> String {
        self.path.clone().or_else(user_file).unwrap_or_else(|| SYSTEM_FILE.into()).display().to_string()
    }
}

fn user_file() -> Option<PathBuf> {
    Some(folders::user_config()?.join("config.toml"))
}

/// The file that the user named, or else their own.
pub fn path_to_write(flag: Option<&Path>) -> Result<PathBuf> {
    named(flag).or_else(user_file).ok_or_else(|| invalid("HOME is not set").with_hint("name the file with --config"))
}

fn named(flag: Option<&Path>) -> Option<PathBuf> {
    flag.map(Path::to_owned).or_else(|| input::path_variable("MOSAIC_CONFIG")).as_deref().map(input::absolute)
}

fn locate(flag: Option<&Path>) -> Option<PathBuf> {
    // A broken link counts as present, so that it is reported and not passed over.
    let found = || user_file().into_iter().chain([SYSTEM_FILE.into()]).find(|path| path.symlink_metadata().is_ok());
    named(flag).or_else(found)
}
