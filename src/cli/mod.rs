//! The command line.

mod grammar;

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

use clap::ArgMatches;
use clap::error::ErrorKind;
use mosaic_contract::Failure;

use crate::request::Sources;
use crate::resolve::Choice;
use crate::settings::Layer;
use crate::{Result, invalid};

pub enum Invocation {
    Run(Box<RunArguments>),
    Other(Common, Box<Action>),
    /// Help, the version or completions, which were asked for.
    Print(String),
    /// No arguments at all, with the help.
    Bare(String),
    /// A usage error.
    Refuse {
        failure: Failure,
        json: bool,
    },
}

pub enum Action {
    Batch(BatchArguments),
    Init { choice: Choice, force: bool },
    Doctor(Choice),
    Check { choice: Choice, full: bool },
    Models(Choice),
    Login(Choice),
    Adapters,
    NewAdapter(String),
    TestAdapter(Choice),
    Runs(RunsArguments),
    Sessions,
    RemoveSession(String),
}

/// What every command takes.
pub struct Common {
    pub config: Option<PathBuf>,
    pub json: bool,
}

pub struct RunArguments {
    pub common: Common,
    pub choice: Choice,
    pub request: Sources,
    pub task: Option<PathBuf>,
    /// Absent when it is left to whether stdout is a terminal.
    pub stream: Option<bool>,
    pub events: Option<PathBuf>,
    pub dry_run: bool,
    pub quiet: bool,
}

pub struct BatchArguments {
    pub choice: Choice,
    pub tasks: PathBuf,
    pub output: PathBuf,
    pub jobs: u16,
    pub shard: Shard,
    pub events: Option<PathBuf>,
    pub quiet: bool,
}

/// Every `count`th task, from the one at `index`.
#[derive(Clone, Copy)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl FromStr for Shard {
    type Err = Failure;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard = numbers.map(|(index, count)| Self { index, count }).filter(|shard| shard.index < shard.count);
        shard.ok_or_else(|| {
            invalid(format!("--shard: `{text}` is not I/N with I below N"))
                .with_hint("three shards are 0/3, 1/3 and 2/3")
        })
    }
}

pub struct RunsArguments {
    pub id: Option<String>,
    pub failed: bool,
    pub limit: Option<usize>,
}

pub fn parse(arguments: Vec<OsString>) -> Invocation {
    // Looked for by hand, because a usage error must be reported as JSON too.
    let json = arguments.iter().take_while(|word| *word != "--").any(|word| word == "--json");
    // Help and errors come from the whole grammar.
    let lean = grammar::lean_run(&arguments).and_then(|lean| lean.try_get_matches_from(&arguments).ok());
    let parsed = match lean.map_or_else(|| grammar::command().try_get_matches_from(arguments), Ok) {
        Ok(matches) => invocation(&matches),
        Err(error) if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) => {
            Ok(Invocation::Print(error.to_string()))
        }
        Err(error) if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            Ok(Invocation::Bare(error.to_string()))
        }
        Err(error) => Err(usage_error(&error)),
    };
    parsed.unwrap_or_else(|failure| Invocation::Refuse { failure, json })
}

fn invocation(matches: &ArgMatches) -> Result<Invocation> {
    let (name, matches) = matches.subcommand().expect("clap requires a command");
    let path = |id| matches.get_one::<PathBuf>(id).cloned();
    let innermost = matches.subcommand().map_or(matches, |(_, inner)| inner);
    let common =
        Common { config: path("config"), json: innermost.try_get_one("json").is_ok_and(|json| json == Some(&true)) };
    Ok(match name {
        "run" => Invocation::Run(Box::new(RunArguments {
            common,
            choice: choice(matches)?,
            request: Sources {
                text: matches.get_one("request").cloned(),
                request_file: path("request-file"),
                files: matches.get_many("file").into_iter().flatten().cloned().collect(),
                line_numbers: matches.get_flag("line-numbers"),
                task: None,
            },
            task: path("task"),
            stream: [("stream", true), ("no-stream", false)]
                .into_iter()
                .find_map(|(id, on)| matches.get_flag(id).then_some(on)),
            events: path("events"),
            dry_run: matches.get_flag("dry-run"),
            quiet: matches.get_flag("quiet"),
        })),
        "completions" => {
            let (shell, mut script) = (*required::<clap_complete::Shell>(matches, "shell"), Vec::new());
            clap_complete::generate(shell, &mut grammar::command(), "mosaic", &mut script);
            Invocation::Print(String::from_utf8_lossy(&script).into_owned())
        }
        _ => Invocation::Other(common, Box::new(action(name, matches)?)),
    })
}

fn action(command: &str, matches: &ArgMatches) -> Result<Action> {
    let name = |matches| required::<String>(matches, "name").clone();
    let of_adapter = |matches| {
        let mut choice = choice(matches)?;
        choice.flags.adapter = Some(name(matches));
        Ok(choice)
    };
    Ok(match (command, matches.subcommand()) {
        ("batch", _) => Action::Batch(BatchArguments {
            choice: choice(matches)?,
            tasks: required::<PathBuf>(matches, "tasks").clone(),
            output: required::<PathBuf>(matches, "output").clone(),
            jobs: *required(matches, "jobs"),
            shard: matches.get_one("shard").map_or("0/1", String::as_str).parse()?,
            events: matches.get_one("events").cloned(),
            quiet: matches.get_flag("quiet"),
        }),
        ("init", _) => Action::Init { choice: choice(matches)?, force: matches.get_flag("force") },
        ("doctor", _) => Action::Doctor(choice(matches)?),
        ("check", _) => Action::Check { choice: choice(matches)?, full: matches.get_flag("full") },
        ("models", _) => Action::Models(choice(matches)?),
        ("login", _) => Action::Login(of_adapter(matches)?),
        ("adapters", None) => Action::Adapters,
        ("adapters", Some(("new", matches))) => Action::NewAdapter(name(matches)),
        ("adapters", Some(("test", matches))) => Action::TestAdapter(of_adapter(matches)?),
        ("runs", _) => Action::Runs(RunsArguments {
            id: matches.get_one("name").cloned(),
            failed: matches.get_flag("failed"),
            limit: matches.get_one("limit").copied(),
        }),
        ("sessions", None) => Action::Sessions,
        ("sessions", Some(("rm", matches))) => Action::RemoveSession(name(matches)),
        _ => unreachable!("the grammar has no other command"),
    })
}

fn required<'a, T: Clone + Send + Sync + 'static>(matches: &'a ArgMatches, id: &str) -> &'a T {
    matches.get_one(id).expect("the grammar requires it, or gives it a default")
}

fn choice(matches: &ArgMatches) -> Result<Choice> {
    let mut flags = Layer::default();
    for (setting, slot) in flags.slots() {
        if let Ok(Some(texts)) = matches.try_get_many::<String>(setting.key) {
            let texts: Vec<_> = texts.cloned().collect();
            slot.set_from_flags(&texts).map_err(|problem| invalid(format!("--{}: {problem}", setting.flag())))?;
        }
    }
    Ok(Choice { flags, profile: matches.try_get_one("profile").ok().flatten().cloned(), task: None })
}

fn usage_error(error: &clap::Error) -> Failure {
    let text = error.render().to_string();
    let mut paragraphs = text.split("\n\n").map(str::trim);
    let problem = paragraphs.next().unwrap_or_default().trim_start_matches("error: ");
    let tip = paragraphs.find_map(|paragraph| paragraph.lines().next()?.strip_prefix("tip: "));
    let hint = match tip {
        Some(tip) if tip.starts_with("to pass") => {
            "--help lists the flags; put `--` before a request that starts with a dash"
        }
        None if error.kind() == ErrorKind::UnknownArgument => {
            "quote an argument that has several words; --help shows the usage"
        }
        tip => tip.unwrap_or("--help shows the usage"),
    };
    invalid(problem).with_hint(hint)
}
