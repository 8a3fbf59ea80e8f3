//! The commands and their flags.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Arg, ArgAction, Command, value_parser};

use crate::settings::{Declared, SETTINGS};

/// Each command's flags are deferred, so that a run builds only its own.
pub fn command() -> Command {
    let sub = |name: &'static str, about: &'static str, flags| Command::new(name).about(about).defer(flags);
    Command::new("mosaic")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .arg(config())
        .subcommands([
            sub("run", "Ask one thing, and print the whole answer", run),
            sub("batch", "Run a file of tasks, and go on where it stopped when run again", batch),
            sub("init", "Find the models and runtimes that are here, and write a config", init),
            sub("doctor", "Say what would keep a run from working, without sending a prompt", reporting),
            sub("check", "Send one real request, to see that it works", check),
            sub("models", "List the models that the adapter can use now", reporting),
            sub("login", "Sign in to a wrapped runtime, so that a subscription works", login),
            sub("adapters", "List the adapters, make one, or test one", adapters),
            sub("runs", "List past runs, or show one", runs),
            sub("sessions", "List the conversations, or remove one", sessions),
            sub("completions", "Print a script that completes commands in a shell", completions),
        ])
}

/// For a line that starts with `run`: the grammar less the settings that it does not mention, which
/// are most of the cost of parsing. What this accepts, the whole grammar reads the same way.
pub fn lean_run(arguments: &[OsString]) -> Option<Command> {
    arguments.get(1).filter(|word| *word == "run")?;
    let flags = || arguments.iter().filter_map(|word| word.as_encoded_bytes().strip_prefix(b"--"));
    let mentioned = SETTINGS.iter().filter(|setting| {
        let name = setting.flag();
        flags().any(|flag| flag.starts_with(name.as_bytes()))
    });
    let run = run_flags(Command::new("run")).args([config(), profile()]).args(mentioned.map(setting));
    Some(Command::new("mosaic").subcommand(run))
}

fn run(command: Command) -> Command {
    with_profile(run_flags(command))
}

fn run_flags(command: Command) -> Command {
    let request = Arg::new("request").value_name("REQUEST").value_parser(value_parser!(OsString));
    command.args([
        request.help("What to ask; else MOSAIC_REQUEST, else stdin"),
        path("request-file", "Read the request from a file; - is stdin"),
        path("task", "Read the request, and some settings, from a JSON or TOML task; - is stdin"),
        path("file", "Attach a text file, with its secrets redacted; - is stdin").action(ArgAction::Append),
        switch("line-numbers", "Number the lines of attached files"),
        json(),
        switch("stream", "Print the response as it arrives").conflicts_with_all(["json", "no-stream"]),
        switch("no-stream", "Hold the response until it is whole, on a terminal too"),
        events(),
        switch("dry-run", "Show what would run, and start nothing"),
        quiet(),
    ])
}

fn batch(command: Command) -> Command {
    let tasks = Arg::new("tasks").value_name("TASKS").value_parser(value_parser!(PathBuf)).required(true);
    let jobs = Arg::new("jobs").long("jobs").value_name("N").value_parser(value_parser!(u16).range(1..));
    with_profile(command.args([
        tasks.help("One JSON task a line; - is stdin"),
        path("output", "Append the results here, one a line").required(true),
        jobs.default_value("4").help("How many tasks run at a time"),
        Arg::new("shard").long("shard").value_name("I/N").help("Take every Nth task, from the Ith; I starts at 0"),
        switch("json", "Print the summary as one line of JSON"),
        events(),
        quiet(),
    ]))
}

fn init(command: Command) -> Command {
    with_settings(
        command.args([switch("force", "Replace the settings and profiles of an existing config file"), json()]),
    )
}

fn reporting(command: Command) -> Command {
    with_profile(command.arg(json()))
}

fn check(command: Command) -> Command {
    reporting(command.arg(switch("full", "Also try text, a read, an edit and a conversation, on throwaway files")))
}

fn login(command: Command) -> Command {
    with_profile(command.arg(adapter()))
}

fn adapters(command: Command) -> Command {
    command.arg(json()).args_conflicts_with_subcommands(true).subcommands([
        Command::new("new").about("Make a drop-in adapter to start from").arg(name("NAME")),
        Command::new("test")
            .about("Hold an adapter to the contract")
            .defer(|command| reporting(command.arg(adapter()))),
    ])
}

fn runs(command: Command) -> Command {
    let limit = Arg::new("limit").long("limit").value_name("N").value_parser(value_parser!(usize));
    command.args([
        Arg::new("name")
            .value_name("ID")
            .conflicts_with_all(["failed", "limit"])
            .help("A run's id, or its start or end"),
        switch("failed", "Only the runs that failed"),
        limit.help("The most runs to list [default: 20, and all with --json]"),
        switch("json", "Print each record as one line of JSON"),
    ])
}

fn sessions(command: Command) -> Command {
    let remove = Command::new("rm").about("Remove a conversation").arg(name("NAME"));
    command.arg(json()).args_conflicts_with_subcommands(true).subcommand(remove)
}

fn completions(command: Command) -> Command {
    command.arg(Arg::new("shell").value_name("SHELL").value_parser(value_parser!(clap_complete::Shell)).required(true))
}

fn with_profile(command: Command) -> Command {
    with_settings(command.arg(profile()))
}

fn with_settings(command: Command) -> Command {
    command.args(SETTINGS.iter().map(setting)).after_help(
        "Each setting is also a key in the config file and a variable: --base-url is base_url and MOSAIC_BASE_URL.",
    )
}

fn setting(setting: &'static Declared) -> Arg {
    let default = setting.default.filter(|default| !default.is_empty());
    let note = default.map(|default| format!(" [default: {default}]")).unwrap_or_default();
    let repeats = if setting.repeats { " (repeatable)" } else { "" };
    // Appended even where the last one wins, so that a wrapper script's flags can be overridden.
    Arg::new(setting.key)
        .long(setting.flag())
        .value_name(setting.value_name)
        .action(ArgAction::Append)
        .allow_hyphen_values(setting.value_name == "TEXT")
        .allow_negative_numbers(true)
        .help(format!("{}{repeats}{note}", setting.help))
        .help_heading(setting.heading)
}

fn name(shown: &'static str) -> Arg {
    Arg::new("name").value_name(shown).required(true)
}

fn adapter() -> Arg {
    name("ADAPTER").conflicts_with("adapter")
}

fn config() -> Arg {
    path("config", "The config file [env: MOSAIC_CONFIG]").global(true)
}

fn profile() -> Arg {
    let profile = Arg::new("profile").long("profile").value_name("NAME").overrides_with("profile");
    profile.help("Use this profile of the config file [env: MOSAIC_PROFILE]")
}

fn json() -> Arg {
    switch("json", "Print the result as one line of JSON")
}

fn events() -> Arg {
    path("events", "Append events to this file, one JSON object a line")
}

fn quiet() -> Arg {
    switch("quiet", "Leave only failures on stderr").short('q')
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).overrides_with(name).help(help)
}

fn path(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name("PATH").value_parser(value_parser!(PathBuf)).help(help)
}
