//! What an adapter can be asked for besides an answer.

use std::time::Duration;

use mosaic_contract::{Kind, Tools};
use serde::Serialize;

use super::Plan;
use crate::catalog::{Adapter, Feature};
use crate::config::Config;
use crate::resolve::{Resolved, Source};
use crate::{Result, json};

/// How long a list of models or of findings may take, unless a flag says. A run's timeout is far too long.
const QUESTION_TIME: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Command {
    Run,
    Models,
    Doctor,
    Login,
}

impl Plan {
    /// A command gets the run's backend, but no prompt, tools or conversation.
    pub fn for_command(
        config: &Config,
        mut adapter: Adapter,
        mut resolved: Resolved,
        command: Command,
    ) -> Result<Self> {
        let feature = match command {
            Command::Run => None,
            Command::Models => Some(Feature::Models),
            Command::Doctor => Some(Feature::Doctor),
            Command::Login => Some(Feature::Login),
        };
        if feature.is_some_and(|feature| !adapter.manifest.has(feature)) {
            return Err(Kind::UnsupportedCapability
                .because(format!("the adapter `{}` has no `{}` command", adapter.name, json::name(&command)))
                .with_hint("`mosaic adapters` shows what each supports"));
        }
        (resolved.settings.tools, resolved.settings.session) = (Tools::None, None);
        if command != Command::Login && resolved.sources.get("timeout") != Some(&Source::Flag) {
            resolved.settings.timeout = resolved.settings.timeout.at_most(QUESTION_TIME);
        }
        adapter.manifest.requires.retain(|key| key == "base_url" && command != Command::Login);
        let mut plan = Self::assemble(config, adapter, resolved, "".into(), None)?;
        plan.command = command;
        if command == Command::Login {
            // It talks to a sign-in service, and may listen for the browser's answer.
            plan.access.ports = None;
        }
        Ok(plan)
    }
}
