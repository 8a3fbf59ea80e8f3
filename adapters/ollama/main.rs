//! Asks a model on an Ollama server, through `/api/chat`.

mod inventory;
mod model;
mod server;
mod wire;

use std::process::ExitCode;

use mosaic_adapter::{Adapter, Call, Endpoint, Failure, Finding, Kind, Reply, Settings};
use mosaic_chat::Client;
use mosaic_contract::endpoint::{self, Reach};
use serde_json::Value;

use model::Model;
use wire::Chat;

/// For a run by hand. The dispatcher takes it from the manifest.
const DEFAULT_URL: &str = "http://127.0.0.1:11434";

struct Ollama;

impl Adapter for Ollama {
    fn run(&self, call: &Call, reply: &mut Reply) -> Result<(), Failure> {
        let settings = &call.settings;
        if let Some(provider) = settings.provider.as_ref().filter(|name| !name.eq_ignore_ascii_case("ollama")) {
            mosaic_chat::warn(&format!("the ollama adapter has no providers, so `{provider}` is not used"));
        }
        let model = Model::new(settings.required_model()?, allows_cloud(settings)?)?;
        let client = Client::new(endpoint(settings)?, settings)?;
        let ask = |name: &str| mosaic_chat::ask(&client, &Chat::new(name, settings, model.allows_cloud), call, reply);
        server::ask_safely(&client, &model, ask).map_err(advise)
    }

    fn models(&self, settings: &Settings) -> Result<Vec<String>, Failure> {
        let allows_cloud = allows_cloud(settings)?;
        Client::briefly(endpoint(settings)?, settings, |client| inventory::models(client, allows_cloud))?
            .map_err(advise)
    }

    fn doctor(&self, settings: &Settings) -> Result<Vec<Finding>, Failure> {
        let (model, allows_cloud) = (settings.model.as_deref(), allows_cloud(settings)?);
        Client::briefly(endpoint(settings)?, settings, |client| inventory::doctor(client, model, allows_cloud))
    }
}

fn allows_cloud(settings: &Settings) -> Result<bool, Failure> {
    let allows = settings.options.get(wire::CLOUD_OPTION).map_or(Some(false), Value::as_bool);
    allows.ok_or_else(|| Kind::InvalidConfig.because("the option `cloud` must be true or false"))
}

fn endpoint(settings: &Settings) -> Result<Endpoint, Failure> {
    let endpoint = settings.endpoint.clone().map_or_else(|| Endpoint::parse(DEFAULT_URL), Ok)?;
    endpoint::permit(&endpoint, Reach::Local, &settings.trusted_hosts)?;
    Ok(endpoint)
}

/// Adds the next step, where it is particular to Ollama.
fn advise(failure: Failure) -> Failure {
    let hint = match (failure.kind, failure.status) {
        (Kind::AuthFailed, _) if failure.message.contains("cloud is disabled") => {
            "choose a local model, or start Ollama without OLLAMA_NO_CLOUD"
        }
        _ if failure.hint.is_some() => return failure,
        (Kind::EndpointUnreachable, _) => {
            "start Ollama with `ollama serve`, or say where it runs with --base-url or OLLAMA_HOST"
        }
        (Kind::EndpointRefused, Some(404 | 405)) => "check that --base-url is an Ollama server, without /api or /v1",
        (Kind::InputTooLarge, _) => "shorten the request, or raise the context with --option num_ctx=TOKENS",
        (Kind::ResponseTruncated, _) => "raise --max-output-tokens, or the context with --option num_ctx=TOKENS",
        (Kind::UnsupportedCapability, _) if failure.message.contains("support tools") => {
            "choose a model for which `ollama show MODEL` lists tools, or use --tools none"
        }
        (Kind::UnsupportedCapability, _) => "`ollama show MODEL` lists what a model can do; --effort needs thinking",
        _ => return failure,
    };
    failure.with_hint(hint)
}

fn main() -> ExitCode {
    mosaic_adapter::main(Ollama)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_default_address_is_the_manifests() {
        assert!(include_str!("adapter.toml").contains(&format!("\nbase_url = \"{}\"\n", super::DEFAULT_URL)));
    }
}
