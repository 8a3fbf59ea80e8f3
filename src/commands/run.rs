//! `mosaic run`.

use std::process::ExitCode;
use std::sync::Arc;

use mosaic_contract::Failure;

use super::dry_run;
use crate::cli::RunArguments;
use crate::config::Config;
use crate::output::{Console, Sink, Stdout};
use crate::plan::Route;
use crate::request::refuse_unread_stdin;
use crate::run::Run;
use crate::task::Task;
use crate::watch::Watch;
use crate::{Result, attempts, input, invalid, resolve};

/// What stdout is to carry.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Held,
    Streamed,
    Json,
}

pub fn run(mut arguments: RunArguments, watch: Watch) -> ExitCode {
    let mut run = Run::begin(watch, Console::new(arguments.quiet));
    let mut stdout = Stdout::new();
    let mut form = if arguments.common.json { Form::Json } else { Form::Held };
    let prepared = prepare(&mut arguments, &mut run);
    let arguments = &arguments;
    let outcome = match prepared {
        Ok((config, route)) if arguments.dry_run => {
            match dry_run::show(arguments, &config, &route, &mut run, &mut stdout) {
                Ok(()) => return ExitCode::SUCCESS,
                failed => failed,
            }
        }
        Ok((_, route)) => {
            if form == Form::Held && arguments.stream.unwrap_or(stdout.is_terminal() && !route.may_discard_text()) {
                form = Form::Streamed;
            }
            ask(arguments, &route, form, &mut run, &mut stdout)
        }
        Err(failure) => Err(failure),
    };
    deliver(outcome, form, run, stdout, &watch)
}

/// Reports a usage error as the failure of a run.
pub fn refuse(failure: Failure, json: bool, watch: Watch) -> ExitCode {
    let form = if json { Form::Json } else { Form::Held };
    deliver(Err(failure), form, Run::begin(watch, Console::new(false)), Stdout::new(), &watch)
}

fn prepare(arguments: &mut RunArguments, run: &mut Run) -> Result<(Config, Route)> {
    run.limit_to(resolve::timeout_before_config(&arguments.choice));
    let config = Config::load(arguments.common.config.as_deref(), &run.watch);
    // The task is read even without a config, so that the result has its id.
    let planned = load_task(arguments, config.as_ref().ok(), run)
        .and(config)
        .and_then(|config| run.plan(&config, &arguments.choice).map(|route| (config, route)));
    // Opened for a refused run too, since a reader may be waiting for `run_finished`.
    let sink = arguments.events.as_ref().filter(|_| !arguments.dry_run).map(|path| Sink::open(path, &run.watch));
    let logging = sink.transpose().map(|sink| sink.into_iter().for_each(|sink| run.log_events_to(sink)));
    let (config, route) = planned?;
    if arguments.stream == Some(true) && route.first.plan.schema.is_some() {
        return Err(invalid("--stream cannot be used with a schema, since an answer is checked only when it is whole"));
    }
    logging.map(|()| (config, route))
}

fn load_task(arguments: &mut RunArguments, config: Option<&Config>, run: &mut Run) -> Result<()> {
    let Some(path) = &arguments.task else { return Ok(()) };
    if input::is_stdin(path) && arguments.request.files.iter().any(|file| input::is_stdin(file)) {
        return Err(invalid("stdin can be read only once, for the task or for a file"));
    }
    if let Some(config) = config {
        run.limit_to(resolve::timeout_before_task(config, &arguments.choice));
    }
    let task = Arc::new(Task::load(path, &run.watch)?);
    run.report.label_with(&task);
    (arguments.choice.task, arguments.request.task) = (Some(Arc::clone(&task)), Some(task));
    Ok(())
}

fn ask(arguments: &RunArguments, route: &Route, form: Form, run: &mut Run, stdout: &mut Stdout) -> Result<()> {
    let request = run.read_request(&arguments.request, route)?;
    refuse_unread_stdin()?;
    run.console.start_spinner(&route.settings().adapter);
    let mut has_begun = false;
    let mut relay = |text: &[u8], run: &mut Run| {
        if !std::mem::replace(&mut has_begun, true) {
            refuse_unread_stdin()?;
            run.console.stop_spinner(&run.watch);
        }
        stdout.write(text, &run.watch)
    };
    attempts::answer(route, &request, run, (form == Form::Streamed).then_some(&mut relay))?;
    if form == Form::Json {
        run.report.refuse_other_than_text()?;
    }
    refuse_unread_stdin()
}

/// `watch` is the one that still knows of a signal, which the run's own drops for its last words.
fn deliver(outcome: Result<()>, form: Form, mut run: Run, mut stdout: Stdout, watch: &Watch) -> ExitCode {
    run.console.stop_spinner(&run.watch);
    run.conclude(outcome);
    let printed = match (form, &run.report.response) {
        (Form::Json, _) => stdout.write_json(&run.report, &run.watch),
        (Form::Held, Some(response)) => stdout.write(&response.0, &run.watch),
        _ => Ok(()),
    };
    if let Err(failure) = printed.and_then(|()| stdout.end_line(&run.watch))
        && (run.report.record.ok || watch.is_stdout_closed())
    {
        run.fail(failure);
    }
    run.record();
    let Some(failure) = run.report.failure() else { return ExitCode::SUCCESS };
    if !watch.is_stdout_closed() {
        run.console.failure(failure, Some(&run.report.record.run_id), &run.watch);
    }
    super::exit_code(failure, watch)
}
