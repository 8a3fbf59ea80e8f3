//! `mosaic check`: real requests, judged by what happened and not by what the model says of it.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use mosaic_contract::{Kind, Tools};
use tempfile::TempDir;

use super::Context;
use super::findings::Findings;
use crate::catalog::Feature;
use crate::config::{Config, session_folder};
use crate::plan::Plan;
use crate::resolve::Choice;
use crate::settings::{Count, Layer};
use crate::store::sessions;
use crate::{Result, invalid};

const SCHEMA: &str =
    r#"{"type":"object","properties":{"sum":{"type":"integer"}},"required":["sum"],"additionalProperties":false}"#;
const WORDS: [&str; 8] = ["maple", "otter", "violet", "harbor", "copper", "meadow", "falcon", "lantern"];

pub fn check(context: &Context, mut choice: Choice, is_full: bool) -> Result<ExitCode> {
    let config = context.config()?;
    let bench = Bench::new(context, &config, &mut choice)?;
    let route = context.begin().plan(&config, &choice)?;
    let plan = &route.first.plan;
    let mut findings = Findings::new();
    findings.add("settings", Ok(super::doctor::backend(plan)));
    let schema = bench.schema();
    let failed = schema.as_ref().err().map(|failure| failure.kind.exit_code());
    findings.add("schema", schema);
    if !is_full {
        // One request, so its own exit code can name the cause.
        return findings.print(context).map(|code| failed.map_or(code, ExitCode::from));
    }
    findings.add("text", bench.text());
    for (name, least, trial) in
        [("read", Tools::Read, Bench::read as fn(&_, _) -> _), ("edit", Tools::Write, Bench::edit)]
    {
        match lowest_level(plan, least) {
            Ok(tools) => findings.add(name, trial(&bench, tools)),
            Err(reason) => findings.skip(name, reason),
        }
    }
    if plan.adapter.manifest.has(Feature::Session) {
        findings.add("conversation", bench.conversation());
    } else {
        findings.skip("conversation", "the adapter keeps none");
    }
    findings.print(context)
}

fn lowest_level(plan: &Plan, least: Tools) -> Result<Tools, String> {
    match plan.adapter.manifest.tools().iter().copied().filter(|&level| level >= least).min() {
        Some(level) if level <= plan.settings().max_tools => Ok(level),
        Some(level) => Err(format!("it takes tools = {level}, which is above max_tools")),
        None => Err("the adapter has no such tools".to_owned()),
    }
}

/// A word that the model cannot guess, and a small one can still copy.
fn code_word() -> String {
    let random = mosaic_os::random() as usize;
    format!("{}{}", WORDS[random % WORDS.len()], 1000 + random / WORDS.len() % 9000)
}

/// Throwaway files, and the settings to ask about them with.
struct Bench<'a> {
    context: &'a Context,
    config: &'a Config,
    choice: Choice,
    folder: TempDir,
}

impl<'a> Bench<'a> {
    /// Only the backend and the limits are the user's. The fixtures bring the rest, and a fallback
    /// would hide the failure that is being looked for.
    fn new(context: &'a Context, config: &'a Config, choice: &mut Choice) -> Result<Self> {
        let folder = super::temporary_folder()?;
        let flags = &mut choice.flags;
        let given =
            [flags.workspace.is_some(), flags.writable.is_some(), flags.tools.is_some(), flags.schema.is_some()];
        if given.contains(&true) || flags.session.is_some() || flags.fallback.is_some() {
            return Err(invalid(
                "check chooses its own workspace, writable, tools, schema and session, and uses no fallback",
            )
            .with_hint("leave those flags out; --full tries the tools, and --profile checks a fallback"));
        }
        flags.repairs.get_or_insert(Count(0));
        flags.system.get_or_insert_default();
        flags.mission.get_or_insert_default();
        (flags.schema, flags.session, flags.fallback) = (Some(PathBuf::new()), Some(String::new()), Some(Vec::new()));
        (flags.workspace, flags.writable, flags.tools) =
            (Some(folder.path().to_owned()), Some(Vec::new()), Some(Tools::None));
        Ok(Self { context, config, choice: choice.clone(), folder })
    }

    fn ask(&self, request: &str, adjust: impl FnOnce(&mut Layer)) -> Result<String> {
        let mut choice = self.choice.clone();
        adjust(&mut choice.flags);
        let mut run = self.context.begin_quietly();
        run.ask(self.config, &choice, request);
        run.into_answer()
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        fs::write(&path, text)
            .map_err(|error| Kind::IoFailed.because(format!("cannot write {}: {error}", path.display())))?;
        Ok(path)
    }

    fn schema(&self) -> Result<String> {
        let schema = self.write("schema.json", SCHEMA)?;
        let answer = self.ask("What is the sum of 2 and 3?", |flags| flags.schema = Some(schema))?;
        Ok(format!("the answer is valid: {answer}"))
    }

    fn text(&self) -> Result<String> {
        let word = code_word();
        expect(&word, &self.ask(&format!("Reply with only this word: {word}"), |_| {})?, "repeated a random word")
    }

    fn read(&self, tools: Tools) -> Result<String> {
        let word = code_word();
        self.write("note.txt", &format!("The code word is {word}.\n"))?;
        let answer =
            self.ask("Read the file note.txt, and tell me the code word in it.", |flags| flags.tools = Some(tools))?;
        expect(&word, &answer, "found a code word in a file")
    }

    fn edit(&self, tools: Tools) -> Result<String> {
        let (word, kept) = (code_word(), code_word());
        let path = self.write("fields.txt", &format!("first = {kept}\nsecond = old\n"))?;
        let request =
            format!("In the file fields.txt, change the value of second from old to {word}. Change nothing else.");
        self.ask(&request, |flags| (flags.tools, flags.writable) = (Some(tools), Some(vec![".".into()])))?;
        let edited = path.is_file().then(|| fs::read_to_string(&path).ok()).flatten().unwrap_or_default();
        if edited.trim_end() == format!("first = {kept}\nsecond = {word}") {
            return Ok("changed one line of a file, and kept the other".to_owned());
        }
        Err(Kind::AnswerInvalid.because(format!("the file was not changed as asked; it holds: {edited}")))
    }

    fn conversation(&self) -> Result<String> {
        let (word, name) = (code_word(), format!("check-{:016x}", mosaic_os::random()));
        let ask = |request: &str| self.ask(request, |flags| flags.session = Some(name.clone()));
        let answer =
            ask(&format!("My code word is {word}. Please remember it.")).and_then(|_| ask("What is my code word?"));
        let _ =
            session_folder(self.config.folders.state.as_deref(), &name).and_then(|folder| sessions::remove(&folder));
        expect(&word, &answer?, "recalled a code word in a second run")
    }
}

fn expect(word: &str, answer: &str, success: &str) -> Result<String> {
    if answer.to_lowercase().contains(word) {
        return Ok(success.to_owned());
    }
    Err(Kind::AnswerInvalid.because(format!("the answer lacks the code word {word}: {:.120}", answer.trim())))
}
