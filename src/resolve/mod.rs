//! From the layers of settings to the settings of a run.

mod fallback;
mod merger;
mod task;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde_json::value::RawValue;

use self::merger::Merger;
use crate::catalog::Manifest;
use crate::config::Config;
use crate::settings::{Declared, Layer, SETTINGS, Settings};
use crate::task::Task;
use crate::{Result, bundled, input, invalid};

/// What the command line says.
#[derive(Clone, Default)]
pub struct Choice {
    pub flags: Layer,
    pub profile: Option<String>,
    pub task: Option<Arc<Task>>,
}

#[derive(Clone, PartialEq)]
pub enum Source {
    Flag,
    Task,
    Profile(String),
    Adapter(String),
    Execution,
    Environment,
    /// A variable that the manifest names.
    Variable(String),
    Manifest,
    Default,
}

impl Source {
    fn is_config_file(&self) -> bool {
        matches!(self, Self::Profile(_) | Self::Adapter(_) | Self::Execution)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag => f.write_str("flag"),
            Self::Task => f.write_str("task"),
            Self::Profile(name) => write!(f, "[profiles.{name}]"),
            Self::Adapter(name) => write!(f, "[adapters.{name}]"),
            Self::Execution => f.write_str("[execution]"),
            Self::Environment => f.write_str("environment"),
            Self::Variable(name) => f.write_str(name),
            Self::Manifest => f.write_str("manifest"),
            Self::Default => f.write_str("default"),
        }
    }
}

#[derive(Clone)]
pub struct Resolved {
    pub settings: Settings,
    /// For each setting that has a value, the first layer that gave it.
    pub sources: BTreeMap<&'static str, Source>,
    pub profile: Option<String>,
    pub warnings: Vec<String>,
    /// A schema that a task gave in place of a path.
    pub inline_schema: Option<Box<RawValue>>,
}

impl Resolved {
    /// Whether something other than the default set `key`.
    pub fn is_explicit(&self, key: &str) -> bool {
        self.sources.get(key).is_some_and(|source| *source != Source::Default)
    }
}

/// The layers of one run, as far as they are known before its adapter is.
pub struct Layers<'a> {
    config: &'a Config,
    profile: Option<String>,
    /// The flags, the task and the profiles, which outrank `[adapters.NAME]`.
    upper: Vec<(Source, Layer)>,
    /// `[execution]` and the environment.
    lower: Vec<(Source, Layer)>,
    defaults: Layer,
}

impl<'a> Layers<'a> {
    pub fn gather(config: &'a Config, choice: &Choice) -> Result<Self> {
        let mut flags = choice.flags.clone();
        flags.anchor(Path::new(""));
        split_model(&mut flags, config);
        let profile =
            choice.profile.clone().map_or_else(|| input::variable("MOSAIC_PROFILE"), |name| Ok(Some(name)))?;
        let profile = profile.filter(|name| !name.is_empty());
        let mut upper = vec![(Source::Flag, flags)];
        upper.extend(choice.task.as_ref().map(|task| (Source::Task, task.layer())));
        upper.extend(profile.as_deref().map(|name| lineage(config, name)).transpose()?.unwrap_or_default());
        let mut environment = read_layer(|setting| input::variable(&setting.variable()))?;
        environment.anchor(Path::new(""));
        let lower = vec![(Source::Execution, config.execution.clone()), (Source::Environment, environment)];
        let defaults = read_layer(|setting| Ok(setting.default.map(String::from)))?;
        Ok(Self { config, profile, upper, lower, defaults })
    }

    /// The layers that a fallback's backend comes from. Unless its profile names an adapter, it is the run's.
    pub fn of_fallback(&self, profile: &str) -> Result<Self> {
        let defaults = Layer { adapter: Some(self.adapter().to_owned()), ..self.defaults.clone() };
        let upper = lineage(self.config, profile)?;
        Ok(Self { config: self.config, profile: Some(profile.to_owned()), upper, lower: Vec::new(), defaults })
    }

    pub fn resolve_as_fallback(&self, manifest: &Manifest, run: &Resolved) -> Resolved {
        fallback::combine(run, self.resolve(manifest))
    }

    pub fn names_an_adapter(&self) -> bool {
        self.upper.iter().chain(&self.lower).any(|(_, layer)| layer.adapter.is_some())
    }

    pub fn adapter(&self) -> &str {
        let layers = self.upper.iter().chain(&self.lower).map(|(_, layer)| layer).chain([&self.defaults]);
        layers.filter_map(|layer| layer.adapter.as_deref()).next().unwrap_or_default()
    }

    /// The manifest's URLs are left to the plan, since which of them applies depends on the result.
    pub fn resolve(&self, manifest: &Manifest) -> Resolved {
        let adapter = self.adapter();
        let own = self.config.adapters.get(adapter).map(|layer| (Source::Adapter(adapter.to_owned()), layer.clone()));
        let declared =
            Layer { pass_env: Some(manifest.pass_env.clone()).filter(|names| !names.is_empty()), ..Layer::default() };
        let last = [(Source::Manifest, declared), (Source::Default, self.defaults.clone())];
        let mut merger = Merger::default();
        for (source, layer) in self.upper.iter().cloned().chain(own).chain(self.lower.iter().cloned()).chain(last) {
            merger.add(adapter, &source, layer);
        }
        let Merger { merged, sources, warnings, .. } = merger;
        let mut resolved = Resolved {
            settings: merged.settle(),
            sources,
            profile: self.profile.clone(),
            warnings,
            inline_schema: None,
        };
        resolved.warnings.extend(self.likely_mistakes(&resolved));
        resolved
    }

    fn likely_mistakes(&self, resolved: &Resolved) -> Vec<String> {
        let is_known = |name: &str| self.config.allows(name) || bundled::names().any(|bundled| bundled == name);
        let strays = self.config.adapters.keys().filter(|name| !is_known(name));
        let strays = strays.map(|name| format!("[adapters.{name}] has no effect: no adapter of that name is allowed"));
        let prefix = resolved.settings.model.as_deref().and_then(|model| Some(model.split_once(':')?.0));
        let prefix = prefix
            .filter(|&name| name == resolved.settings.adapter || (is_known(name) && !resolved.is_explicit("adapter")));
        let unsplit = prefix.map(|name| format!("`{name}:` is taken as part of the model's name; it chooses the adapter only in --model, without --adapter"));
        strays.chain(unsplit).collect()
    }
}

/// `--model ollama:qwen3:8b` names the adapter too.
fn split_model(flags: &mut Layer, config: &Config) {
    if flags.adapter.is_none()
        && let Some((adapter, model)) = flags.model.as_deref().and_then(|model| model.split_once(':'))
        && config.allows(adapter)
    {
        (flags.adapter, flags.model) = (Some(adapter.to_owned()), Some(model.to_owned()));
    }
}

/// A profile and then its parents, each naming the adapter that it has or inherits.
fn lineage(config: &Config, name: &str) -> Result<Vec<(Source, Layer)>> {
    let mut lineage: Vec<(Source, Layer)> = Vec::new();
    let mut next = Some(name);
    while let Some(name) = next {
        let source = Source::Profile(name.to_owned());
        if lineage.iter().any(|(seen, _)| *seen == source) {
            return Err(invalid(format!("the profile `{name}` inherits from itself")));
        }
        let Some(profile) = config.profiles.get(name) else {
            let heir = lineage.last().map(|(heir, _)| format!(", which {heir} inherits")).unwrap_or_default();
            let known = config.profiles.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            let known = if known.is_empty() { "none" } else { &known };
            return Err(invalid(format!("there is no profile `{name}`{heir}"))
                .with_hint(format!("the profiles in {} are: {known}", config.place())));
        };
        lineage.push((source, profile.layer.clone()));
        next = profile.inherits.as_deref();
    }
    let mut inherited = None;
    for (_, layer) in lineage.iter_mut().rev() {
        inherited = layer.adapter.take().or(inherited);
        layer.adapter.clone_from(&inherited);
    }
    Ok(lineage)
}

fn read_layer(text_of: impl Fn(&Declared) -> Result<Option<String>>) -> Result<Layer> {
    let mut layer = Layer::default();
    for (setting, slot) in layer.slots() {
        if let Some(text) = text_of(setting)? {
            slot.set_from_variable(&text).map_err(|problem| invalid(format!("{}: {problem}", setting.variable())))?;
        }
    }
    Ok(layer)
}

/// The deadline for reading the config file, which may yet set another.
pub fn timeout_before_config(choice: &Choice) -> Option<Duration> {
    let from_variable = || input::variable("MOSAIC_TIMEOUT").ok()??.parse().ok();
    let default = || SETTINGS.iter().find(|setting| setting.key == "timeout")?.default?.parse().ok();
    choice.flags.timeout.or_else(from_variable).or_else(default)?.limit()
}

/// The deadline for reading a task, which may yet set another.
pub fn timeout_before_task(config: &Config, choice: &Choice) -> Option<Duration> {
    let resolved = Layers::gather(config, choice).map(|layers| layers.resolve(&Manifest::default()));
    resolved.map_or_else(|_| timeout_before_config(choice), |resolved| resolved.settings.timeout.limit())
}
