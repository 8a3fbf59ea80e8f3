//! What a task can do to a run's settings besides being a layer of them.

use super::{Resolved, Source};
use crate::Result;
use crate::settings::Span;
use crate::task::Task;

impl Resolved {
    /// Lowers the limits, and holds the task's paths to where they may lead.
    pub fn restrict_to(&mut self, task: &Task) -> Result<()> {
        let Self { settings, sources, inline_schema, .. } = self;
        if task.max_output_tokens.is_some_and(|own| settings.max_output_tokens.is_none_or(|run| own < run)) {
            settings.max_output_tokens = task.max_output_tokens;
            sources.insert("max_output_tokens", Source::Task);
        }
        let is_shorter =
            |own: &Span| own.limit().is_some_and(|own| settings.timeout.limit().is_none_or(|run| own < run));
        if let Some(timeout) = task.timeout.filter(is_shorter) {
            settings.timeout = timeout;
            sources.insert("timeout", Source::Task);
        }
        for (key, path) in [("mission", &mut settings.mission), ("schema", &mut settings.schema)] {
            match path.as_mut().filter(|_| sources.get(key) == Some(&Source::Task)) {
                Some(_) if key == "schema" && task.schema_path().is_none() => *inline_schema = task.schema.clone(),
                Some(path) => *path = task.confine(path, &settings.workspace)?,
                None => {}
            }
        }
        Ok(())
    }
}
