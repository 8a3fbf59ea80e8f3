//! The next step after a failure.

use mosaic_adapter::{Failure, Kind, Settings};
use mosaic_chat::{Client, words_of};

use crate::dialect::{Dialect, MAX_COMPLETION_TOKENS, MAX_TOKENS, SchemaAs};
use crate::{inventory, provider};

pub fn add(mut failure: Failure, client: &Client, dialect: &Dialect, settings: &Settings) -> Failure {
    let hint = match (failure.kind, failure.status) {
        _ if failure.hint.is_some() => None,
        (Kind::ModelNotFound, _) => {
            failure.message.extend(listed_models(client).map(|names| format!("; it has: {names}")));
            Some("choose another with --model".into())
        }
        (Kind::EndpointRefused, Some(404 | 405)) => {
            Some("check --base-url: it is all that comes before /chat/completions, and mostly ends in /v1".into())
        }
        (Kind::UnsupportedCapability, _)
            if ["tool", "function"].iter().any(|word| words_of(&failure).contains(word)) =>
        {
            Some("choose a model that can call tools, on a server that is set up for them, or use --tools none".into())
        }
        (Kind::EndpointRefused | Kind::UnsupportedCapability | Kind::EndpointFailed, _) => {
            for_refused_field(&words_of(&failure), dialect, settings).filter(|_| may_be_refusal(&failure))
        }
        (Kind::InputTooLarge, _) => Some("shorten the request, or use a model or server with a larger context".into()),
        (Kind::ResponseTruncated, _) => Some("raise --max-output-tokens, or the server's context".into()),
        _ => None,
    };
    failure.hint = hint.or(failure.hint);
    for_any_request(failure, client, settings)
}

pub fn for_any_request(mut failure: Failure, client: &Client, settings: &Settings) -> Failure {
    let hint = match failure.kind {
        Kind::AuthFailed => provider::key_variable(settings, client.endpoint())
            .map(|name| format!("check the key: {name}, MOSAIC_API_KEY, or the variable in --api-key-env")),
        _ if failure.hint.is_some() => None,
        Kind::EndpointUnreachable if client.endpoint().is_loopback() => {
            Some("start the server, or say where it runs with --base-url".into())
        }
        Kind::EndpointUnreachable if settings.proxy.is_none() => {
            Some("if this network needs a proxy, give --proxy: proxy variables are not read".into())
        }
        _ => None,
    };
    failure.hint = hint.or(failure.hint);
    failure
}

/// Some servers answer 500 or 501 to a field that they do not know.
fn may_be_refusal(failure: &Failure) -> bool {
    let words = words_of(failure);
    failure.kind != Kind::EndpointFailed || ["support", "unknown", "invalid"].iter().any(|word| words.contains(word))
}

/// What to change, for the field that the server's words name.
fn for_refused_field(words: &str, dialect: &Dialect, settings: &Settings) -> Option<String> {
    let names = |wanted: &str| words.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == wanted);
    let is_sent = |field: &str| dialect.fields.contains_key(field);
    let refuses = |field: &str| is_sent(field) && names(field);
    let other_limit = [(MAX_TOKENS, MAX_COMPLETION_TOKENS), (MAX_COMPLETION_TOKENS, MAX_TOKENS)]
        .into_iter()
        .find(|(field, _)| refuses(field) && settings.max_output_tokens.is_some());
    let names_format = ["response_format", "response format", "json_schema", "json_object", "json mode"]
        .iter()
        .any(|phrase| words.contains(phrase));
    let names_effort = ["reasoning_effort", "reasoning", "thinking", "think"].into_iter().any(names);

    Some(if is_sent("stream_options") && (names("stream_options") || names("include_usage")) {
        "leave that field out with --option stream_options=false".into()
    } else if let Some((_, other)) = other_limit {
        format!("send the limit as {other} with --option max_tokens_field={other}, or lower --max-output-tokens")
    } else if settings.effort.is_some() && names_effort {
        "this model does not take that effort: change --effort, or leave it out".into()
    } else if settings.temperature.is_some() && names("temperature") {
        "this model does not take that temperature: change --temperature, or leave it out".into()
    } else if dialect.fields["stream"] == true && (names("stream") || names("streaming")) {
        "ask for the reply in one piece with --option stream=false".into()
    } else if names_format && dialect.schema_as == SchemaAs::JsonSchema {
        "ask for less with --option response_format=json_object, or response_format=none".into()
    } else if names_format && dialect.schema_as == SchemaAs::JsonObject {
        "try --option response_format=json_schema, or response_format=none".into()
    } else {
        format!("change the option `{}`, or leave it out", settings.options.keys().find(|name| refuses(name))?)
    })
}

fn listed_models(client: &Client) -> Option<String> {
    let listed = inventory::listed(client).ok()?;
    let names: Vec<_> = listed.iter().map(inventory::Listed::id).collect();
    (!names.is_empty()).then(|| names.join(", "))
}
