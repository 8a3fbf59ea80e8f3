//! `mosaic batch`: many tasks, each on the path of `mosaic run`.

mod breaker;
mod ledger;
mod progress;
mod queue;

use std::collections::HashSet;
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use mosaic_contract::Kind;
use rustix::process::{Resource, getrlimit};

use self::breaker::Breaker;
use self::ledger::Ledger;
use self::progress::{News, Progress};
use self::queue::{Entry, Queue};
#[cfg(test)]
pub use self::{ledger::Line, progress::Summary};
use super::Context;
use crate::cli::BatchArguments;
use crate::config::Config;
use crate::output::{Console, Sink};
use crate::plan::Route;
use crate::request::Sources;
use crate::resolve::Choice;
use crate::run::Run;
use crate::task::Task;
use crate::{Result, attempts, input, invalid};

/// The most descriptors that one task has open at once.
const DESCRIPTORS_PER_JOB: u64 = 10;
const TICK: Duration = Duration::from_millis(100);

pub fn batch(context: &Context, arguments: &BatchArguments) -> Result<ExitCode> {
    let watch = &context.watch;
    if getrlimit(Resource::Nofile)
        .current
        .is_some_and(|most| (u64::from(arguments.jobs) + 2) * DESCRIPTORS_PER_JOB > most)
    {
        return Err(invalid(format!("--jobs {} needs more open files than this process may have", arguments.jobs))
            .with_hint("lower it, or raise `ulimit -n`"));
    }
    let config = context.config()?;
    let mut console = Console::new(arguments.quiet);
    refuse_shared_files(arguments)?;
    let survey = queue::survey(&arguments.tasks, arguments.shard, watch)?;
    let may_bring_models = survey.is_none_or(|survey| survey.mentions_a_model);
    let (route, notes) = plan(context, &config, &arguments.choice, may_bring_models)?;
    notes.iter().for_each(|note| console.note(note, watch));
    let mut queue = Queue::open(&arguments.tasks, arguments.shard, watch)?;
    let ledger = Ledger::open(&arguments.output, &mut queue.done, watch)?;
    let batch = Batch {
        context,
        config: &config,
        choice: &arguments.choice,
        route,
        sink: arguments.events.as_ref().map(|path| Sink::open(path, watch)).transpose()?,
        queue: Mutex::new(queue),
        ledger: Mutex::new(ledger),
        breaker: Mutex::default(),
    };
    let mut progress = Progress::new(console, survey.map(|survey| survey.tasks), notes, *watch);
    let outcome = batch.work_through(arguments.jobs, &mut progress).and(lock(&batch.ledger).finish());
    let summary = progress.finish(outcome.is_ok() && !lock(&batch.breaker).has_given_up(), &arguments.output);
    outcome?;
    if context.common.json {
        context.print(&summary, |_, _| String::new())?;
    }
    Ok(summary.exit_code().into())
}

/// Written into the tasks, results or events would be taken for more tasks, without end.
fn refuse_shared_files(arguments: &BatchArguments) -> Result<()> {
    let paths = [&arguments.tasks, &arguments.output].into_iter().chain(&arguments.events);
    let mut files = paths.filter(|path| path.as_os_str() != "-" && (path.is_file() || !path.exists()));
    let mut seen = HashSet::new();
    match files.find(|path| !seen.insert(path.canonicalize().unwrap_or_else(|_| input::absolute(path)))) {
        Some(path) => Err(invalid(format!(
            "{} is named twice: the tasks, the output and the events each need a file",
            path.display()
        ))),
        None => Ok(()),
    }
}

/// Refuses bad settings once, and not for each task. There is no route if each task must bring its model.
fn plan(
    context: &Context,
    config: &Config,
    choice: &Choice,
    may_bring_models: bool,
) -> Result<(Option<Route>, Vec<String>)> {
    let mut run = context.begin_quietly();
    let (route, is_whole) = match run.plan(config, choice) {
        Ok(route) => (route, true),
        Err(failure) if !may_bring_models => return Err(run.redactor.redact_failure(failure)),
        Err(failure) => {
            run = context.begin_quietly();
            let stand_in = Choice { task: Some(Arc::new(Task::with_a_model())), ..choice.clone() };
            (run.plan(config, &stand_in).map_err(|_| run.redactor.redact_failure(failure))?, false)
        }
    };
    if route.settings().session.is_some() {
        return Err(invalid("a batch cannot use a session, since its tasks run in no fixed order"));
    }
    let warnings = run.warnings.iter().map(|warning| format!("warning: {warning}"));
    let notes = warnings.chain(route.plans().filter_map(|plan| plan.announcement())).collect();
    Ok((is_whole.then_some(route), notes))
}

struct Batch<'a> {
    context: &'a Context,
    config: &'a Config,
    choice: &'a Choice,
    /// For the tasks that bring no settings.
    route: Option<Route>,
    sink: Option<Sink>,
    queue: Mutex<Queue>,
    ledger: Mutex<Ledger>,
    breaker: Mutex<Breaker>,
}

impl Batch<'_> {
    fn work_through(&self, jobs: u16, progress: &mut Progress) -> Result<()> {
        let (sender, news) = mpsc::channel();
        let stop = |sender: &Sender<News>, failure| {
            let _ = sender.send(News::Stopped(failure));
            self.context.watch.cancel();
        };
        std::thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, jobs.into()) {
                let own = sender.clone();
                let worker = move || self.work(&own).unwrap_or_else(|failure| stop(&own, failure));
                if let Err(error) = std::thread::Builder::new().spawn_scoped(scope, worker) {
                    stop(&sender, Kind::IoFailed.because(format!("cannot start a thread: {error}")));
                }
            }
            loop {
                match news.recv_timeout(TICK) {
                    Ok(news) => progress.take(news),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return progress.outcome(),
                }
                progress.show();
            }
        })
    }

    fn work(&self, news: &Sender<News>) -> Result<()> {
        let watch = &self.context.watch;
        let tell = |item| drop(news.send(item));
        loop {
            let Some(entry) = lock(&self.queue).next(watch, || tell(News::Skipped))? else { return Ok(()) };
            let pause = || lock(&self.breaker).pause();
            while let Some(pause) = pause() {
                watch.sleep(pause, "waiting for the endpoint")?;
            }
            if lock(&self.breaker).has_given_up() {
                return Ok(());
            }
            let Entry { id, hash, task } = entry;
            let mut run = self.run(&id, task);
            if run.report.failure().is_some_and(|failure| failure.kind == Kind::Cancelled) {
                // It has no result, so that the next start runs it.
                watch.check("running the tasks")?;
            }
            lock(&self.ledger).append(&run.report, &hash, watch)?;
            let failure = run.report.failure().cloned();
            let started_an_adapter = !run.report.record.attempts.is_empty();
            let note = started_an_adapter.then(|| lock(&self.breaker).note(failure.as_ref())).flatten();
            run.warnings.drain(..).for_each(|warning| tell(News::Warning(warning)));
            tell(News::Ended { id, failure });
            note.into_iter().for_each(|note| tell(News::Note(note)));
        }
    }

    fn run(&self, id: &str, task: Result<Task>) -> Run {
        let mut run = self.context.begin_quietly();
        if let Ok(task) = &task {
            run.report.label_with(task);
        }
        run.report.record.task_id = Some(id.to_owned());
        if let Some(sink) = &self.sink {
            run.log_events_to(sink.clone());
        }
        let outcome = task.and_then(|task| self.ask(Arc::new(task), &mut run));
        run.conclude(outcome);
        run.record();
        run
    }

    fn ask(&self, task: Arc<Task>, run: &mut Run) -> Result<()> {
        let own;
        let route = match self.route.as_ref().filter(|_| !task.has_settings()) {
            Some(route) => {
                run.adopt(self.config, route);
                route
            }
            None => {
                own = run.plan(self.config, &Choice { task: Some(Arc::clone(&task)), ..self.choice.clone() })?;
                &own
            }
        };
        let request = run.read_request(&Sources { task: Some(task), ..Sources::default() }, route)?;
        attempts::answer(route, &request, run, None)?;
        run.report.refuse_other_than_text()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
