//! One scan for pairs, and which of them are new.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::files::Touches;
use super::pair::{Chain, ChainEnd, Standing};
use super::pool::{Member, Pool, ScanScope};
use super::record::ScanRecord;
use super::stages::Subject;
use super::{artefacts, broken, calls, declared, files, grade, registry, shared_files, stages};
use crate::audit::texts;
use crate::host::Loadout;
use crate::model::{Document, Finding, Scorer, Surface};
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
    pub natives: Vec<&'a Surface>,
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
    /// The subjects of the findings that `check` reports too.
    #[serde(skip)]
    pub in_check: FxHashSet<String>,
}

impl Scan {
    /// Whether there was nothing to pair in the first place.
    pub fn is_alone(&self) -> bool {
        self.plugins.len() < 2 && self.pairs.is_empty()
    }

    /// Whether any two components chain.
    pub fn has_chains(&self) -> bool {
        self.pairs.iter().any(|pair| pair.standing != Standing::Clashing)
    }
}

pub fn run(input: ScanInput) -> Result<(Scan, Vec<Finding>), RankError> {
    let ScanInput { loadout, mut record, propose, .. } = input;
    let (mut pool, mut fresh) = (Pool::of(loadout, &input.natives), BTreeSet::new());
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

    let sure = declared::sure_calls(loadout, &input.natives);
    let in_check = sure.iter().filter(|_| loadout.is_repository()).map(|one| one.subject.clone()).collect();
    let (pairs, mut findings) = find_pairs(&pool, sure, input.ranker, input.overlap)?;
    findings.extend(pairs.iter().map(Chain::finding).chain(loadout.findings.iter().cloned()));
    let narrows = propose != Propose::All && (new.is_some() || matches!(registry, RegistryState::Run { .. }));
    let is_new = |end: &ChainEnd| {
        end.copies.iter().chain([&end.name]).any(|name| fresh.contains(name))
            || new.as_ref().is_some_and(|new| new.plugins.binary_search(&end.plugin).is_ok())
    };
    let is_old = |pair: &&Chain| narrows && (record.has(pair) || !(is_new(&pair.a) || is_new(&pair.b)));
    let not_new = pairs.iter().filter(is_old).map(Chain::name).collect();
    let (scope, read, scorer) = (pool.scope, loadout.summary.clone(), input.ranker.scorer());
    Ok((Scan { scope, read, scorer, plugins, registry, new, pairs, not_new, in_check }, findings))
}

/// The findings on calls that cannot work, without a search for pairs.
pub fn broken_calls(loadout: &Loadout, natives: &[&Surface]) -> Vec<Finding> {
    let pool = Pool::of(loadout, natives);
    let names = calls::Names::new(&pool);
    let read = |(index, member): (usize, &Member)| names.read(index, &member.excerpts()).1;
    let in_text: Vec<_> = pool.members.par_iter().enumerate().flat_map_iter(read).collect();
    broken::findings(declared::sure_calls(loadout, natives), in_text.into_iter())
}

/// The pairs, best first, and the findings on their risks and on broken calls, `sure` among them.
fn find_pairs(
    pool: &Pool,
    sure: Vec<Finding>,
    ranker: &Ranker,
    overlap: f64,
) -> Result<(Vec<Chain>, Vec<Finding>), RankError> {
    let names = calls::Names::new(pool);
    let read = |(index, member): (usize, &Member)| {
        let excerpts = member.excerpts();
        (names.read(index, &excerpts), Touches::of(&excerpts))
    };
    let ((called, broken), touches): ((Vec<_>, Vec<_>), Vec<_>) =
        pool.members.par_iter().enumerate().map(read).unzip();
    let touches = files::without_shorthand(pool, touches);
    let places = files::by_place(pool, &touches);
    let (stages, subjects): (Vec<_>, Vec<_>) =
        pool.members.par_iter().map(|member| (stages::stage(member), Subject::of(pool, member))).unzip();

    let mut links: Vec<_> = called.into_iter().flatten().collect();
    let shared = shared_files::find(pool, &places, &links);
    links.extend(files::links(pool, &places));
    links.extend(artefacts::links(pool, &stages, &subjects, &touches));
    links.extend(stages::links(pool, &stages, &subjects));
    let text = |member: &Member| texts::of_document(&member.plugin, &member.name, &member.document);
    let similar = ranker.similar(&pool.members.iter().map(text).collect::<Vec<_>>(), overlap)?;
    let (pairs, mut findings) = grade::grade(pool, &stages, &similar, links, &shared);
    findings.extend(shared.iter().map(|files| files.finding(pool, &shared)));
    findings.extend(broken::findings(sure, broken.into_iter().flatten()));
    Ok((pairs, findings))
}
