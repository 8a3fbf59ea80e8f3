//! What a server's own words say of a failure, whether they come over HTTP or through a runtime.

use crate::Kind;

const NO_CREDIT: &[&str] = &[
    "insufficient_quota",
    "credit balance is too low",
    "reached your api usage limits",
    "reached your specified api usage limits",
];

/// These say more than a 400, 422 or 500 does.
const KNOWN_WORDS: [(Kind, &[&str]); 7] = [
    (
        Kind::InputTooLarge,
        &[
            "exceeds the context",
            "exceeds the available context size",
            "than the context length",
            "than the model's context length",
            "maximum context length",
            "maximum number of tokens allowed",
            "reduce the length of the messages",
            "prompt is too long",
        ],
    ),
    (
        Kind::UnsupportedCapability,
        &[
            "does not support thinking",
            "does not support tools",
            "does not support chat",
            "does not support function calling",
            "tools is not supported",
            "`tool calling` is not supported",
            "--enable-auto-tool-choice",
            "requires --jinja",
            "invalid think value",
        ],
    ),
    (Kind::ModelNotFound, &["model not exist", "is not a valid model id"]),
    (Kind::AuthFailed, &["api key not valid", "incorrect api key"]),
    (Kind::ContentRefused, &["content filtering policy"]),
    (Kind::ResponseIncomplete, &["token repeat limit"]),
    (Kind::EndpointRefused, &["invalid format", "invalid json schema", "\" must be of ", "json.exception."]),
];

/// The kind, if `words`, in lower case, say more than `status` does.
pub fn kind_by_words(words: &str, status: Option<u16>) -> Option<Kind> {
    let says_any = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
    match status {
        _ if says_any(NO_CREDIT) => Some(Kind::QuotaExhausted),
        Some(404) if says_any(&["that support tool use"]) => Some(Kind::UnsupportedCapability),
        Some(404) if says_any(&["model"]) && says_any(&["not found", "does not exist"]) => Some(Kind::ModelNotFound),
        Some(400 | 422 | 500) | None => {
            KNOWN_WORDS.iter().find(|(_, phrases)| says_any(phrases)).map(|&(kind, _)| kind)
        }
        Some(_) => None,
    }
}
