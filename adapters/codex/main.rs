//! The adapter for the Codex CLI. It is driven through its app server, which, unlike `codex exec`,
//! reports text as it arrives and each model call as it ends.

mod account;
mod databases;
mod protocol;
mod query;
mod setup;

use std::process::ExitCode;

use mosaic_adapter::runtime::{Checkup, Launch, Login, Program, Rules, Turn, Version, listed_models, transcript};
use mosaic_adapter::{Adapter, Call, Endpoint, Failure, Finding, Reply, Settings, Tools};
use mosaic_chat::Client;
use serde_json::{Value, json};

use protocol::Thread;
use query::Query;

const CODEX: Program = Program {
    name: "codex",
    package: "@openai/codex",
    pinned: Version(0, 177, 3),
    oldest: Version(0, 177, 0),
    oldest_node: Version(16, 0, 0),
};
const MODELS_PATH: &str = "/models";

struct Codex;

impl Adapter for Codex {
    fn run(&self, call: &Call, reply: &mut Reply) -> Result<(), Failure> {
        let settings = &call.settings;
        let credential = account::credential(settings)?;
        let history = transcript::load(call, is_whole)?;
        let mut launch = setup::app_server(settings, &credential)?;
        account::refresh_if_due(settings, &credential)?;
        databases::provide(&launch, settings)?;
        launch.set_disposable(settings.tools == Tools::None && credential.login().is_none());
        let source = settings.endpoint.as_ref().map_or_else(|| "OpenAI".to_owned(), Endpoint::to_string);
        let turn = Turn::new(Rules::of(settings), source);
        let thread = Thread::new(setup::thread(&launch, call), history, &call.request, turn, mosaic_os::random());
        let items = launch.run(thread, call, reply).map_err(|failure| credential.advise(&CODEX, failure))?;
        call.session.as_ref().map_or(Ok(()), |session| transcript::save(session, items, is_whole))
    }

    fn models(&self, settings: &Settings) -> Result<Vec<String>, Failure> {
        let credential = account::credential(settings)?;
        if let Some(endpoint) = account::other_endpoint(settings).filter(|_| credential.login().is_none()) {
            return listed_models(Client::look_up_once(endpoint, settings, MODELS_PATH));
        }
        account::refresh_if_due(settings, &credential)?;
        let query = Query::new("model/list", json!({"limit": 1000}));
        listed_models(setup::app_server(settings, &credential)?.query(query))
    }

    fn doctor(&self, settings: &Settings) -> Result<Vec<Finding>, Failure> {
        let credential = account::credential(settings);
        let mut checkup = Checkup::new(&CODEX, settings, credential.as_ref().map_err(Failure::clone));
        if let Some(endpoint) = &settings.endpoint {
            checkup.add_server(
                Client::look_up_once(endpoint, settings, MODELS_PATH),
                account::other_endpoint(settings).is_none(),
            );
        }
        Ok(checkup.findings)
    }

    fn login(&self, settings: &Settings) -> Result<(), Failure> {
        let (mut launch, login) = (Launch::new(&CODEX, settings)?, Login::create(settings, account::LOGIN_FILE)?);
        let config_dir = launch.config_dir();
        launch.set("CODEX_HOME", &config_dir).command().args(["login", "--device-auth"]);
        launch.sign_in()?;
        login.alone(|| login.adopt_from(&config_dir))
    }
}

/// A conversation is a list of the Responses API's items.
fn is_whole(items: &[Value]) -> bool {
    let is_message = |item: &&Value| item["type"] == "message";
    let is_sound = |item: &Value| item["type"].is_string() && (!is_message(&item) || item["content"].is_array());
    items.iter().all(is_sound)
        && items.first().is_some_and(|item| item["role"] == "user")
        && items.iter().rfind(is_message).is_some_and(|item| item["role"] == "assistant")
}

fn main() -> ExitCode {
    mosaic_adapter::main(Codex)
}
