//! `mosaic models`.

use serde::Serialize;

use super::Context;
use crate::Result;
use crate::output::Tone;
use crate::plan::Command;
use crate::resolve::Choice;

/// What `mosaic models --json` prints.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Models {
    /// The version of this format.
    version: u32,
    models: Vec<String>,
}

pub fn list(context: &Context, choice: &Choice) -> Result<()> {
    let listed = context.begin().command(&context.config()?, choice, Command::Models)?;
    context.print(&Models { version: 1, models: names_in(&listed) }, |list, paint| {
        list.models.iter().map(|name| paint.apply(Tone::Plain, name) + "\n").collect()
    })
}

pub fn names_in(listed: &str) -> Vec<String> {
    listed.lines().map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect()
}
