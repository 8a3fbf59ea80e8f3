//! The adapter for Claude Code, driven through its stream of JSON.

mod catalogue;
mod conversation;
mod protocol;
mod setup;

use std::process::ExitCode;

use mosaic_adapter::runtime::{Checkup, Credential, Login, Program, Rules, Turn, Version, listed_models};
use mosaic_adapter::{Adapter, Call, Endpoint, Failure, Finding, Reply, Settings, Tools};
use mosaic_chat::Client;
use serde_json::Value;

use catalogue::Catalogue;
use protocol::Stream;

const CLAUDE: Program = Program {
    name: "claude",
    package: "@anthropic-ai/claude-code",
    pinned: Version(2, 1, 358),
    oldest: Version(2, 1, 300),
    oldest_node: Version(18, 0, 0),
};
const OWN_URL: &str = "https://api.anthropic.com";
const LOGIN_FILE: &str = ".credentials.json";
const MODELS_PATH: &str = "/v1/models";

struct Claude;

impl Adapter for Claude {
    fn run(&self, call: &Call, reply: &mut Reply) -> Result<(), Failure> {
        let settings = &call.settings;
        let credential = credential(settings)?;
        let stored = conversation::load(call)?;
        let mut launch = setup::headless(settings, &credential)?;
        setup::configure(&mut launch, call)?;
        conversation::restore(&mut launch, call, &stored)?;
        let has_login = credential.login().is_some();
        launch.set_disposable(settings.tools == Tools::None && call.session.is_none() && !has_login);
        let source = settings.endpoint.as_ref().map_or_else(|| "Anthropic".to_owned(), Endpoint::to_string);
        let stream =
            Stream::new(&call.request, settings.effort.as_deref(), Turn::new(Rules::of(settings), source), has_login);
        let id = launch.run(stream, call, reply).map_err(|failure| credential.advise(&CLAUDE, failure))?;
        call.session.as_ref().map_or(Ok(()), |session| conversation::save(&launch, session, &id, &stored))
    }

    fn models(&self, settings: &Settings) -> Result<Vec<String>, Failure> {
        let credential = credential(settings)?;
        match other_endpoint(settings).filter(|_| credential.login().is_none()) {
            Some(endpoint) => listed_models(Client::look_up_once(endpoint, settings, MODELS_PATH)),
            None => setup::headless(settings, &credential)?.query(Catalogue),
        }
    }

    fn doctor(&self, settings: &Settings) -> Result<Vec<Finding>, Failure> {
        let mut checkup = Checkup::new(&CLAUDE, settings, credential(settings).as_ref().map_err(Failure::clone));
        if let Some(endpoint) = &settings.endpoint {
            checkup
                .add_server(Client::look_up_once(endpoint, settings, MODELS_PATH), other_endpoint(settings).is_none());
        }
        Ok(checkup.findings)
    }

    fn login(&self, settings: &Settings) -> Result<(), Failure> {
        let (mut launch, login) = (setup::quiet(settings)?, Login::create(settings, LOGIN_FILE)?);
        launch.command().args(["auth", "login"]);
        launch.sign_in()?;
        login.adopt_from(&launch.config_dir())
    }
}

/// The endpoint, unless it is Anthropic's own.
fn other_endpoint(settings: &Settings) -> Option<&Endpoint> {
    settings.endpoint.as_ref().filter(|endpoint| endpoint.url() != OWN_URL)
}

fn credential(settings: &Settings) -> Result<Credential<'_>, Failure> {
    CLAUDE.check_provider(settings, "anthropic")?;
    match Credential::choose(&CLAUDE, settings, other_endpoint(settings).is_none(), LOGIN_FILE, Value::is_object)? {
        Credential::Missing => Err(CLAUDE.no_credential().with_hint(
            "set MOSAIC_API_KEY, or ANTHROPIC_API_KEY with --provider anthropic, or run `mosaic login claude`",
        )),
        credential => Ok(credential),
    }
}

fn main() -> ExitCode {
    mosaic_adapter::main(Claude)
}
