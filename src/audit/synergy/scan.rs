//! One scan for pairs, and which of them are new.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::pair::{Chain, ChainEnd};
use super::pool::{Member, Pool, ScanScope};
use super::record::ScanRecord;
use super::{artefacts, calls, files, grade, registry, stages};
use crate::audit::texts;
use crate::host::Loadout;
use crate::model::{Document, Finding, Scorer};
use crate::native::Inventory;
use crate::rank::{RankError, Ranker};
use crate::sys::{ReadError, text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Propose {
    /// Every pair, unless there is a registry to say what is new.
    #[default]
    Usual,
    /// Pairs of plugins installed since the last saved scan.
    New,
    All,
}

pub struct ScanInput<'a> {
    pub loadout: &'a Loadout,
    /// What Claude Code ships, whose names a plugin cannot take.
    pub natives: &'a Inventory,
    /// The registry's path as reports show it, and the file.
    pub registry: Option<(PathBuf, Result<Arc<Document>, ReadError>)>,
    /// What the saved scans have on record.
    pub record: ScanRecord,
    pub propose: Propose,
    pub ranker: &'a Ranker,
    /// Descriptions that score this or more compete for one request.
    pub overlap: f64,
}

#[derive(Clone, Debug, Serialize, JsonSchema, strum::Display)]
#[serde(tag = "status", rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum RegistryState {
    Run { path: String, entries: BTreeSet<String>, new: usize },
    NotConfigured,
    HarnessError { error: String },
}

/// What `--new` found.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NewPlugins {
    pub plugins: Vec<String>,
    /// With no saved scan to compare with, every plugin is new.
    pub has_baseline: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Scan {
    pub scope: ScanScope,
    /// What was read, in words.
    pub read: String,
    pub scorer: Scorer,
    /// Those with something to chain.
    pub plugins: Vec<String>,
    pub registry: RegistryState,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<NewPlugins>,
    /// Best first, whatever has been decided about them.
    #[serde(skip)]
    pub pairs: Vec<Chain>,
    /// The names of the pairs that are left out because nothing in them is new.
    #[serde(skip)]
    pub not_new: FxHashSet<String>,
}

impl Scan {
    /// Whether there was nothing to pair in the first place.
    pub fn is_alone(&self) -> bool {
        self.plugins.len() < 2 && self.pairs.is_empty()
    }
}

pub fn run(input: ScanInput) -> Result<(Scan, Vec<Finding>), RankError> {
    let ScanInput { loadout, mut record, propose, .. } = input;
    let (mut pool, mut fresh) = (Pool::of(loadout, input.natives), BTreeSet::new());
    let plugins = pool.active_plugins();
    let registry = match input.registry {
        None => RegistryState::NotConfigured,
        Some((_, Err(error))) => RegistryState::HarnessError { error: error.to_string() },
        Some((path, Ok(document))) => {
            record.read(&document.text);
            let mut entries = BTreeSet::new();
            for entry in registry::entries(&document) {
                let members = pool.register(&entry, &path);
                fresh.extend(members.into_iter().filter(|_| !record.entries.contains(&entry.label())));
                entries.insert(entry.label());
            }
            let new = entries.difference(&record.entries).count();
            RegistryState::Run { path: text::slashed(&path), entries, new }
        }
    };
    let is_unseen = |plugin: &&String| record.plugins.as_ref().is_none_or(|seen| !seen.contains(*plugin));
    let new = (propose == Propose::New).then(|| NewPlugins {
        plugins: plugins.iter().filter(is_unseen).cloned().collect(),
        has_baseline: record.plugins.is_some(),
    });

    let (pairs, mut findings) = find_pairs(&pool, input.ranker, input.overlap)?;
    findings.extend(pairs.iter().map(Chain::finding).chain(loadout.findings.iter().cloned()));
    let narrows = propose != Propose::All && (new.is_some() || matches!(registry, RegistryState::Run { .. }));
    let is_new = |end: &ChainEnd| {
        end.copies.iter().chain([&end.name]).any(|name| fresh.contains(name))
            || new.as_ref().is_some_and(|new| new.plugins.binary_search(&end.plugin).is_ok())
    };
    let is_old = |pair: &&Chain| narrows && (record.has(pair) || !(is_new(&pair.a) || is_new(&pair.b)));
    let not_new = pairs.iter().filter(is_old).map(Chain::name).collect();
    let (scope, read, scorer) = (pool.scope, loadout.summary.clone(), input.ranker.scorer());
    Ok((Scan { scope, read, scorer, plugins, registry, new, pairs, not_new }, findings))
}

/// The pairs, best first, and the findings on broken calls and on the pairs' risks.
fn find_pairs(pool: &Pool, ranker: &Ranker, overlap: f64) -> Result<(Vec<Chain>, Vec<Finding>), RankError> {
    let names = calls::Names::new(pool);
    let read = |(index, member): (usize, &Member)| {
        let excerpts = member.excerpts();
        (names.read(index, &excerpts), files::touches(&excerpts))
    };
    let ((called, broken), touches): ((Vec<_>, Vec<_>), Vec<_>) =
        pool.members.par_iter().enumerate().map(read).unzip();
    let stages: Vec<_> = pool.members.iter().map(stages::stage).collect();
    let domains = stages::Domains::new(pool);

    let (mut links, shared) = files::meetings(pool, &touches);
    links.extend(called.into_iter().flatten());
    links.extend(artefacts::links(pool, &stages, &domains, &touches));
    links.extend(stages::links(pool, &stages, &domains));
    let text = |member: &Member| texts::of_document(&member.plugin, &member.name, &member.document);
    let similar = ranker.similar(&pool.members.iter().map(text).collect::<Vec<_>>(), overlap)?;
    let (pairs, mut findings) = grade::grade(pool, &stages, &similar, links, shared);
    findings.extend(calls::once_each(broken.into_iter().flatten()));
    Ok((pairs, findings))
}
