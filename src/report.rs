//! The result of a run, as `--json` prints it.

use std::time::Duration;

use mosaic_contract::{Failure, Kind, Tools, Usage};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::json;
use crate::plan::{Confinement, Plan};
use crate::task::Task;

pub const VERSION: u32 = 1;

/// The result of one run. Later releases may add fields and failure kinds.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Result"))]
pub struct Report {
    #[serde(flatten)]
    pub record: Record,
    /// The task's `metadata`.
    pub metadata: Option<Box<RawValue>>,
    /// The whole response. Null on failure.
    pub response: Option<Text>,
    /// The response as a value, when a schema was given.
    pub structured: Option<Box<RawValue>>,
    /// On failure, what had arrived.
    pub partial: Option<Text>,
    pub error: Option<Error>,
}

/// The part of a result that holds none of the request, the response or the metadata.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Record {
    /// The version of this format.
    version: u32,
    pub run_id: String,
    /// The task's `id`.
    pub task_id: Option<String>,
    pub ok: bool,
    pub profile: Option<String>,
    /// This and the next fields are null when the run was refused before they were known.
    pub adapter: Option<String>,
    pub provider: Option<String>,
    pub model: Option<String>,
    pub session: Option<String>,
    pub tools: Option<Tools>,
    pub sandbox: Option<Confinement>,
    pub endpoint: Option<Address>,
    #[serde(flatten)]
    pub totals: Totals,
    pub attempts: Vec<Attempt>,
    /// In RFC 3339 form, in UTC.
    pub started_at: String,
    pub duration_ms: u64,
}

/// What the adapters reported, summed over all attempts.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Totals {
    /// Summed over all attempts. Null when nobody reported it.
    pub usage: Option<Usage>,
    pub tool_calls: u64,
    pub tool_errors: u64,
    /// How often older messages were dropped to fit the model's context.
    pub condensed: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Address {
    scheme: String,
    host: String,
    port: u16,
    #[serde(skip)]
    pub is_loopback: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Attempt {
    pub reason: Reason,
    pub adapter: String,
    pub model: Option<String>,
    pub error: Option<Kind>,
    pub duration_ms: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    First,
    Retry,
    Fallback,
    Repair,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Error {
    #[serde(flatten)]
    pub failure: Failure,
    /// The last 4 KiB of the adapter's stderr, redacted.
    pub stderr: Option<String>,
}

/// What an adapter printed. Only a partial response can end inside a character.
#[derive(Default)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String", inline))]
pub struct Text(pub Vec<u8>);

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&String::from_utf8_lossy(&self.0))
    }
}

impl Report {
    pub fn begin() -> Self {
        let now = jiff::Timestamp::now();
        // Ids sort by time, and 48 random bits keep apart those of one second.
        let run_id = format!("{}-{:012x}", now.strftime("%Y%m%d-%H%M%S"), mosaic_os::random() >> 16);
        let record = Record { version: VERSION, run_id, started_at: format!("{now:.3}"), ..Record::default() };
        Self { record, ..Self::default() }
    }

    pub fn label_with(&mut self, task: &Task) {
        self.record.task_id = task.id.as_ref().map(|id| id.0.clone());
        self.metadata = task.metadata.as_ref().and_then(|raw| RawValue::from_string(json::compact(raw.get())).ok());
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.error.as_ref().map(|error| &error.failure)
    }

    /// For a response that is to go into JSON.
    pub fn refuse_other_than_text(&self) -> Result<(), Failure> {
        if self.partial.as_ref().is_some_and(|text| str::from_utf8(&text.0).is_err()) {
            return Err(Kind::AdapterFailed.because("the response is not UTF-8, so JSON cannot carry it"));
        }
        Ok(())
    }
}

impl Record {
    pub fn describe(&mut self, plan: &Plan) {
        let settings = plan.settings();
        self.profile.clone_from(&plan.resolved.profile);
        self.adapter = Some(plan.adapter.name.clone());
        self.provider.clone_from(&settings.provider);
        self.model.clone_from(&settings.model);
        self.session.clone_from(&settings.session);
        self.tools = Some(settings.tools);
        self.sandbox = Some(plan.access.confinement);
        self.endpoint = plan.backend.endpoint.as_ref().map(|endpoint| Address {
            scheme: endpoint.scheme().to_owned(),
            host: endpoint.host().to_owned(),
            port: endpoint.port(),
            is_loopback: endpoint.is_loopback(),
        });
    }
}

pub fn millis(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}
