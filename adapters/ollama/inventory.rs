//! The `models` and `doctor` commands.

use mosaic_adapter::{Failure, Finding, Kind};
use mosaic_chat::Client;
use serde::Deserialize;
use serde_json::json;

use crate::advise;
use crate::model::Model;
use crate::server::{Installed, Listed, Version};

/// Those that can chat, local ones first.
pub fn models(client: &Client, allows_cloud: bool) -> Result<Vec<String>, Failure> {
    let installed = Installed::on(client)?;
    let mut usable: Vec<_> = installed.iter().filter(|listed| allows_cloud || !listed.is_forwarded()).collect();
    usable.retain(|listed| can_chat(client, listed));
    usable.sort_by_key(|listed| listed.is_forwarded());
    Ok(usable.into_iter().map(|listed| listed.name.clone()).collect())
}

pub fn doctor(client: &Client, model: Option<&str>, allows_cloud: bool) -> Vec<Finding> {
    let with_fix = |mut failure: Failure| {
        failure.hint.get_or_insert_with(|| "check that --base-url is an Ollama server, and look at its log".into());
        failure
    };
    let finding =
        |check, outcome: Result<String, Failure>| Finding::of(check, outcome.map_err(advise).map_err(with_fix));
    let version = match Version::of(client) {
        Ok(version) => version,
        Err(failure) => return vec![finding("server", Err(failure))],
    };
    let model = match model {
        Some(name) => finding("model", Model::new(name, allows_cloud).and_then(|model| check_model(client, &model))),
        None => finding("models", check_any(client, allows_cloud)),
    };
    vec![
        finding("server", Ok(format!("{} answers", client.endpoint()))),
        finding("version", version.require_truncate(client).map(|()| format!("Ollama {}", version.version))),
        model,
    ]
}

fn check_model(client: &Client, model: &Model<'_>) -> Result<String, Failure> {
    if model.names_cloud() {
        return Ok(format!("`{}` runs in a cloud, and needs no installing", model.name));
    }
    let installed = Installed::on(client)?;
    installed.admit(model)?;
    match installed.iter().find(|listed| model.is(&listed.name)) {
        Some(listed) if can_chat(client, listed) => Ok(format!("`{}` is installed", listed.name)),
        Some(listed) => Err(Kind::UnsupportedCapability
            .because(format!("`{}` is installed, but cannot chat", listed.name))
            .with_hint("choose one of those that `mosaic models` lists")),
        None => Err(installed.lacks(client, model, None)),
    }
}

fn check_any(client: &Client, allows_cloud: bool) -> Result<String, Failure> {
    match &models(client, allows_cloud)?[..] {
        [] => Err(Kind::ModelNotFound
            .because("no model that can chat is installed")
            .with_hint("get one with `ollama pull MODEL`")),
        names => Ok(format!("installed: {}", names.join(", "))),
    }
}

fn can_chat(client: &Client, listed: &Listed) -> bool {
    #[derive(Deserialize)]
    struct Shown {
        capabilities: Option<Vec<String>>,
    }

    // Older servers say this only model by model, and would ask the cloud about a stub.
    let show = || client.look_up_with::<Shown>("/api/show", &json!({"model": listed.name})).ok()?.capabilities;
    match listed.capabilities.clone().or_else(|| (!listed.is_forwarded()).then(show)?) {
        Some(capabilities) => capabilities.iter().any(|capability| capability == "completion"),
        None => {
            !listed.name.contains("embed") && !listed.details["family"].as_str().is_some_and(|of| of.contains("bert"))
        }
    }
}
