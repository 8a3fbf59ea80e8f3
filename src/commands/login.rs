//! `mosaic login`.

use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};

use super::Context;
use crate::Result;
use crate::plan::Command;
use crate::resolve::Choice;

pub fn login(context: &Context, choice: &Choice) -> Result<()> {
    let terminal = std::io::stdin();
    let modes = tcgetattr(&terminal);
    let outcome = context.begin().command(&context.config()?, choice, Command::Login);
    // A login that was stopped half way may have left the terminal raw.
    let _ = modes.and_then(|modes| tcsetattr(&terminal, OptionalActions::Now, &modes));
    outcome.map(drop)
}
