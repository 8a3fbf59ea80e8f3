//! An adapter's environment, built from nothing.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use mosaic_contract::{CONTRACT_VERSION, Tools, Usage, vars};
use secrecy::ExposeSecret;

use super::Plan;
use crate::resolve::Resolved;
use crate::settings::{SETTINGS, Span};
use crate::{Result, input, invalid, json};

/// What the kernel allows one variable, less its name.
pub const LONGEST_REQUEST: usize = (128 << 10) - vars::REQUEST.len() - "=\0".len();

const ALWAYS_PASSED: [&str; 5] = ["PATH", "LANG", "TZ", "SSL_CERT_FILE", "SSL_CERT_DIR"];
const DISPATCHER_ONLY: [&str; 5] =
    ["MOSAIC_CONFIG", "MOSAIC_PROFILE", "MOSAIC_ADAPTERS_DIR", "MOSAIC_CONTRACTS_DIR", "MOSAIC_STATE_DIR"];

/// The files and folders of one attempt.
pub struct Places {
    pub request: PathBuf,
    pub system_prompt: PathBuf,
    pub schema: PathBuf,
    pub temporary: PathBuf,
    pub home: PathBuf,
    pub data: PathBuf,
}

impl Places {
    /// `data` is the lasting folder, if it can be used. Otherwise one in `scratch` stands in.
    pub fn new(scratch: &Path, data: Option<&Path>) -> Self {
        Self {
            request: scratch.join("request"),
            system_prompt: scratch.join("system-prompt"),
            schema: scratch.join("schema.json"),
            temporary: scratch.join("tmp"),
            home: scratch.join("home"),
            data: data.map_or_else(|| scratch.join("data"), Path::to_owned),
        }
    }
}

/// One start of an adapter.
pub struct Job<'a> {
    pub plan: &'a Plan,
    pub request: &'a str,
    pub run_id: &'a str,
    /// Absent when it cannot be used.
    pub data_dir: Option<&'a Path>,
    /// What earlier attempts have used.
    pub usage: Option<Usage>,
}

pub fn build(job: &Job<'_>, places: &Places) -> BTreeMap<OsString, OsString> {
    let Job { plan, request, run_id, .. } = *job;
    let settings = plan.settings();
    let passed = std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(|name| is_passed(plan, name)));
    let mut environment: BTreeMap<_, _> = passed.collect();
    let mut set = |name: &str, value: Option<OsString>| environment.extend(value.map(|value| (name.into(), value)));

    let user_home = input::path_variable("HOME").filter(|_| settings.tools == Tools::Shell);
    for (name, path) in [
        (vars::REQUEST_FILE, &places.request),
        (vars::SYSTEM_PROMPT_FILE, &places.system_prompt),
        (vars::DATA_DIR, &places.data),
        (vars::WORKSPACE, &plan.access.workspace),
        ("TMPDIR", &places.temporary),
        ("HOME", user_home.as_ref().unwrap_or(&places.home)),
    ] {
        set(name, Some(path.into()));
    }
    set(vars::SCHEMA_FILE, plan.schema.as_ref().map(|_| places.schema.clone().into()));
    set(vars::SESSION_DIR, plan.access.session_dir.clone().map(OsString::from));
    let writable: Vec<_> = plan.access.writable.iter().map(|path| path.as_os_str()).collect();
    set(vars::WRITABLE, Some(writable.join("\n".as_ref())).filter(|paths| !paths.is_empty()));

    let seconds = |span: Span| span.limit().map(|limit| limit.as_secs_f64().to_string());
    for (name, text) in [
        (vars::REQUEST, (request.len() <= LONGEST_REQUEST).then(|| request.to_owned())),
        (vars::ADAPTER, Some(plan.adapter.name.clone())),
        (vars::PROVIDER, Some(settings.provider.clone().unwrap_or_default())),
        (vars::MODEL, Some(settings.model.clone().unwrap_or_default())),
        (vars::COMMAND, Some(json::name(&plan.command))),
        (vars::CONTRACT, Some(CONTRACT_VERSION.to_string())),
        (vars::RUN_ID, Some(run_id.to_owned())),
        (vars::EVENTS_FD, Some(vars::EVENTS_DESCRIPTOR.to_string())),
        (vars::API_KEY, plan.backend.key.as_ref().map(|key| key.value.expose_secret().to_owned())),
        (vars::TIMEOUT, seconds(settings.timeout)),
        (vars::ATTEMPT_TIMEOUT, seconds(settings.attempt_timeout)),
        (vars::RETRIES, Some(if plan.retries_in_place() { settings.retries.0 } else { 0 }.to_string())),
        (vars::MAX_TOTAL_TOKENS, plan.tokens_left(job.usage).map(|left| left.to_string())),
        (vars::MAX_STEPS, Some(plan.max_steps().to_string())),
        (vars::BASE_URL, settings.shown("base_url")),
        (vars::HEADERS, settings.shown("headers")),
        (vars::OPTIONS, settings.shown("options")),
        (vars::PROXY, settings.shown("proxy")),
        (vars::TRUSTED_HOSTS, settings.shown("trusted_hosts")),
        (vars::EFFORT, settings.shown("effort")),
        (vars::TEMPERATURE, settings.shown("temperature")),
        (vars::TOOLS, settings.shown("tools")),
        (vars::MAX_OUTPUT_TOKENS, settings.shown("max_output_tokens")),
        (vars::MAX_RESPONSE_BYTES, settings.shown("max_response_bytes")),
    ] {
        set(name, text.map(OsString::from));
    }
    environment
}

/// Whether the adapter gets the caller's value of this variable.
pub fn is_passed(plan: &Plan, name: &str) -> bool {
    let own_prefix = || format!("MOSAIC_{}_", plan.adapter.name.to_uppercase().replace('-', "_"));
    let is_wanted = ALWAYS_PASSED.contains(&name)
        || name.starts_with("LC_")
        || (name.starts_with("MOSAIC_") && name.starts_with(&own_prefix()))
        || plan.settings().pass_env.iter().any(|passed| passed == name);
    is_wanted && !is_ours(name)
}

/// Whether Mosaic gives this name a meaning, so that the caller's value must not reach the adapter.
pub fn is_ours(name: &str) -> bool {
    matches!(name, "HOME" | "TMPDIR")
        || vars::ALL.contains(&name)
        || DISPATCHER_ONLY.contains(&name)
        || (name.starts_with("MOSAIC_") && SETTINGS.iter().any(|setting| setting.variable() == name))
}

pub(super) fn is_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

pub(super) fn check_passed(resolved: &mut Resolved) -> Result<()> {
    for name in &resolved.settings.pass_env {
        if !is_variable_name(name) {
            // Not quoted, as NAME=VALUE would show the value.
            return Err(invalid("pass_env takes the names of variables, with no value or pattern")
                .with_hint("set the variable in Mosaic's own environment, and give its name"));
        }
        if is_ours(name) {
            resolved.warnings.push(format!("pass_env cannot pass {name}, which Mosaic itself defines"));
        }
    }
    Ok(())
}
