//! The steps of a run, in their order. Every command that starts an adapter goes through these.

use crate::catalog::{self, Adapter};
use crate::config::Config;
use crate::plan::{Command, Plan, Route};
use crate::request::Sources;
use crate::resolve::{Choice, Layers, Resolved};
use crate::run::Run;
use crate::store::records::Records;
use crate::{Result, attempts, process, report};

impl Run {
    /// Resolves the settings and plans the run. From here on its deadline and secrets are known.
    pub fn plan(&mut self, config: &Config, choice: &Choice) -> Result<Route> {
        let layers = Layers::gather(config, choice)?;
        let (adapter, mut resolved) = self.resolve(config, &layers)?;
        if let Some(task) = &choice.task {
            resolved.restrict_to(task)?;
        }
        let route = Route::new(config, &layers, adapter, resolved, &self.watch)?;
        self.adopt(config, &route);
        route.first.plan.resolved.warnings.iter().for_each(|warning| self.warn(warning));
        Ok(route)
    }

    /// Takes a route as its own. Several runs can share one.
    pub fn adopt(&mut self, config: &Config, route: &Route) {
        self.limit_to(route.settings().timeout.limit());
        route.plans().for_each(|plan| plan.add_secrets_to(&mut self.redactor));
        self.report.record.describe(&route.first.plan);
        self.records = Records::of(config);
    }

    pub fn read_request(&mut self, sources: &Sources, route: &Route) -> Result<String> {
        let request = sources.read(route.settings(), &self.redactor, &self.watch)?;
        request.warnings.iter().for_each(|warning| self.warn(warning));
        Ok(request.text)
    }

    /// A whole run of a request that is at hand.
    pub fn ask(&mut self, config: &Config, choice: &Choice, request: &str) {
        let outcome = self.plan(config, choice).and_then(|route| attempts::answer(&route, request, self, None));
        self.conclude(outcome);
        self.record();
    }

    /// The response of a run that has concluded, or its failure under the name of its kind.
    pub fn into_answer(self) -> Result<String> {
        match self.report.error {
            Some(report::Error { mut failure, .. }) => {
                failure.message = failure.to_string();
                Err(failure)
            }
            None => Ok(self.redactor.redact(&String::from_utf8_lossy(&self.report.response.unwrap_or_default().0))),
        }
    }

    /// Plans and runs one of the adapter's other commands, and returns what it printed.
    pub fn command(&mut self, config: &Config, choice: &Choice, command: Command) -> Result<String> {
        let mut output = Vec::new();
        let outcome = Layers::gather(config, choice).and_then(|layers| {
            let (adapter, resolved) = self.resolve(config, &layers)?;
            let plan = Plan::for_command(config, adapter, resolved, command)?;
            plan.add_secrets_to(&mut self.redactor);
            self.limit_to(plan.settings().timeout.limit());
            self.report.record.describe(&plan);
            process::run(&plan, "", self, &mut output, None)
        });
        outcome.map_err(|failure| self.redactor.redact_failure(failure))?;
        Ok(self.redactor.redact(&String::from_utf8_lossy(&output)))
    }

    fn resolve(&mut self, config: &Config, layers: &Layers<'_>) -> Result<(Adapter, Resolved)> {
        let adapter = catalog::find_allowed(config, layers.adapter(), &self.watch).map_err(|failure| {
            if layers.names_an_adapter() || config.allows(layers.adapter()) {
                return failure;
            }
            failure.with_hint("it is the default; --adapter NAME and --model NAME:MODEL choose one that is in `allow`")
        })?;
        self.report.record.adapter = Some(adapter.name.clone());
        let mut resolved = layers.resolve(&adapter.manifest);
        self.limit_to(resolved.settings.timeout.limit());
        // Told first, since they may explain a refusal.
        resolved.warnings.drain(..).for_each(|warning| self.warn(&warning));
        Ok((adapter, resolved))
    }
}
