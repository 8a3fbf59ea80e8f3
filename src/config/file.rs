use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mosaic_contract::Failure;
use serde::Deserialize;

use crate::input::strict::Unknown;
use crate::settings::{self, Layer, Profile, Span};
use crate::{input, invalid};

/// Mosaic's config file. Relative paths in it are relative to the file.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Config"))]
#[serde(deny_unknown_fields)]
pub struct File {
    /// The version of this format.
    #[cfg_attr(test, schemars(range(min = 1, max = 1)))]
    #[expect(dead_code, reason = "checked before the other keys are read")]
    config_version: Option<u32>,
    /// The adapters that may run. By default, the bundled ones.
    pub allow: Option<Vec<String>>,
    /// The folder of drop-in adapters.
    pub adapters_dir: Option<PathBuf>,
    /// The folder whose `*.md` files begin every system prompt.
    pub contracts_dir: Option<PathBuf>,
    /// The folder for what lasts between runs.
    pub state_dir: Option<PathBuf>,
    /// How long run records are kept. By default 30d; 0 keeps none.
    pub keep_runs: Option<Span>,
    /// Settings for every run.
    #[serde(default)]
    pub execution: Layer,
    /// Settings for when the named adapter runs.
    #[serde(default)]
    pub adapters: BTreeMap<String, Layer>,
    /// Named sets of settings, chosen with `--profile`.
    #[serde(default)]
    pub profiles: BTreeMap<String, Profile>,
}

impl File {
    /// A key that is not misspelt is mostly in the wrong place.
    pub(super) fn explain(key: &Unknown<'_>) -> Failure {
        if key.expected.contains(&"execution") && settings::is_key(key.name) {
            return invalid(format!("`{}` is a setting, and cannot stand at the top", key.name))
                .with_hint("put it under [execution], [adapters.NAME] or [profiles.NAME]");
        }
        if key.expected.contains(&"options") && !key.is_near_a_known_one() {
            return key.plainly().with_hint(
                "`allow` and the folders go above the first [table]; an adapter's own options go in `options = { … }`",
            );
        }
        key.plainly()
    }

    /// Finds the mistakes that lie between keys.
    pub(super) fn check(&self) -> Result<(), String> {
        for name in self.allow.iter().flatten().chain(self.adapters.keys()) {
            super::check_adapter_name(name).map_err(|failure| failure.message)?;
        }
        for (name, layer) in &self.adapters {
            if layer.adapter.as_ref().is_some_and(|adapter| adapter != name) {
                return Err(format!("[adapters.{name}] cannot choose another adapter; a profile can"));
            }
        }
        Ok(())
    }

    pub(super) fn anchor(&mut self, base: &Path) {
        for folder in [&mut self.adapters_dir, &mut self.contracts_dir, &mut self.state_dir] {
            let named = folder.take().filter(|path| !path.as_os_str().is_empty());
            *folder = named.map(|path| input::anchor(&path, base));
        }
        let profiles = self.profiles.values_mut().map(|profile| &mut profile.layer);
        for layer in self.adapters.values_mut().chain(profiles).chain([&mut self.execution]) {
            layer.anchor(base);
        }
    }
}
