//! The dispatcher.
//!
//! A request flows one way, which ARCHITECTURE.md maps. Stdout carries the response, or the report
//! that was asked for, and nothing else.

mod attempts;
mod bundled;
mod catalog;
mod cli;
mod commands;
mod config;
mod flow;
mod input;
mod output;
mod plan;
mod process;
mod report;
mod request;
mod resolve;
mod run;
#[cfg(test)]
mod schemas;
mod settings;
mod store;
mod structured;
mod task;
mod watch;

use std::process::ExitCode;

use mosaic_contract::{Failure, Kind, json};

type Result<T, E = Failure> = std::result::Result<T, E>;

fn main() -> ExitCode {
    mosaic_os::hide_memory();
    let watch = watch::Watch::start();
    commands::dispatch(cli::parse(std::env::args_os().collect()), watch)
}

/// The commonest failure.
fn invalid(message: impl Into<String>) -> Failure {
    Kind::InvalidConfig.because(message)
}
