//! Which model pi is to ask, and where.

use mosaic_adapter::{Endpoint, Failure, Kind, Settings};
use mosaic_chat::Provider;

/// The provider that stands for a `base_url` that was given alone.
const COMPATIBLE: &str = "mosaic";
pub const CHAT_COMPLETIONS: &str = "openai-completions";

#[derive(Clone)]
pub struct Target {
    pub provider: String,
    pub model: String,
    /// Set when it is not the provider's own. There pi knows better: the path can differ by model.
    pub endpoint: Option<Endpoint>,
    /// What messages call the server.
    pub source: String,
    /// The variable that the provider's key is taken from.
    pub key_variable: Option<String>,
    pub entry: Entry,
    pub effort: Option<String>,
    pub temperature: Option<f64>,
    pub max_output_tokens: Option<u64>,
}

/// Where pi's description of the model comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// Its catalogue, which knows the model's limits and quirks.
    Catalogue,
    /// Its catalogue, less the context size, by which pi would leave no room for an answer.
    Unbounded { max_tokens: u64 },
    /// This adapter. pi would take an id that it does not know for a pattern.
    Declared { api: String, base_url: String },
}

impl Target {
    pub fn new(settings: &Settings) -> Result<Self, Failure> {
        let model = settings.required_model()?.to_owned();
        let (provider, entry) = match (&settings.provider, &settings.endpoint) {
            (Some(provider), _) => (provider.to_lowercase(), Entry::Catalogue),
            (None, Some(endpoint)) => {
                (COMPATIBLE.into(), Entry::Declared { api: CHAT_COMPLETIONS.into(), base_url: endpoint.url().into() })
            }
            (None, None) => {
                return Err(Kind::InvalidConfig
                    .because(format!("pi needs a provider or a base_url for the model {model}"))
                    .with_hint(
                        "add --provider, such as anthropic or openai, or --base-url http://127.0.0.1:11434/v1",
                    ));
            }
        };
        Ok(Self {
            source: settings.endpoint.as_ref().map_or_else(|| provider.clone(), Endpoint::to_string),
            endpoint: other_endpoint(settings).cloned(),
            key_variable: listed_provider(settings).map(|listed| listed.api_key_env),
            provider,
            model,
            entry,
            effort: settings.effort.clone(),
            temperature: settings.temperature,
            max_output_tokens: settings.max_output_tokens,
        })
    }

    /// Whether pi knows nothing of the provider but what this adapter tells it.
    pub fn is_compatible_endpoint(&self) -> bool {
        self.provider == COMPATIBLE
    }
}

/// The endpoint, unless it is the provider's own.
pub fn other_endpoint(settings: &Settings) -> Option<&Endpoint> {
    let is_own =
        |endpoint: &Endpoint| listed_provider(settings).is_some_and(|listed| listed.base_url == endpoint.url());
    settings.endpoint.as_ref().filter(|endpoint| !is_own(endpoint))
}

fn listed_provider(settings: &Settings) -> Option<Provider> {
    let name = settings.provider.as_ref()?.to_lowercase();
    mosaic_chat::providers_in(include_str!("adapter.toml")).remove(&name)
}
