//! `mosaic run --dry-run`: what would run, and why.

use std::collections::BTreeMap;
use std::path::Path;

use mosaic_contract::redact::{self, MARKER};
use mosaic_contract::vars;
use serde::Serialize;

use crate::cli::RunArguments;
use crate::config::Config;
use crate::output::{Paint, Stdout, Table};
use crate::plan::environment::{self, Job, Places};
use crate::plan::{Confinement, Route};
use crate::resolve::Source;
use crate::run::Run;
use crate::settings::SETTINGS;
use crate::{Result, json};

/// Stands for the folder that each attempt makes.
const SCRATCH: &str = "<scratch>";

/// What `mosaic run --dry-run --json` prints. Secrets are masked.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct DryRun {
    /// The version of this format.
    version: u32,
    config: Option<String>,
    settings: Vec<Setting>,
    executable: String,
    environment: BTreeMap<String, String>,
    sandbox: Confinement,
    /// What the adapter may write.
    writes: Vec<String>,
    /// The TCP ports that it may connect to. Null is any.
    ports: Option<Vec<u16>>,
    /// Each fallback's profile, with its backend's settings.
    fallbacks: Vec<Fallback>,
    system_prompt: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Setting {
    key: &'static str,
    value: Option<String>,
    source: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Fallback {
    profile: String,
    adapter: String,
    model: Option<String>,
    base_url: Option<String>,
    /// The variable that its key comes from, if it has one.
    key: Option<String>,
}

pub fn show(
    arguments: &RunArguments,
    config: &Config,
    route: &Route,
    run: &mut Run,
    stdout: &mut Stdout,
) -> Result<()> {
    // A dry run needs no request, but one that is named is checked.
    let mut request = "(from stdin)".to_owned();
    if arguments.request.names_a_request() {
        let text = run.read_request(&arguments.request, route)?;
        route.admit(&text)?;
        request = format!("({} bytes)", text.len());
    }
    let dry_run = DryRun::of(config, route, &request, run);
    if arguments.common.json {
        stdout.write_json(&dry_run, &run.watch)
    } else {
        stdout.write(dry_run.text().as_bytes(), &run.watch)
    }
}

impl DryRun {
    fn of(config: &Config, route: &Route, request: &str, run: &Run) -> Self {
        let plan = &route.first.plan;
        let access = &plan.access;
        let shown = |path: &Path| run.redactor.redact(&path.to_string_lossy());
        // The redactor alone would leave the short ones among these.
        let masked = |name: &str, value: &str| match name {
            vars::HEADERS => {
                json::line(&plan.settings().headers.0.keys().map(|name| (name, MARKER)).collect::<BTreeMap<_, _>>())
            }
            _ if redact::is_secret_name(name) => MARKER.to_owned(),
            _ => run.redactor.redact(value),
        };
        let settings = SETTINGS.iter().map(|setting| {
            let mut value = plan.settings().shown(setting.key).map(|value| masked(&setting.variable(), &value));
            let mut source =
                plan.resolved.sources.get(setting.key).filter(|_| value.is_some()).map(ToString::to_string);
            if let Some(key) = plan
                .backend
                .key
                .as_ref()
                .filter(|key| setting.key == "api_key_env" && Some(&key.variable) != value.as_ref())
            {
                (value, source) = (Some(key.variable.clone()), Some(Source::Manifest.to_string()));
            }
            if setting.key == "max_steps" && value.is_none() {
                (value, source) = (Some(plan.max_steps().to_string()), Some(Source::Default.to_string()));
            }
            Setting { key: setting.key, value, source }
        });
        let job =
            Job { plan, request, run_id: &run.report.record.run_id, data_dir: access.data_dir.as_deref(), usage: None };
        let places = Places::new(Path::new(SCRATCH), job.data_dir);
        let environment = environment::build(&job, &places).into_iter().map(|(name, value)| {
            let name = name.to_string_lossy().into_owned();
            let value = masked(&name, &value.to_string_lossy());
            (name, value)
        });
        Self {
            version: 1,
            config: config.path.as_deref().map(shown),
            settings: settings.collect(),
            executable: shown(&plan.adapter.executable),
            environment: environment.collect(),
            sandbox: access.confinement,
            writes: access.all_writable(&places).map(shown).collect(),
            ports: access.ports.clone(),
            fallbacks: route
                .plans()
                .skip(1)
                .map(|plan| Fallback {
                    profile: plan.resolved.profile.clone().unwrap_or_default(),
                    adapter: plan.adapter.name.clone(),
                    model: plan.settings().model.clone(),
                    base_url: plan.settings().base_url.as_deref().map(|url| run.redactor.redact(url)),
                    key: plan.backend.key.as_ref().map(|key| key.variable.clone()),
                })
                .collect(),
            system_prompt: run.redactor.redact(&plan.system_prompt),
        }
    }

    fn text(&self) -> String {
        let one_line = |text: &str| text.replace('\n', "\\n");
        let mut settings = Table::new();
        for Setting { key, value, source } in &self.settings {
            let source = source.as_ref().map(|source| format!("  ({source})")).unwrap_or_default();
            settings.row([*key, &format!("{}{source}", value.as_deref().unwrap_or("-"))]);
        }
        let mut fallbacks = Table::new();
        for Fallback { profile, adapter, model, base_url, key } in &self.fallbacks {
            let key = key.as_ref().map_or_else(|| "no key".to_owned(), |variable| format!("key from {variable}"));
            fallbacks.row([
                profile.as_str(),
                adapter,
                model.as_deref().unwrap_or("-"),
                base_url.as_deref().unwrap_or("-"),
                &key,
            ]);
        }
        let environment = self.environment.iter().map(|(name, value)| format!("{name}={}\n", one_line(value)));
        let ports = match self.ports.as_deref() {
            None => "any TCP port".to_owned(),
            Some([]) => "no TCP port".to_owned(),
            Some(ports) => {
                format!("TCP ports {}", ports.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
            }
        };
        let sections = [
            ("Config file", self.config.clone().unwrap_or_default()),
            ("Settings", settings.text(Paint::new(false))),
            ("Executable", self.executable.clone()),
            ("Environment", environment.collect()),
            ("Sandbox", json::name(&self.sandbox)),
            ("May write", self.writes.join("\n")),
            ("May reach", ports),
            ("Fallbacks", fallbacks.text(Paint::new(false))),
            ("System prompt", self.system_prompt.clone()),
        ];
        let section = |(title, body): (&str, String)| {
            let body = if body.is_empty() { "(none)" } else { &body };
            body.lines().fold(format!("{title}\n"), |text, line| format!("{text}  {line}\n"))
        };
        sections.map(section).join("\n")
    }
}
