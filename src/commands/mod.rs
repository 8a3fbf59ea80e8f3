//! What each command does, and how it ends.

mod adapters;
mod batch;
mod check;
mod context;
mod doctor;
mod dry_run;
mod findings;
mod init;
mod login;
mod models;
mod run;
mod runs;
mod sessions;

use std::process::ExitCode;

use mosaic_contract::redact::Redactor;
use mosaic_contract::{Failure, Kind};

use self::context::Context;
#[cfg(test)]
pub use self::{
    adapters::Adapters, batch::Line as BatchResult, batch::Summary, dry_run::DryRun, findings::Findings, init::Init,
    models::Models, sessions::Sessions,
};
use crate::Result;
use crate::cli::{Action, Invocation};
use crate::output::{Console, Stdout};
use crate::watch::Watch;

pub fn dispatch(invocation: Invocation, watch: Watch) -> ExitCode {
    match invocation {
        Invocation::Run(arguments) => run::run(*arguments, watch),
        Invocation::Refuse { failure, json } => run::refuse(failure, json, watch),
        Invocation::Other(common, action) => conclude(perform(&Context { common, watch }, *action), &watch),
        Invocation::Bare(help) => {
            Console::new(false).write_lines(&help, &watch);
            Kind::InvalidConfig.exit_code().into()
        }
        Invocation::Print(text) => {
            conclude(Stdout::new().write(text.as_bytes(), &watch).map(|()| ExitCode::SUCCESS), &watch)
        }
    }
}

fn perform(context: &Context, action: Action) -> Result<ExitCode> {
    let done = match action {
        Action::Batch(arguments) => return batch::batch(context, &arguments),
        Action::Doctor(choice) => return doctor::doctor(context, &choice),
        Action::Check { choice, full } => return check::check(context, choice, full),
        Action::TestAdapter(choice) => return adapters::test(context, choice),
        Action::Init { choice, force } => init::init(context, choice, force),
        Action::Models(choice) => models::list(context, &choice),
        Action::Login(choice) => login::login(context, &choice),
        Action::Adapters => adapters::list(context),
        Action::NewAdapter(name) => adapters::create(context, &name),
        Action::Runs(arguments) => runs::show(context, &arguments),
        Action::Sessions => sessions::list(context),
        Action::RemoveSession(name) => sessions::remove(context, &name),
    };
    done.map(|()| ExitCode::SUCCESS)
}

/// For a command's throwaway files.
fn temporary_folder() -> Result<tempfile::TempDir> {
    tempfile::TempDir::with_prefix("mosaic-").map_err(|error| {
        Kind::IoFailed
            .because(format!("cannot make a temporary folder: {error}"))
            .with_hint("point TMPDIR at a writable folder")
    })
}

/// Ends a command that is not a run.
fn conclude(outcome: Result<ExitCode>, watch: &Watch) -> ExitCode {
    let failure = match outcome {
        Ok(code) => return code,
        Err(failure) => failure,
    };
    if !watch.is_stdout_closed() {
        let failure = Redactor::from_variables(std::env::vars_os()).redact_failure(failure.clone());
        Console::new(false).failure(&failure, None, &watch.for_last_words());
    }
    exit_code(&failure, watch)
}

fn exit_code(failure: &Failure, watch: &Watch) -> ExitCode {
    let signal = watch.signal().filter(|_| failure.kind == Kind::Cancelled);
    signal.map_or(failure.kind.exit_code(), |signal| 128 + signal).into()
}
