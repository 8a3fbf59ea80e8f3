//! `mosaic adapters test`: holds an adapter to the contract, with real runs.

use std::path::Path;
use std::process::ExitCode;

use mosaic_contract::Kind;
use serde_json::Value;

use crate::catalog::Feature;
use crate::commands::findings::{self, Findings};
use crate::commands::{Context, models};
use crate::config::Config;
use crate::output::Sink;
use crate::plan::{Command, environment};
use crate::resolve::Choice;
use crate::run::Run;
use crate::settings::Count;
use crate::{Result, invalid};

const REQUEST: &str = "Reply with one short sentence.";
const AWKWARD: &str = "--help -n \"a\" 'b' $(c) `d` \\n %s *\r\n\té 世界 \nReply with one short sentence.\n\n";

/// The events that must have a field, and whether a value fits it.
type Shape = (&'static str, &'static str, fn(&Value) -> bool);
const SHAPES: [Shape; 6] = [
    ("usage_reported", "input_tokens", Value::is_u64),
    ("usage_reported", "output_tokens", Value::is_u64),
    ("assistant_text", "text", Value::is_string),
    ("tool_started", "tool", Value::is_string),
    ("tool_completed", "tool", Value::is_string),
    ("tool_completed", "ok", Value::is_boolean),
];

pub fn test(context: &Context, mut choice: Choice) -> Result<ExitCode> {
    let config = context.config()?;
    // What would hide a fault, or outlast the test, is off unless a flag asks for it.
    let flags = &mut choice.flags;
    flags.timeout = flags.timeout.or("20s".parse().ok());
    flags.retries.get_or_insert(Count(0));
    flags.fallback.get_or_insert_default();
    flags.session.get_or_insert_default();
    flags.schema.get_or_insert_default();
    let route = context.begin().plan(&config, &choice)?;
    let manifest = &route.first.plan.adapter.manifest;
    let folder = crate::commands::temporary_folder()?;
    let trial = Trial { context, config: &config, choice };

    let mut findings = Findings::new();
    let log = folder.path().join("events");
    let first = trial.ask(REQUEST, Some(&log))?;
    let dropped = first.dropped_event.as_deref().map(invalid);
    let answer = first.into_answer();
    findings.add("answer", answer.clone().map(|text| format!("exit 0, with {} bytes", text.len())));
    findings.add("events", dropped.map_or_else(|| well_formed(&log), Err));
    let Ok(answer) = answer else { return findings.print(context) };
    findings.add("stdout", only_the_response(&answer));
    findings.add(
        "awkward request",
        trial.ask(AWKWARD, None)?.into_answer().map(|_| "quotes, dashes and line ends are no trouble".into()),
    );
    if manifest.has(Feature::LargeRequest) {
        findings.add("large_request", trial.large_request());
    }
    if manifest.has(Feature::Models) {
        findings.add("models", trial.command(Command::Models).and_then(|listed| names_a_line(&listed, &answer)));
    }
    if manifest.has(Feature::Doctor) {
        findings.add("doctor", trial.command(Command::Doctor).and_then(|output| findings_a_line(&output)));
    }
    findings.print(context)
}

struct Trial<'a> {
    context: &'a Context,
    config: &'a Config,
    choice: Choice,
}

impl Trial<'_> {
    fn ask(&self, request: &str, log: Option<&Path>) -> Result<Run> {
        let mut run = self.context.begin_quietly();
        if let Some(log) = log {
            run.log_events_to(Sink::open(log, &run.watch)?);
        }
        run.ask(self.config, &self.choice, request);
        Ok(run)
    }

    fn large_request(&self) -> Result<String> {
        // Spaces make it long without making it cost many tokens.
        let request = " ".repeat(environment::LONGEST_REQUEST) + REQUEST;
        match self.ask(&request, None)?.into_answer() {
            Ok(_) => Ok("answers without MOSAIC_REQUEST".to_owned()),
            Err(failure) if failure.kind == Kind::InputTooLarge => Ok("says that it is too large".to_owned()),
            Err(failure) => {
                Err(failure.with_hint("MOSAIC_REQUEST is unset for a long request: read MOSAIC_REQUEST_FILE"))
            }
        }
    }

    fn command(&self, command: Command) -> Result<String> {
        self.context.begin_quietly().command(self.config, &self.choice, command)
    }
}

fn well_formed(log: &Path) -> Result<String> {
    let text = std::fs::read_to_string(log).unwrap_or_default();
    for event in text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
        if let Some((kind, field, _)) =
            SHAPES.iter().find(|(kind, field, fits)| event["type"] == *kind && !fits(&event[field]))
        {
            return Err(invalid(format!("a `{kind}` event lacks `{field}`, or has one of the wrong type")));
        }
        if event["type"] == "provider_error" && event["kind"].as_str().and_then(Kind::from_name).is_none() {
            return Err(invalid("a `provider_error` event names no known `kind`"));
        }
    }
    Ok("none is malformed".to_owned())
}

fn only_the_response(answer: &str) -> Result<String> {
    let is_event =
        |event: Value| event["type"] == "provider_error" || SHAPES.iter().any(|(kind, ..)| event["type"] == *kind);
    if answer.lines().any(|line| line.find('{').is_some_and(|at| serde_json::from_str(&line[at..]).is_ok_and(is_event)))
    {
        return Err(invalid("the response holds an event").with_hint("write events to descriptor 3, as with `>&3`"));
    }
    if answer.contains(['\u{fffd}', '\0', '\x1b']) {
        return Err(invalid("the response holds terminal escapes, or is not UTF-8 text")
            .with_hint("print only the model's text"));
    }
    Ok("plain text, with no event in it".to_owned())
}

fn names_a_line(listed: &str, answer: &str) -> Result<String> {
    if listed == answer {
        return Err(invalid("it printed its response, and not its models").with_hint("look at MOSAIC_COMMAND"));
    }
    Ok(format!("lists {}", models::names_in(listed).len()))
}

fn findings_a_line(output: &str) -> Result<String> {
    let hint = r#"when MOSAIC_COMMAND is doctor, print lines such as {"check":"server","ok":true,"detail":"answers"}"#;
    match findings::parse(output).collect::<Result<Vec<_>, _>>() {
        Ok(findings) => Ok(format!("reports {}", findings.len())),
        Err(line) => Err(invalid(format!("this is not a finding: {line:.80}")).with_hint(hint)),
    }
}
