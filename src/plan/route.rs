//! Every backend that a run may try, planned before the first one starts.

use std::sync::Arc;

use mosaic_contract::{Failure, Tools};

use super::Plan;
use crate::catalog::{self, Adapter};
use crate::config::Config;
use crate::resolve::{Layers, Resolved};
use crate::settings::Settings;
use crate::structured::Schema;
use crate::watch::Watch;
use crate::{Result, invalid};

pub struct Route {
    pub first: Leg,
    pub fallbacks: Vec<Leg>,
}

/// One backend.
pub struct Leg {
    pub plan: Plan,
    /// How its bad answers are repaired, if they can be.
    pub repair: Option<Plan>,
}

impl Route {
    pub fn new(
        config: &Config,
        layers: &Layers<'_>,
        adapter: Adapter,
        resolved: Resolved,
        watch: &Watch,
    ) -> Result<Self> {
        let settings = &resolved.settings;
        if !settings.fallback.is_empty() && settings.tools.can_write() {
            return Err(invalid(format!("fallback cannot be used with tools = {}", settings.tools)).with_hint(
                "a second backend would find the first one's changes half made; --fallback \"\" turns it off",
            ));
        }
        if !settings.fallback.is_empty() && settings.session.is_some() {
            return Err(invalid("fallback cannot be used with a session")
                .with_hint("a conversation belongs to one backend; --fallback \"\" turns it off"));
        }
        let inline = resolved.inline_schema.as_ref().map(|text| Schema::compile(text.get(), "the task's schema"));
        let schema = inline.or_else(|| Some(Schema::load(settings.schema.as_ref()?, watch))).transpose()?.map(Arc::new);
        let mut plan = Plan::new(config, adapter, resolved.clone(), schema, watch)?;
        if plan.schema.as_ref().is_some_and(|schema| schema.has_no_keyword) {
            plan.resolved.warnings.push("the schema has no JSON Schema keyword, so any JSON matches it".to_owned());
        }
        let fallback = |profile: &str| {
            let layers = layers.of_fallback(profile)?;
            let adapter = catalog::find_allowed(config, layers.adapter(), watch)?;
            let resolved = layers.resolve_as_fallback(&adapter.manifest, &resolved);
            Leg::new(config, plan.with_backend(config, adapter, resolved)?)
        };
        let fallbacks = resolved
            .settings
            .fallback
            .iter()
            .map(|profile| fallback(profile).map_err(|failure| of_fallback(profile, failure)));
        Ok(Self { fallbacks: fallbacks.collect::<Result<_>>()?, first: Leg::new(config, plan)? })
    }

    /// The settings of the run as a whole.
    pub fn settings(&self) -> &Settings {
        self.first.plan.settings()
    }

    pub fn plans(&self) -> impl Iterator<Item = &Plan> {
        [&self.first].into_iter().chain(&self.fallbacks).map(|leg| &leg.plan)
    }

    pub fn admit(&self, request: &str) -> Result<()> {
        self.plans().try_for_each(|plan| plan.admit(request))
    }

    /// Whether text that has arrived may yet be thrown away.
    pub fn may_discard_text(&self) -> bool {
        let plan = &self.first.plan;
        plan.schema.is_some()
            || !self.fallbacks.is_empty()
            || (self.settings().retries.0 > 0 && !plan.retries_in_place())
    }
}

impl Leg {
    fn new(config: &Config, plan: Plan) -> Result<Self> {
        if plan.schema.is_none() || !plan.adapter.manifest.tools().contains(&Tools::None) {
            return Ok(Self { plan, repair: None });
        }
        let mut resolved = plan.resolved.clone();
        (resolved.settings.tools, resolved.settings.session) = (Tools::None, None);
        Ok(Self { repair: Some(plan.with_backend(config, plan.adapter.clone(), resolved)?), plan })
    }
}

fn of_fallback(profile: &str, mut failure: Failure) -> Failure {
    failure.message = format!("the fallback `{profile}`: {}", failure.message);
    failure
}
