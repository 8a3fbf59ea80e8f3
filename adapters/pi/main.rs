//! The adapter for the pi coding agent, driven through its RPC mode.

mod catalogue;
mod conversation;
mod protocol;
mod setup;
mod target;

use std::process::ExitCode;

use mosaic_adapter::runtime::{Checkup, Credential, Launch, Login, Program, Rules, Version, listed_models};
use mosaic_adapter::{Adapter, Call, Failure, Finding, Kind, Reply, Settings};
use mosaic_chat::Client;
use serde_json::Value;

use catalogue::Catalogue;
use protocol::{Outcome, Prompt, Rpc};
use target::{Target, other_endpoint};

const LOGIN_FILE: &str = "auth.json";
const MODELS_PATH: &str = "/models";

const PI: Program = Program {
    name: "pi",
    package: "@earendil-works/pi-coding-agent",
    pinned: Version(1, 10, 0),
    // The first with `--no-mcp`.
    oldest: Version(1, 0, 4),
    oldest_node: Version(22, 19, 0),
};

struct Pi;

impl Adapter for Pi {
    fn run(&self, call: &Call, reply: &mut Reply) -> Result<(), Failure> {
        let settings = &call.settings;
        let credential = credential(settings)?;
        let mut target = Target::new(settings)?;
        let stored = conversation::load(call)?;
        loop {
            let mut launch = Launch::new(&PI, settings)?;
            setup::configure(&mut launch, call, &target, &credential)?;
            let earlier = conversation::restore(&mut launch, call, &stored)?;
            let bytes = earlier + call.request.len() + call.system_prompt.len();
            let prompt = Prompt { request: &call.request, bytes, is_resumed: !stored.is_empty() };
            let outcome = launch.run(Rpc::new(&target, prompt, Rules::of(settings)), call, reply);
            match (outcome.map_err(|failure| credential.advise(&PI, failure))?, &call.session) {
                (Outcome::Answered, None) => return Ok(()),
                (Outcome::Answered, Some(session)) => return conversation::save(&launch, session, &stored),
                // Only an entry of the catalogue is ever replaced, so this happens once at most.
                (Outcome::Restart(entry), _) => target.entry = entry,
            }
        }
    }

    fn models(&self, settings: &Settings) -> Result<Vec<String>, Failure> {
        let credential = credential(settings)?;
        if let Some(endpoint) = other_endpoint(settings) {
            return listed_models(Client::look_up_once(endpoint, settings, MODELS_PATH));
        }
        let provider = required_provider(settings)?;
        if matches!(credential, Credential::Missing) {
            return Err(PI.no_credential());
        }
        let mut launch = Launch::new(&PI, settings)?;
        setup::prepare(&mut launch, &provider, Value::Null, &credential)?;
        launch.command().arg("--no-session");
        launch.query(Catalogue { provider: &provider })
    }

    fn doctor(&self, settings: &Settings) -> Result<Vec<Finding>, Failure> {
        let mut checkup = Checkup::new(&PI, settings, credential(settings).as_ref().map_err(Failure::clone));
        match settings.endpoint.as_ref().map(|endpoint| Client::look_up_once(endpoint, settings, MODELS_PATH)) {
            Some(listing) => checkup.add_server(listing, other_endpoint(settings).is_none()),
            None => checkup.findings.push(Finding::of("provider", required_provider(settings))),
        }
        // `doctor` is not told whether runs will have tools, so this is only a remark.
        if let Some(runtime) = checkup.findings.first_mut().filter(|runtime| runtime.ok) {
            let remark = |(tool, program)| format!("; its {tool} tool is off, as {program} is not on PATH");
            runtime.detail.extend(setup::missing_searchers().map(remark));
        }
        Ok(checkup.findings)
    }

    fn login(&self, settings: &Settings) -> Result<(), Failure> {
        let provider = required_provider(settings)?;
        let (mut launch, login) = (Launch::new(&PI, settings)?, Login::create(settings, LOGIN_FILE)?);
        let config_dir = launch.config_dir();
        // The file holds every provider's login, and pi adds to it.
        login.link_into(&config_dir)?;
        launch.set("PI_CODING_AGENT_DIR", config_dir).share_certificates();
        launch.command().args(["auth", "login", &provider, "--no-browser"]);
        launch.sign_in()
    }
}

fn credential(settings: &Settings) -> Result<Credential<'_>, Failure> {
    let provider = settings.provider.as_deref().unwrap_or_default().to_lowercase();
    // pi runs a key that begins with `!` as a command, and a model that can write could have left one.
    let is_command = |entry: &Value| entry["key"].as_str().is_some_and(|key| key.trim_start().starts_with('!'));
    let fits = |logins: &Value| {
        logins.as_object().is_some_and(|logins| logins.contains_key(&provider) && !logins.values().any(is_command))
    };
    let is_own_endpoint = other_endpoint(settings).is_none();
    let credential = Credential::choose(&PI, settings, is_own_endpoint, LOGIN_FILE, fits)?;
    // This login names its own server, which pi puts before any that it is given.
    if provider == "github-copilot" && !is_own_endpoint && credential.login().is_some() {
        return Err(Kind::UnsupportedCapability
            .because("pi sends a github-copilot login to GitHub's server, whatever base_url says")
            .with_hint("leave out --base-url, or the option `login`"));
    }
    Ok(credential)
}

fn required_provider(settings: &Settings) -> Result<String, Failure> {
    let provider = settings.provider.as_deref().filter(|name| !name.starts_with('-')).map(str::to_lowercase);
    provider.ok_or_else(|| {
        Kind::InvalidConfig.because("pi needs a provider").with_hint("add --provider, such as openai or github-copilot")
    })
}

fn main() -> ExitCode {
    mosaic_adapter::main(Pi)
}
