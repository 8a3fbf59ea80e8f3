//! What exists only while an adapter runs.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use mosaic_contract::Kind;

use crate::plan::environment::{Job, Places};
use crate::{Result, input};

const PRIVATE: u32 = 0o700;

/// The system's temporary folder, and then `state_dir`.
pub fn scratch_parents(state_dir: Option<&Path>) -> Vec<PathBuf> {
    let system = input::absolute(&input::path_variable("TMPDIR").unwrap_or_else(|| "/tmp".into()));
    [system].into_iter().chain(state_dir.map(Path::to_owned)).collect()
}

/// A private folder that is removed when dropped.
pub struct Scratch {
    root: PathBuf,
    pub places: Places,
}

impl Scratch {
    /// Where the folder may go, best first. The dispatcher chooses, so that it knows what to remove
    /// should the keeper be killed.
    pub fn candidates(job: &Job<'_>) -> Vec<PathBuf> {
        let access = &job.plan.access;
        let mut parents = scratch_parents(access.state_dir.as_deref());
        // Inside a writable folder, the request and the prompt would be writable too.
        let is_exposed = |parent: &PathBuf| {
            access.writable.iter().any(|path| parent.canonicalize().is_ok_and(|real| real.starts_with(path)))
        };
        parents.sort_by_key(is_exposed);
        let name = format!("mosaic-{:016x}", mosaic_os::random());
        parents.into_iter().map(|parent| parent.join(&name)).collect()
    }

    pub fn create(job: &Job<'_>, candidates: &[PathBuf]) -> Result<Self> {
        let mut problems = Vec::new();
        for root in candidates {
            match Self::create_at(root.clone(), job) {
                Ok(scratch) => return Ok(scratch),
                Err(error) => problems.push(format!("{}: {error}", root.parent().unwrap_or(root).display())),
            }
        }
        Err(Kind::IoFailed
            .because(format!("cannot make a scratch folder in {}", problems.join(", nor in ")))
            .with_hint("point TMPDIR at a writable folder with room"))
    }

    fn create_at(root: PathBuf, job: &Job<'_>) -> io::Result<Self> {
        let make_folder = |path: &Path| DirBuilder::new().mode(PRIVATE).create(path);
        make_folder(&root)?;
        let scratch = Self { places: Places::new(&root, job.data_dir), root };
        scratch.folders().try_for_each(make_folder)?;
        let Places { request, system_prompt, schema, .. } = &scratch.places;
        let schema = job.plan.schema.as_ref().map(|given| (schema, given.text()));
        for (path, text) in [(request, job.request), (system_prompt, &job.plan.system_prompt)].into_iter().chain(schema)
        {
            File::options().write(true).create_new(true).mode(0o400).open(path)?.write_all(text.as_bytes())?;
        }
        Ok(scratch)
    }

    fn folders(&self) -> impl Iterator<Item = &Path> {
        let Places { temporary, home, data, .. } = &self.places;
        [temporary, home, data].into_iter().map(PathBuf::as_path).filter(|folder| folder.parent() == Some(&self.root))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Most adapters leave nothing, and then no folder has to be listed.
        let Places { request, system_prompt, schema, .. } = &self.places;
        let _ = fs::remove_file(schema);
        let untouched = [request, system_prompt].into_iter().try_for_each(fs::remove_file);
        if untouched.and_then(|()| self.folders().chain([self.root.as_path()]).try_for_each(fs::remove_dir)).is_err() {
            let _ = remove_tree(&self.root);
        }
    }
}

/// Removes a tree of any depth and any modes, by moving each folder up to `root` before emptying it.
pub fn remove_tree(root: &Path) -> io::Result<()> {
    if root.is_symlink() {
        return fs::remove_file(root);
    }
    let unlock = |folder: &Path| fs::set_permissions(folder, Permissions::from_mode(PRIVATE));
    unlock(root)?;
    let mut pending = vec![root.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
            if entry.file_type()?.is_dir() {
                let moved = root.join(format!("{:016x}", mosaic_os::random()));
                unlock(&entry.path())?;
                fs::rename(entry.path(), &moved)?;
                pending.push(moved);
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        if folder != root {
            fs::remove_dir(folder)?;
        }
    }
    fs::remove_dir(root)
}

/// Empty files in the place of missing writable ones, since the sandbox can allow only what exists.
/// Those that stay empty are removed when this is dropped.
pub struct Placeholders<'a>(Vec<&'a Path>);

impl<'a> Placeholders<'a> {
    pub fn create(writable: &'a [PathBuf]) -> Result<Self> {
        let mut made = Self(Vec::new());
        for path in writable.iter().filter(|path| !path.exists()) {
            match File::create_new(path) {
                Ok(_) => made.0.push(path),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(Kind::IoFailed.because(format!("cannot create {}: {error}", path.display()))),
            }
        }
        Ok(made)
    }
}

impl Drop for Placeholders<'_> {
    fn drop(&mut self) {
        for path in self.0.iter().filter(|path| path.symlink_metadata().is_ok_and(|file| file.len() == 0)) {
            let _ = fs::remove_file(path);
        }
    }
}
