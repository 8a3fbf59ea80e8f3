//! Making sure that the server will neither cut the prompt nor forward it.
//!
//! A server that understands `NAME:local` honours `truncate`, and refuses to forward that name. An
//! older one finds no such model. So one request proves both, and only its failure needs more.

use mosaic_adapter::{Failure, Kind};
use mosaic_chat::{CallFailure, Client};
use serde::Deserialize;
use serde_json::Value;

use crate::model::{self, Model};

const HONOURS_TRUNCATE: [u64; 3] = [0, 12, 6];
const UNDERSTANDS_LOCAL: [u64; 3] = [0, 18, 0];

/// Calls `ask` with a name for `model` under which that is safe, and again if the first was unknown.
pub fn ask_safely(
    client: &Client,
    model: &Model<'_>,
    mut ask: impl FnMut(&str) -> Result<(), CallFailure>,
) -> Result<(), Failure> {
    let Some(pinned) = model.pinned_local() else {
        // This name proves nothing, since an old server takes its suffix for an ordinary tag.
        let version = Version::of(client)?;
        version.require_truncate(client)?;
        if !model.allows_cloud && version.is_before(UNDERSTANDS_LOCAL) {
            Installed::on(client)?.admit(model)?;
        }
        return Ok(ask(model.name)?);
    };
    let Err(CallFailure { mut failure, was_accepted }) = ask(&pinned) else { return Ok(()) };
    failure.message = failure.message.replace(&pinned, model.name);
    if was_accepted || !may_be_the_name(&failure) {
        return Err(failure);
    }

    let version = Version::of(client).ok();
    version.iter().try_for_each(|version| version.require_truncate(client))?;
    let is_old = version.as_ref().is_some_and(|version| version.is_before(UNDERSTANDS_LOCAL));
    if !is_old && failure.kind != Kind::ModelNotFound {
        return Err(failure);
    }
    let Ok(installed) = Installed::on(client) else { return Err(failure) };
    match installed.admit(model)? {
        Some(_) if version.is_none() => Err(too_old(client, "does not say which Ollama it is")),
        Some(is_forwarded) if is_forwarded || is_old => Ok(ask(model.name)?),
        Some(_) => Err(failure),
        None => Err(installed.lacks(client, model, Some(failure))),
    }
}

/// An old server finds a second colon invalid, and some then say that no model was given.
fn may_be_the_name(failure: &Failure) -> bool {
    let says = |phrase| failure.message.contains(phrase);
    match failure.status {
        Some(404) => failure.kind == Kind::ModelNotFound,
        Some(400) => says("model is required") || says("invalid model name"),
        _ => false,
    }
}

#[derive(Deserialize)]
pub struct Version {
    pub version: String,
}

impl Version {
    pub fn of(client: &Client) -> Result<Self, Failure> {
        client.look_up("/api/version")
    }

    /// A pre-release comes before its release, and a version that cannot be read before all.
    fn is_before(&self, release: [u64; 3]) -> bool {
        let numbers = self.version.trim_start_matches('v').split(['.', '-', '+']).map_while(|part| part.parse().ok());
        let numbers: Vec<u64> = numbers.take(3).collect();
        numbers[..] < release[..] || (numbers == release && self.version.contains("-rc"))
    }

    pub fn require_truncate(&self, client: &Client) -> Result<(), Failure> {
        if self.is_before(HONOURS_TRUNCATE) {
            return Err(too_old(client, &format!("is Ollama {}", self.version)));
        }
        Ok(())
    }
}

fn too_old(client: &Client, what: &str) -> Failure {
    let [major, minor, patch] = HONOURS_TRUNCATE;
    Kind::UnsupportedCapability
        .because(format!("{} {what}, and so may cut a long prompt without saying so", client.endpoint()))
        .with_hint(format!("upgrade to Ollama {major}.{minor}.{patch} or later"))
}

#[derive(Deserialize)]
pub struct Installed {
    models: Option<Vec<Listed>>,
}

#[derive(Deserialize)]
pub struct Listed {
    pub name: String,
    remote_host: Option<String>,
    pub capabilities: Option<Vec<String>>,
    #[serde(default)]
    pub details: Value,
}

impl Listed {
    pub fn is_forwarded(&self) -> bool {
        self.remote_host.as_ref().is_some_and(|host| !host.is_empty()) || Model::new(&self.name, false).is_err()
    }
}

impl Installed {
    pub fn on(client: &Client) -> Result<Self, Failure> {
        client.look_up("/api/tags")
    }

    pub fn iter(&self) -> impl Iterator<Item = &Listed> {
        self.models.iter().flatten()
    }

    /// Refuses a stub for a model in a cloud, unless that is allowed. Returns whether `model` is one,
    /// or `None` if it is not installed.
    pub fn admit(&self, model: &Model<'_>) -> Result<Option<bool>, Failure> {
        match self.iter().filter(|listed| model.is(&listed.name)).map(Listed::is_forwarded).max() {
            Some(true) if !model.allows_cloud => Err(model::forwarded(model.name)),
            is_forwarded => Ok(is_forwarded),
        }
    }

    pub fn lacks(&self, client: &Client, model: &Model<'_>, refusal: Option<Failure>) -> Failure {
        let names: Vec<_> = self.iter().map(|listed| listed.name.as_str()).collect();
        let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        let mut failure = match refusal {
            Some(refusal) if refusal.kind == Kind::ModelNotFound => refusal,
            // Its words were about the suffix, and would mislead.
            _ => Kind::ModelNotFound.because(format!("{} has no model `{}`", client.endpoint(), model.name)),
        };
        failure.message += &format!("; installed: {names}");
        failure.with_hint(format!("get it with `ollama pull {}`, or choose another with --model", model.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_as_numbers() {
        let is_too_old = |text: &str| Version { version: text.to_owned() }.is_before(HONOURS_TRUNCATE);
        assert!(["0.12.5", "0.9.9", "0.12.6-rc0", "0.0.0", "dev", ""].into_iter().all(is_too_old));
        assert!(!["0.12.6", "0.12.10", "v0.24.0", "0.13.0-rc1", "0.12.6-3-gabc", "1.0"].into_iter().any(is_too_old));
    }
}
