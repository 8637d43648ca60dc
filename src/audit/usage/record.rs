//! Adds up the uses, requests and failures of all transcripts.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::Date;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::identity::{self, Identities, UseOwner};
use crate::audit::grouping;
use crate::host::Loadout;
use crate::host::claude::transcripts::{
    FailureCause, Invoked, ListingShown, OriginHint, TranscriptCounts, Transcripts, UseShape,
};
use crate::model::{Kind, Surface};
use crate::sys::text;

/// How one component or built-in was used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Tally {
    /// By the model. An agent's dispatches count here.
    pub called: usize,
    pub typed: usize,
    /// Into an agent that has it in its `skills` list.
    pub preloaded: usize,
    /// Calls that did not run it.
    pub failed: usize,
    /// The day on which it last ran.
    #[schemars(with = "Option<String>")]
    pub last: Option<Date>,
    /// The conversations whose listing had it.
    pub offered: usize,
    /// Of those, the ones in which the model never saw its description.
    pub name_only: usize,
}

impl Tally {
    pub fn runs(self) -> usize {
        self.called + self.typed + self.preloaded
    }

    fn add(&mut self, shape: UseShape, date: Date) {
        match shape {
            UseShape::Called => self.called += 1,
            UseShape::Typed => self.typed += 1,
            UseShape::Preloaded => self.preloaded += 1,
            UseShape::Failed(_) => return self.failed += 1,
        }
        self.last = self.last.max(Some(date));
    }
}

/// Something that the person typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PastRequest {
    /// Its first 300 characters, as one line.
    pub text: String,
    #[schemars(with = "String")]
    pub date: Date,
    /// What ran for it, in order, as the host calls it. ` (built-in)` follows a name that a component has too,
    /// and ` (another of that name)` one that was not the component which has it here.
    pub ran: Vec<String>,
}

impl PastRequest {
    pub const BUILT_IN: &str = " (built-in)";
}

/// The calls by one spelling that failed for one cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct FailedCall {
    pub name: String,
    pub cause: FailureCause,
    pub count: usize,
    #[schemars(with = "String")]
    pub last: Date,
}

#[derive(Debug)]
pub struct UseRecord {
    pub(super) counts: TranscriptCounts,
    pub(super) since: Option<Date>,
    /// By file and name, as two plugins can share a file. What was never used or offered is left out.
    pub(super) components: FxHashMap<(PathBuf, String), Tally>,
    pub(super) built_ins: FxHashMap<(Kind, String), Tally>,
    pub(super) requests: Vec<PastRequest>,
    pub(super) failed_calls: Vec<FailedCall>,
}

impl UseRecord {
    pub(super) fn of(transcripts: &Transcripts, loadout: &Loadout, surfaces: &[Surface]) -> UseRecord {
        let identities = Identities::new(loadout, surfaces, &transcripts.real_folders);
        let identify = |invoked: &Invoked| {
            let owner = identities.of_use(invoked);
            let name = match owner {
                Some(UseOwner::Component(index)) => loadout.components[index].name.clone(),
                Some(UseOwner::BuiltIn(index)) if identities.has_namesake(&surfaces[index]) => {
                    surfaces[index].name.clone() + PastRequest::BUILT_IN
                }
                Some(UseOwner::BuiltIn(index)) => surfaces[index].name.clone(),
                None if identities.is_known(invoked) => format!("{} (another of that name)", invoked.name),
                None => invoked.name.clone(),
            };
            (owner, name)
        };
        let invoked = transcripts.interned.invoked.iter();
        let owners: FxHashMap<_, _> = invoked.map(|(key, it)| (key, (it, identify(it)))).collect();

        let mut tallies = offers(transcripts, &identities);
        let (mut ran, mut failures) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for one in &transcripts.uses {
            let Some((invoked, (owner, name))) = owners.get(&one.invoked) else { continue };
            let date = date_of(transcripts, one.time);
            if let Some(owner) = owner {
                tallies.entry(*owner).or_default().add(one.shape, date);
            }
            match (one.shape, one.prompt) {
                (UseShape::Failed(cause), _) => failures.push(((invoked.name.as_str(), cause), date)),
                (_, Some(prompt)) => ran.entry(prompt).or_default().push((one.time, name.as_str())),
                _ => {}
            }
        }

        // Where several requests share a prompt, the model answered the last.
        let mut recorded = Vec::from_iter(transcripts.requests.iter().rev());
        recorded.sort_by_key(|request| Reverse(request.time));
        let mut requests = Vec::with_capacity(recorded.len());
        for request in recorded {
            let mut names = ran.remove(&request.prompt).unwrap_or_default();
            names.sort_by_key(|&(time, _)| time);
            let ran = text::distinct(names.into_iter().map(|(_, name)| name));
            requests.push(PastRequest {
                text: request.text.clone(),
                date: date_of(transcripts, request.time),
                ran,
            });
        }

        let (mut components, mut built_ins) = (FxHashMap::default(), FxHashMap::default());
        for (owner, tally) in tallies {
            match owner {
                UseOwner::Component(index) => {
                    let one = &loadout.components[index];
                    components.insert((one.file.path.clone(), one.name.clone()), tally);
                }
                UseOwner::BuiltIn(index) => {
                    let surface = &surfaces[index];
                    built_ins
                        .extend(identity::kind_of(surface).map(|kind| ((kind, surface.name.clone()), tally)));
                }
            }
        }
        let since = transcripts.since.map(|time| date_of(transcripts, time));
        let failed_calls = failed_calls(failures);
        UseRecord { counts: transcripts.counts, since, components, built_ins, requests, failed_calls }
    }
}

fn date_of(transcripts: &Transcripts, milliseconds: i64) -> Date {
    transcripts.zone.to_datetime(Timestamp::from_millisecond(milliseconds).unwrap_or_default()).date()
}

fn failed_calls(failures: Vec<((&str, FailureCause), Date)>) -> Vec<FailedCall> {
    let call = |((name, cause), dates): ((&str, _), Vec<Date>)| {
        Some(FailedCall { name: name.to_owned(), cause, count: dates.len(), last: dates.into_iter().max()? })
    };
    let mut calls = Vec::from_iter(grouping::group_pairs(failures).into_iter().filter_map(call));
    calls.sort_by_key(|call| Reverse((call.count, call.last)));
    calls
}

/// Tallies with `offered` and `name_only` filled in.
fn offers(transcripts: &Transcripts, identities: &Identities) -> FxHashMap<UseOwner, Tally> {
    // Most conversations in one folder saw the same listings, which are then looked through once.
    let alike = grouping::group(&transcripts.listings, |&shown| {
        Some(Vec::from_iter(shown.iter().map(|one| (one.listing, one.working_folder.as_str()))))
    });
    let add = |mut tallies: FxHashMap<UseOwner, Tally>, (owner, offered, name_only)| {
        let tally = tallies.entry(owner).or_default();
        tally.offered += offered;
        tally.name_only += name_only;
        tallies
    };
    let offers = alike.into_par_iter().flat_map_iter(|(_, conversations)| {
        let (owners, times) = (listed(conversations[0], transcripts, identities), conversations.len());
        owners
            .into_iter()
            .map(move |(owner, is_described)| (owner, times, if is_described { 0 } else { times }))
    });
    offers.fold(FxHashMap::default, add).reduce(FxHashMap::default, |tallies, more| {
        more.into_iter().map(|(owner, tally)| (owner, tally.offered, tally.name_only)).fold(tallies, add)
    })
}

/// What one conversation was offered, and whether it ever saw the description.
fn listed(
    shown: &[ListingShown],
    transcripts: &Transcripts,
    identities: &Identities,
) -> FxHashMap<UseOwner, bool> {
    let mut owners = FxHashMap::default();
    for ListingShown { listing, working_folder, .. } in shown {
        let Some(listing) = transcripts.interned.listings.get(listing) else { continue };
        owners.reserve(memchr::memchr_iter(b'\n', listing.described.as_bytes()).count());
        let groups = [
            (&listing.described, OriginHint::Unseen, true),
            (&listing.name_only, OriginHint::Unseen, false),
            (&listing.built_in, OriginHint::BuiltIn, true),
        ];
        for (names, hint, is_described) in groups {
            let owner = |name| identities.named(listing.kind, name, &hint, Path::new(working_folder));
            names
                .lines()
                .filter_map(owner)
                .for_each(|owner| *owners.entry(owner).or_default() |= is_described);
        }
    }
    owners
}
