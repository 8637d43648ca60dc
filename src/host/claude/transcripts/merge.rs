//! Joins the digests of all files: a copied row counts once, and a subagent's uses go to its request.

use std::iter;

use jiff::tz::TimeZone;
use rustc_hash::{FxHashMap, FxHashSet};

use super::record::{
    FileDigest, HashKey, Interned, Invoked, ListingShown, OriginHint, RecordedUse, TranscriptCounts,
    Transcripts, UseShape, intern,
};
use crate::model::Kind;

/// Subagents start subagents. The limit ends a circle, which only a damaged file can hold.
const DEEPEST_SUBAGENT: usize = 16;

/// `digests` come newest first, so of two copies of a call the one that is kept has its result.
pub fn merge(mut digests: Vec<FileDigest>, mut interned: Interned) -> Transcripts {
    link_subagents(&mut digests, &mut interned);
    let mut all = Transcripts {
        counts: TranscriptCounts { files: digests.len(), ..TranscriptCounts::default() },
        since: digests.iter().filter_map(|digest| digest.since).min(),
        uses: Vec::new(),
        requests: Vec::new(),
        listings: Vec::new(),
        interned,
        zone: TimeZone::system(),
        real_folders: Vec::new(),
    };
    let [mut uses, mut requests, mut listings] = [(); 3].map(|()| FxHashSet::default());
    let mut conversations: FxHashMap<HashKey, Vec<ListingShown>> = FxHashMap::default();
    for digest in digests {
        all.counts.unknown_rows += digest.unknown_rows;
        all.counts.broken_rows += digest.broken_rows;
        all.uses.extend(digest.uses.into_iter().filter(|one| uses.insert(one.id)));
        all.requests.extend(digest.requests.into_iter().filter(|one| requests.insert(one.id)));
        if let Some(conversation) = digest.conversation {
            let shown = digest.listings.into_iter().filter(|shown| listings.insert(shown.id));
            conversations.entry(conversation).or_default().extend(shown);
        }
    }
    all.counts.conversations = conversations.len();
    all.listings = conversations.into_values().collect();
    all
}

/// Gives a subagent's uses the prompt behind its dispatch, and a forking skill the origin in its own file.
fn link_subagents(digests: &mut [FileDigest], interned: &mut Interned) {
    let (mut dispatches, mut origins) = (FxHashMap::default(), FxHashMap::default());
    // Of the skills that forked for one prompt, the typed one has the last file to end.
    for digest in digests.iter().rev() {
        let started = digest.uses.iter().filter_map(|one| Some((one.started?, (one.prompt, digest.agent))));
        dispatches.extend(started);
        if let Some((prompt, hint)) = &digest.forked {
            origins.extend(digest.agent.iter().chain(prompt).map(|&key| (key, hint.clone())));
        }
    }
    for digest in digests {
        let dispatch = |agent: Option<HashKey>| dispatches.get(&agent?);
        let chain = iter::successors(dispatch(digest.agent), |(_, parent)| dispatch(*parent));
        let prompt = chain.take(DEEPEST_SUBAGENT).filter_map(|(prompt, _)| *prompt).last();
        for one in &mut digest.uses {
            one.prompt = prompt.or(one.prompt);
            add_origin(one, &origins, interned);
        }
    }
}

/// `origins` has each fork under its subagent, by which a call finds it, and under its prompt, for a typed command.
fn add_origin(one: &mut RecordedUse, origins: &FxHashMap<HashKey, OriginHint>, interned: &mut Interned) {
    let key = if one.shape == UseShape::Typed { one.prompt } else { one.started };
    if let Some(hint) = key.and_then(|key| origins.get(&key))
        && let Some(invoked) = interned.invoked.get(&one.invoked)
        && (invoked.kind, &invoked.hint) == (Kind::Skill, &OriginHint::Unseen)
    {
        let placed = Invoked { hint: hint.clone(), ..invoked.clone() };
        one.invoked = intern(&mut interned.invoked, placed);
    }
}
