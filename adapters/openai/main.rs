//! Asks a model on any server that speaks OpenAI's Chat Completions.

mod advice;
mod dialect;
mod inventory;
mod provider;
mod wire;

use std::process::ExitCode;

use mosaic_adapter::{Adapter, Call, Failure, Finding, Reply, Settings, Tools};
use mosaic_chat::Client;

use dialect::Dialect;
use wire::Completions;

/// Less than this fits Ollama's smallest default context, even at one token a byte.
const SURE_TO_FIT_BYTES: usize = 4 << 10;

struct OpenAi;

impl Adapter for OpenAi {
    fn run(&self, call: &Call, reply: &mut Reply) -> Result<(), Failure> {
        let settings = &call.settings;
        let endpoint = provider::endpoint(settings)?;
        let provider = provider::name(settings, &endpoint);
        let wire = Completions::new(Dialect::new(provider.as_deref(), call)?);
        let client = Client::new(endpoint, settings)?;
        let outcome = mosaic_chat::ask(&client, &wire, call, reply);
        let has_tools = settings.tools != Tools::None;
        let may_be_long =
            has_tools || call.session.is_some() || call.system_prompt.len() + call.request.len() > SURE_TO_FIT_BYTES;
        if wire.is_ollama() && may_be_long {
            mosaic_chat::warn("Ollama's /v1 silently cuts a prompt that is too long; the ollama adapter prevents that");
        }
        outcome.map_err(|failure| advice::add(failure.into(), &client, &wire.dialect, settings))?;
        if has_tools && wire.is_llama_cpp() { inventory::require_tools(&client) } else { Ok(()) }
    }

    fn models(&self, settings: &Settings) -> Result<Vec<String>, Failure> {
        Client::briefly(provider::endpoint(settings)?, settings, |client| inventory::models(client, settings))?
    }

    fn doctor(&self, settings: &Settings) -> Result<Vec<Finding>, Failure> {
        Client::briefly(provider::endpoint(settings)?, settings, |client| inventory::doctor(client, settings))
    }
}

fn main() -> ExitCode {
    mosaic_adapter::main(OpenAi)
}
