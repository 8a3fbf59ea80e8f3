//! What an endpoint says when it will not answer.

use mosaic_adapter::{Endpoint, Failure, Kind};
use mosaic_contract::refusal;
use serde_json::Value;

/// Real errors are far shorter. Past this, no more of one is read.
pub(crate) const LONGEST_BYTES: usize = 64 << 10;

const ANSWERED: &str = " answered ";

/// An error's `code` or `type`. These outrank its status.
const KNOWN_CODES: [(&str, Kind); 9] = [
    ("insufficient_quota", Kind::QuotaExhausted),
    ("context_length_exceeded", Kind::InputTooLarge),
    ("exceed_context_size_error", Kind::InputTooLarge),
    ("model_not_found", Kind::ModelNotFound),
    ("invalid_model", Kind::ModelNotFound),
    ("content_filter", Kind::ContentRefused),
    ("content_policy_violation", Kind::ContentRefused),
    ("rate_limit_exceeded", Kind::RateLimited),
    ("invalid_api_key", Kind::AuthFailed),
];

/// An error status with its body, or an error inside a 200.
pub(crate) struct Complaint {
    /// For an error inside a 200, the status that it gives as its code, if it does.
    status: Option<u16>,
    /// The endpoint's own words: the message if the body has one, else the body.
    words: String,
    kind_by_code: Option<Kind>,
}

impl Complaint {
    /// `is_whole` is false when `body` is only the start of what the endpoint had to say.
    pub(crate) fn read(status: Option<u16>, body: &[u8], is_whole: bool) -> Self {
        let text = String::from_utf8_lossy(&body[..body.len().min(LONGEST_BYTES)]);
        let Ok(json) = serde_json::from_str::<Value>(&text) else {
            // Half a secret would not be recognised, and so not redacted.
            let is_cut = !is_whole || body.len() > LONGEST_BYTES;
            let words = if is_cut { text.trim_end_matches(|c: char| !c.is_whitespace() && c != '"') } else { &text };
            return Self { status, words: words.trim().to_owned(), kind_by_code: None };
        };
        // Gemini wraps its errors in an array.
        let json = json.get(0).unwrap_or(&json);
        let error = json.get("error").unwrap_or(json);
        // A gateway keeps the words of the server behind it in `metadata`.
        let places = [error, &error["message"], &json["message"], &error["metadata"]["raw"]];
        let mut words: Vec<_> = places.into_iter().filter_map(Value::as_str).map(str::trim).collect();
        words.dedup();
        let code = KNOWN_CODES.iter().find(|(code, _)| error["code"] == *code || error["type"] == *code);
        Self {
            status: status.or_else(|| [&error["code"], &json["status"]].into_iter().find_map(error_status)),
            words: if words.is_empty() { error.to_string() } else { words.join(": ") },
            kind_by_code: code.map(|&(_, kind)| kind),
        }
    }

    /// Whether `json`, which is no chat reply, is an error in an array.
    pub(crate) fn is_wrapped(json: &str) -> bool {
        json.len() <= LONGEST_BYTES && serde_json::from_str::<Value>(json).is_ok_and(|json| !json[0]["error"].is_null())
    }

    pub(crate) fn into_failure(self, endpoint: &Endpoint) -> Failure {
        let kind = self.kind();
        let what = self.status.map_or_else(|| "with an error".to_owned(), |status| status.to_string());
        let colon = if self.words.is_empty() { "" } else { ": " };
        let mut failure = kind.because(format!("{endpoint}{ANSWERED}{what}{colon}{}", self.words));
        failure.status = self.status;
        match kind {
            Kind::AuthFailed => failure.with_hint("check the key: MOSAIC_API_KEY, or the variable in --api-key-env"),
            Kind::EndpointRedirected => failure.with_hint("redirects are not followed: give the final --base-url"),
            _ => failure,
        }
    }

    fn kind(&self) -> Kind {
        let by_words = refusal::kind_by_words(&self.words.to_lowercase(), self.status);
        // Groq calls it a rate limit when one request is larger than a minute's allowance.
        let by_code = self.kind_by_code.filter(|_| self.status != Some(413));
        by_code.or(by_words).or(self.status.map(Kind::from_status)).unwrap_or(Kind::EndpointFailed)
    }
}

/// In lower case, what the endpoint said of `failure`, without its name, which could hold any word.
pub fn words_of(failure: &Failure) -> String {
    failure.message.split_once(ANSWERED).map_or(&*failure.message, |(_, words)| words).to_lowercase()
}

fn error_status(code: &Value) -> Option<u16> {
    let number = code.as_u64().or_else(|| code.as_str()?.parse().ok())?;
    number.try_into().ok().filter(|code| (400..600).contains(code))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_words_and_the_code() {
        for (body, status, words) in [
            (r#"{"error":"a \"b\""}"#, None, r#"a "b""#),
            (r#"{"error":{"message":"slow","code":429}}"#, Some(429), "slow"),
            (r#"[{"error":{"message":"slow","code":"429"}}]"#, Some(429), "slow"),
            (r#"{"error":"busy","status":503}"#, Some(503), "busy"),
            (r#"{"error":"BUSY","message":"later"}"#, None, "BUSY: later"),
            (r#"{"error":{"message":"upstream","metadata":{"raw":"why"}}}"#, None, "upstream: why"),
            (r#"{"error":{"id":1},"choices":["the model's text"]}"#, None, r#"{"id":1}"#),
            (r#"{"message":"no","code":7}"#, None, "no"),
            (r#"{"detail":1}"#, None, r#"{"detail":1}"#),
            ("404 page not found\n", None, "404 page not found"),
        ] {
            let complaint = Complaint::read(None, body.as_bytes(), true);
            assert_eq!((complaint.status, complaint.words.as_str()), (status, words));
        }
    }

    #[test]
    fn a_cut_body_loses_its_last_word() {
        assert_eq!(Complaint::read(Some(401), b"bad key half-of-a-sec", false).words, "bad key");
        let long = format!("{}whole-secret", " ".repeat(LONGEST_BYTES - 5));
        assert_eq!(Complaint::read(Some(401), long.as_bytes(), true).words, "");
        assert_eq!(Complaint::read(Some(401), br#"{"error":"whole"}"#, false).words, "whole");
    }
}
