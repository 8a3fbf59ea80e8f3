//! From settings to all that a process needs. Every refusal happens here, before anything starts,
//! and nothing here changes the machine.

mod access;
mod backend;
mod capability;
mod command;
pub mod environment;
mod prompt;
mod route;
mod worktree;

use std::sync::Arc;

pub use access::{Access, Confinement};
pub use backend::Backend;
pub use command::Command;
use mosaic_contract::redact::Redactor;
use mosaic_contract::{Kind, Usage, limits};
pub use route::{Leg, Route};
use secrecy::ExposeSecret;

use crate::Result;
use crate::catalog::{Adapter, Feature};
use crate::config::Config;
use crate::resolve::Resolved;
use crate::settings::Settings;
use crate::structured::Schema;
use crate::watch::Watch;

pub struct Plan {
    pub command: Command,
    pub adapter: Adapter,
    pub resolved: Resolved,
    pub backend: Backend,
    pub access: Access,
    pub system_prompt: Arc<str>,
    pub schema: Option<Arc<Schema>>,
}

impl Plan {
    fn new(
        config: &Config,
        adapter: Adapter,
        resolved: Resolved,
        schema: Option<Arc<Schema>>,
        watch: &Watch,
    ) -> Result<Self> {
        let system_prompt = prompt::assemble(&config.folders, &resolved.settings, schema.as_deref(), watch)?;
        Self::checked(config, adapter, resolved, system_prompt.into(), schema)
    }

    /// Another way to ask the same thing. Its files are not read again, as a pipe can be read only once.
    fn with_backend(&self, config: &Config, adapter: Adapter, resolved: Resolved) -> Result<Self> {
        Self::checked(config, adapter, resolved, Arc::clone(&self.system_prompt), self.schema.clone())
    }

    fn checked(
        config: &Config,
        adapter: Adapter,
        resolved: Resolved,
        system_prompt: Arc<str>,
        schema: Option<Arc<Schema>>,
    ) -> Result<Self> {
        capability::check(&adapter, &resolved)?;
        Self::assemble(config, adapter, resolved, system_prompt, schema)
    }

    /// Decides where the adapter may connect, and what it may write.
    fn assemble(
        config: &Config,
        adapter: Adapter,
        mut resolved: Resolved,
        system_prompt: Arc<str>,
        schema: Option<Arc<Schema>>,
    ) -> Result<Self> {
        let backend = Backend::choose(&adapter.manifest, &mut resolved)?;
        capability::check_required(&adapter, &resolved)?;
        environment::check_passed(&mut resolved)?;
        let access = Access::decide(config, &adapter, &resolved.settings, &backend)?;
        Ok(Self { command: Command::Run, adapter, resolved, backend, access, system_prompt, schema })
    }

    /// Starting over would repeat the changes already made, so the adapter retries just the model call.
    pub fn retries_in_place(&self) -> bool {
        self.settings().tools.can_write()
    }

    /// What the user is told before a request leaves this machine.
    pub fn announcement(&self) -> Option<String> {
        let endpoint = self.backend.endpoint.as_ref().filter(|endpoint| !endpoint.is_loopback())?;
        Some(format!("sending the request to {}://{endpoint}", endpoint.scheme()))
    }

    pub fn tokens_left(&self, used: Option<Usage>) -> Option<u64> {
        Some(self.settings().max_total_tokens?.0.saturating_sub(used.unwrap_or_default().total()))
    }

    pub fn max_steps(&self) -> u64 {
        self.settings().max_steps.map_or(limits::default_max_steps(self.settings().tools), |most| most.0)
    }

    pub fn settings(&self) -> &Settings {
        &self.resolved.settings
    }

    /// Refuses a request that the adapter would not get whole.
    pub fn admit(&self, request: &str) -> Result<()> {
        if request.len() <= environment::LONGEST_REQUEST || self.adapter.manifest.has(Feature::LargeRequest) {
            return Ok(());
        }
        Err(Kind::InputTooLarge
            .because(format!(
                "the request is {} bytes, and the adapter `{}` takes at most {}, as MOSAIC_REQUEST does",
                request.len(),
                self.adapter.name,
                environment::LONGEST_REQUEST
            ))
            .with_hint("have it read MOSAIC_REQUEST_FILE, and add `supports = [\"large_request\"]` to its manifest"))
    }

    pub fn add_secrets_to(&self, redactor: &mut Redactor) {
        if let Some(key) = &self.backend.key {
            redactor.add_key(key.value.expose_secret());
        }
        if let Some(proxy) = &self.backend.proxy {
            redactor.add_proxy(proxy);
        }
        self.settings().headers.0.values().for_each(|value| redactor.add_header_value(value));
    }
}
