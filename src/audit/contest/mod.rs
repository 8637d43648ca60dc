//! Who contends for one request, or for one typed name. It says who could run and who did, never who will.

mod contender;
mod doc;

use schemars::JsonSchema;
use serde::Serialize;

pub use contender::{Contender, Entrant};

use super::budget::Budget;
use super::collision::Answer;
use super::findings_json::SCHEMA;
use super::usage::{FailedCall, PastRequest, Usage, UsageJson};
use crate::host::claude::listing::Fate;
use crate::host::claude::{Claim, Claims};
use crate::host::{LoadStatus, Loadout};
use crate::model::{Class, Kind, Scorer, Surface};
use crate::native::Inventory;
use crate::rank::{self, Contention, RankError, Ranker};
use crate::sys::text;

const PAST_REQUESTS: usize = 8;

pub struct ContestInput<'a> {
    pub request: &'a str,
    pub loadout: &'a Loadout,
    pub listing: &'a Budget,
    pub inventory: &'a Inventory,
    /// `None` for a repository.
    pub usage: Option<&'a Usage>,
    pub ranker: &'a Ranker,
}

#[derive(Serialize, JsonSchema)]
pub struct Contest {
    schema: u8,
    pub request: String,
    /// What was read.
    pub read: String,
    pub scorer: Scorer,
    /// Closest wording first, but built-ins that only a person can run last. For `/name`, in the order in which they hold that spelling.
    pub contenders: Vec<Contender>,
    /// Those that would contend, were they or their plugins not turned off.
    pub turned_off: Vec<Contender>,
    /// What `/name` runs. Null for any other request.
    pub answer: Option<Answer>,
    /// Your requests that were like this one, closest first.
    pub past_requests: Vec<PastRequest>,
    /// All of them, whatever the request.
    pub failed_calls: Vec<FailedCall>,
    /// Null for a repository, for which none is read.
    transcripts: Option<UsageJson>,
    #[serde(skip)]
    pub use_summary: Option<String>,
}

impl Contest {
    pub fn of(input: ContestInput) -> Result<Contest, RankError> {
        let ContestInput { request, loadout, inventory, usage, .. } = input;
        let claims = Claims::new(loadout, &inventory.surfaces, &[]);
        let typed = typed_name(request);
        let (in_play, off) = entrants(&input, typed, &claims);
        let (mut contenders, turned_off) = match typed {
            Some(name) => (by_name(name, &in_play, &claims, &input), by_name(name, &off, &claims, &input)),
            None if off.is_empty() => (by_wording(&in_play, 0, &input)?, Vec::new()),
            // Ranked apart, so that a large plugin that is off pushes out nobody.
            None => (
                by_wording(&in_play, 0, &input)?,
                by_wording(&[&in_play[..], &off].concat(), in_play.len(), &input)?,
            ),
        };
        let past = usage.map_or(&[][..], Usage::requests);
        let alike = match typed {
            Some(name) => typed_before(name, &contenders, past),
            None => rank::like_requests(request, &Vec::from_iter(past.iter().map(|one| one.text.as_str()))),
        };
        let past_requests = Vec::from_iter(alike.into_iter().take(PAST_REQUESTS).map(|at| past[at].clone()));
        // Whatever did take such a request contends, however it is worded.
        for entrant in
            in_play.iter().filter(|it| typed.is_none() && past_requests.iter().any(|past| it.ran_for(past)))
        {
            let unranked = contender(entrant, &input);
            if !contenders.iter().any(|one| (&one.name, &one.path) == (&unranked.name, &unranked.path)) {
                contenders.push(unranked);
            }
        }
        Ok(Contest {
            schema: SCHEMA,
            request: text::one_line(request),
            read: loadout.summary.clone(),
            scorer: input.ranker.scorer(),
            answer: typed.map(|name| Answer::of(name, loadout, inventory, &[])),
            past_requests,
            failed_calls: usage.map_or(&[][..], Usage::failed_calls).to_vec(),
            transcripts: usage.map(Usage::json),
            use_summary: usage.map(Usage::summary),
            contenders,
            turned_off,
        })
    }
}

/// The name in `/name` or `/name arguments`. A request may also start with a path.
fn typed_name(request: &str) -> Option<&str> {
    request
        .split_whitespace()
        .next()?
        .strip_prefix('/')
        .filter(|name| !name.is_empty() && !name.contains('/'))
}

/// The places of the requests that typed `name` or a contender's. A transcript has the name that ran, not the spelling.
fn typed_before(name: &str, contenders: &[Contender], past: &[PastRequest]) -> Vec<usize> {
    let is_alike = |earlier: &str| earlier == name || contenders.iter().any(|one| one.name == earlier);
    (0..past.len()).filter(|&at| typed_name(&past[at].text).is_some_and(is_alike)).collect()
}

/// Those that can run, and those that could once they are turned on.
fn entrants(input: &ContestInput, typed: Option<&str>, claims: &Claims) -> (Vec<Entrant>, Vec<Entrant>) {
    let ContestInput { loadout, inventory, .. } = input;
    let (mut in_play, mut off) = (Vec::new(), Vec::new());
    for one in &loadout.components {
        match one.status {
            status if status.is_in_play() => in_play.push(Entrant::Component(one.clone().into())),
            LoadStatus::SwitchedOff | LoadStatus::PluginOff => {
                off.push(Entrant::Component(one.clone().into()))
            }
            _ => {}
        }
    }
    // A built-in that has lost its name to a component still answers to its aliases.
    let answers = |surface: &Surface| {
        let kind = if surface.class == Class::BuiltinAgent { Kind::Agent } else { Kind::Skill };
        let runs = |spelling: &str| claims.runs(kind, spelling).and_then(Claim::surface) == Some(surface);
        runs(&surface.name) || typed.is_some_and(runs)
    };
    for surface in inventory.surfaces.iter().filter(|surface| !surface.internal) {
        if answers(surface) {
            in_play.push(Entrant::BuiltIn(surface.clone().into()));
        } else if surface.class == Class::BundledSkill && loadout.settings.switches_off(&surface.name) {
            off.push(Entrant::BuiltIn(surface.clone().into()));
        }
    }
    (in_play, off)
}

/// Ranks all `entrants`, and keeps those from the place `first` on.
fn by_wording(entrants: &[Entrant], first: usize, input: &ContestInput) -> Result<Vec<Contender>, RankError> {
    let found =
        input.ranker.contenders(input.request, &Vec::from_iter(entrants.iter().map(Entrant::text)))?;
    let scored = |found: Contention| Contender {
        score: Some(found.score),
        words: found.words,
        ..contender(&entrants[found.index], input)
    };
    let mut kept = Vec::from_iter(found.into_iter().filter(|found| found.index >= first).map(scored));
    // The model cannot pick such a built-in, and its owner has nothing to mend.
    kept.sort_by_key(|one| one.path.is_none() && one.listed == Some(Fate::Unlisted));
    Ok(kept)
}

fn by_name(name: &str, entrants: &[Entrant], claims: &Claims, input: &ContestInput) -> Vec<Contender> {
    let place =
        |entrant: &&Entrant| claims.on(Kind::Skill, name).iter().position(|&claim| entrant.makes(claim));
    let mut named = Vec::from_iter(entrants.iter().filter(|entrant| entrant.is_called(name)));
    named.sort_by_key(|entrant| place(entrant).unwrap_or(usize::MAX));
    named.into_iter().map(|entrant| contender(entrant, input)).collect()
}

fn contender(entrant: &Entrant, input: &ContestInput) -> Contender {
    Contender::of(entrant.clone(), input.listing, &input.loadout.settings, input.usage)
}
