//! Finds what is on this machine, through each adapter's manifest and its own commands.

use std::fmt;

use mosaic_contract::endpoint::Endpoint;

use crate::Result;
use crate::catalog::{self, Adapter, Feature, Network};
use crate::commands::{Context, findings, models};
use crate::config::Config;
use crate::plan::Command;
use crate::resolve::Choice;

/// A local model, or an installed runtime.
pub struct Offer {
    pub adapter: String,
    pub provider: Option<String>,
    pub model: Option<String>,
    /// Whether a run would work with nothing more.
    pub is_ready: bool,
}

impl Offer {
    /// A listed name may carry a tag that can be left out.
    pub fn has(&self, model: &str) -> bool {
        self.model.as_ref().is_some_and(|own| own == model || own.strip_prefix(model) == Some(":latest"))
    }
}

impl fmt::Display for Offer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.model {
            Some(model) => write!(f, "{model}, on {}", self.provider.as_ref().unwrap_or(&self.adapter)),
            None if self.is_ready => write!(f, "the {} runtime", self.adapter),
            None => write!(f, "the {} runtime, which needs a model, a key or a login", self.adapter),
        }
    }
}

pub struct Scout<'a> {
    pub context: &'a Context,
    pub config: &'a Config,
}

impl Scout<'_> {
    /// Local models first.
    pub fn offers(&self, choice: &Choice) -> Vec<Offer> {
        let installed =
            self.config.allow.iter().filter_map(|name| catalog::find(self.config, name, &self.context.watch).ok());
        let of_adapter = |adapter: Adapter| {
            let mut choice = choice.clone();
            (choice.flags.adapter, choice.flags.model) = (Some(adapter.name.clone()), None);
            match adapter.manifest.network {
                // Such an adapter has no model behind it.
                Network::None => Vec::new(),
                _ if adapter.manifest.has(Feature::Login) => self.runtime(&adapter, &choice).into_iter().collect(),
                _ => self.local_models(&adapter, choice),
            }
        };
        let mut offers: Vec<_> = installed.flat_map(of_adapter).collect();
        offers.sort_by_key(|offer| offer.model.is_none());
        offers
    }

    /// What the chosen backend lists, and whether that is on this machine.
    pub fn models(&self, choice: &Choice) -> (Result<Vec<String>>, bool) {
        let mut run = self.context.begin_quietly();
        let listed = run.command(self.config, choice, Command::Models).map(|listed| models::names_in(&listed));
        (listed, run.report.record.endpoint.is_some_and(|address| address.is_loopback))
    }

    fn local_models(&self, adapter: &Adapter, mut choice: Choice) -> Vec<Offer> {
        let is_local =
            |url: Option<&String>| url.is_some_and(|url| Endpoint::parse(url).is_ok_and(|url| url.is_loopback()));
        let manifest = &adapter.manifest;
        let own = (manifest.network == Network::Local || is_local(manifest.base_url.as_ref())).then_some(None);
        let providers = manifest.providers.iter().filter(|(_, provider)| is_local(provider.base_url.as_ref()));
        // Whatever listens on one of these ports is not yet known to deserve the user's key.
        choice.flags.api_key_env = Some(String::new());
        let mut offers = Vec::new();
        for provider in own.into_iter().chain(providers.map(|(name, _)| Some(name.clone()))) {
            choice.flags.provider.clone_from(&provider);
            let offer = |model| Offer {
                adapter: adapter.name.clone(),
                provider: provider.clone(),
                model: Some(model),
                is_ready: true,
            };
            offers.extend(self.models(&choice).0.into_iter().flatten().map(offer));
        }
        offers
    }

    /// By the contract, the first finding says whether the runtime is there.
    fn runtime(&self, adapter: &Adapter, choice: &Choice) -> Option<Offer> {
        let output = self.context.begin_quietly().command(self.config, choice, Command::Doctor).ok()?;
        let found: Vec<_> = findings::parse(&output).flatten().collect();
        let is_ready = found.iter().all(|finding| finding.ok) && adapter.manifest.requires.is_empty();
        found.first()?.ok.then(|| Offer { adapter: adapter.name.clone(), provider: None, model: None, is_ready })
    }
}
