//! `mosaic init`.

mod discovery;
mod document;
mod questions;

use serde::Serialize;

use self::discovery::Scout;
use self::questions::Questions;
use super::findings::Findings;
use super::{Context, doctor};
use crate::catalog::{self, Feature};
use crate::config::{self, Config};
use crate::output::Tone;
use crate::resolve::{Choice, Layers};
use crate::{Result, invalid};

/// What `mosaic init --json` prints.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Init {
    /// The version of this format.
    version: u32,
    /// The file that was written.
    config: String,
    adapter: String,
    model: Option<String>,
    /// What `mosaic doctor` says of it.
    doctor: Findings,
}

pub fn init(context: &Context, mut choice: Choice, force: bool) -> Result<()> {
    let path = config::path_to_write(context.common.config.as_deref())?;
    if path.symlink_metadata().is_ok() && !force {
        return Err(invalid(format!("{} exists", path.display()))
            .with_hint("--force replaces its settings and profiles; `mosaic doctor` checks it"));
    }
    choice.profile = Some(String::new());
    let kept = document::what_stays(&path, &context.watch)?;
    let mut config = Config::parse(&kept.to_string(), path.clone())?;
    if let Some(name) = choice.flags.adapter.clone().filter(|name| !config.allows(name)) {
        config::check_adapter_name(&name)?;
        config.allow.push(name);
    }
    choose(&Scout { context, config: &config }, &mut choice, Questions::if_on_a_terminal(context))?;

    let route = context.begin().plan(&config, &choice)?;
    let plan = &route.first.plan;
    document::write(&path, &document::compose(kept, &config, plan)?)?;
    let written = Config::load(Some(&path), &context.watch)?;
    let report = Init {
        version: 1,
        config: path.display().to_string(),
        adapter: plan.adapter.name.clone(),
        model: plan.settings().model.clone(),
        doctor: doctor::examine(context, &written, &Choice { profile: choice.profile, ..Choice::default() }),
    };
    context.print(&report, |report, paint| {
        let next = if report.doctor.ok { "Now try" } else { "Once that is fixed, try" };
        let config = paint.apply(Tone::Strong, &report.config);
        format!(
            "Wrote {config}\n\n{}\n{next}: mosaic run \"What is the capital of France?\"\n",
            report.doctor.text(paint)
        )
    })
}

/// Fills in the adapter, and its provider and model where it needs them.
fn choose(scout: &Scout<'_>, choice: &mut Choice, questions: Option<Questions<'_>>) -> Result<()> {
    if !Layers::gather(scout.config, choice)?.names_an_adapter() {
        if choice.flags.base_url.is_some() || choice.flags.provider.is_some() {
            return Err(invalid("a base_url or a provider does not say which adapter speaks to it")
                .with_hint("add --adapter; `mosaic adapters` lists them, with their providers"));
        }
        let mut offers = scout.offers(choice);
        let found = offers.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ");
        offers.retain(|offer| choice.flags.model.as_ref().is_none_or(|wanted| offer.has(wanted)));
        let picked = match &questions {
            Some(questions) if !offers.is_empty() => Some(questions.pick("What should answer by default?", &offers)?),
            _ => offers.iter().find(|offer| offer.is_ready),
        };
        let offer = picked.ok_or_else(|| {
            invalid(if found.is_empty() { "found no local model and no agent runtime".to_owned() } else { format!("found nothing that fits and is ready, only: {found}") })
                .with_hint("start Ollama and pull a model, or name a backend, as in `mosaic init --adapter openai --provider openrouter --model NAME`")
        })?;
        (choice.flags.adapter, choice.flags.provider) = (Some(offer.adapter.clone()), offer.provider.clone());
        choice.flags.model = choice.flags.model.take().or(offer.model.clone());
    }

    let layers = Layers::gather(scout.config, choice)?;
    let manifest = catalog::find_allowed(scout.config, layers.adapter(), &scout.context.watch)?.manifest;
    let settings = layers.resolve(&manifest).settings;
    let lacks_a_place = settings.provider.is_none() && settings.base_url.is_none() && manifest.base_url.is_none();
    if let Some(questions) =
        questions.as_ref().filter(|_| lacks_a_place && !manifest.providers.is_empty() && !manifest.requires.is_empty())
    {
        let providers: Vec<_> = manifest.providers.keys().collect();
        choice.flags.provider = Some((*questions.pick("Which provider?", &providers)?).clone());
    }
    if settings.model.is_none() && manifest.requires.iter().any(|key| key == "model") {
        let (models, is_local) = scout.models(choice);
        // A local server that cannot list its models would not answer either.
        let models = if is_local && manifest.has(Feature::Models) { models? } else { models.unwrap_or_default() };
        choice.flags.model = match questions {
            Some(questions) => Some(questions.name("Which model?", &models)?),
            // Which hosted model to pay for is not ours to guess.
            None => models.into_iter().next().filter(|_| is_local),
        };
    }
    Ok(())
}
