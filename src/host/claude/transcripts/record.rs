//! What is kept of transcripts: uses, requests and listings, under the names that they had at the time.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};
use std::path::PathBuf;

use jiff::tz::TimeZone;
use memchr::memmem;
use rustc_hash::{FxBuildHasher, FxHashMap};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::Kind;

/// A hash that stands for an id in a transcript, or for a value that many rows share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct HashKey(#[serde(with = "postcard::fixint::le")] u64);

impl HashKey {
    pub(super) fn of(value: impl Hash) -> HashKey {
        HashKey(FxBuildHasher.hash_one(value))
    }
}

/// What a transcript shows of where a skill or an agent came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum OriginHint {
    Unseen,
    /// Its text named no base directory, so it is a command file or a built-in.
    NoFolder,
    Folder(String),
    BuiltIn,
}

/// A skill or an agent, as one transcript names it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Invoked {
    /// A command is a `Kind::Skill` here, as transcripts do not tell them apart.
    pub kind: Kind,
    pub name: String,
    /// Whether `name` is the host's own name for it, and not only the model's spelling.
    pub is_canonical: bool,
    /// The one plugin's skill in the conversation's listing that a bare spelling fits.
    pub listed_as: Option<String>,
    pub hint: OriginHint,
    pub working_folder: String,
}

impl Invoked {
    /// Whether `name` is this spelling after a plugin's name.
    pub(super) fn is_short_for(&self, name: &str) -> bool {
        name.strip_suffix(&self.name).is_some_and(|plugin| plugin.ends_with(':'))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[derive(strum::Display)]
pub enum FailureCause {
    #[strum(to_string = "unknown skill")]
    UnknownSkill,
    #[strum(to_string = "unknown agent")]
    UnknownAgent,
    #[strum(to_string = "only a person may run it")]
    UserOnly,
    #[strum(to_string = "switched off")]
    SwitchedOff,
    #[strum(to_string = "permission refused")]
    Refused,
    #[strum(to_string = "another error")]
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UseShape {
    /// The model called the skill or dispatched the agent.
    Called,
    Typed,
    /// An agent has it in its `skills` list.
    Preloaded,
    Failed(FailureCause),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RecordedUse {
    /// The same in every copy of its row.
    pub(super) id: HashKey,
    /// A key of `Interned::invoked`.
    pub invoked: HashKey,
    pub shape: UseShape,
    /// In milliseconds since 1970.
    pub time: i64,
    /// The `RecordedRequest::prompt` that led to it.
    pub prompt: Option<HashKey>,
    /// The subagent that it started.
    pub(super) started: Option<HashKey>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordedRequest {
    pub(super) id: HashKey,
    pub prompt: HashKey,
    pub time: i64,
    /// Its start, as one printable line.
    pub text: String,
}

/// The skills or the agents that the model was told of. Each field has one name a line.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct SeenListing {
    pub kind: Kind,
    pub described: String,
    pub name_only: String,
    /// Described, and marked as built in. Only agents are marked.
    pub built_in: String,
}

impl SeenListing {
    /// Gives a call that succeeded its listed name. The host takes an agent's name in any case.
    pub(super) fn identify(&self, invoked: &mut Invoked) {
        let groups = [&self.described, &self.name_only, &self.built_in];
        let fitting = match self.kind {
            Kind::Agent => Vec::from_iter(groups.into_iter().flat_map(|names| names.lines())),
            _ => Vec::from_iter(groups.into_iter().flat_map(|names| lines_ending_in(names, &invoked.name))),
        };
        let exact = fitting.iter().find(|name| **name == invoked.name);
        match exact.or_else(|| fitting.iter().find(|name| name.eq_ignore_ascii_case(&invoked.name))) {
            Some(&name) => {
                (invoked.name, invoked.is_canonical) = (name.to_owned(), true);
                if self.built_in.lines().any(|built_in| built_in == name) {
                    invoked.hint = OriginHint::BuiltIn;
                }
            }
            None => {
                let mut in_plugins = fitting.into_iter().filter(|name| invoked.is_short_for(name));
                let only = in_plugins.next().filter(|_| in_plugins.next().is_none());
                invoked.listed_as = only.map(str::to_owned);
            }
        }
    }
}

/// A search for the end is many times as fast as a look at each of hundreds of names.
fn lines_ending_in<'a>(names: &'a str, end: &str) -> Vec<&'a str> {
    let ends = memmem::find_iter(names.as_bytes(), end).map(|start| start + end.len());
    let ends = ends.filter(|&end| names.as_bytes().get(end) == Some(&b'\n'));
    ends.filter_map(|end| names[..end].rsplit('\n').next()).collect()
}

/// One showing of a listing to the model.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListingShown {
    pub(super) id: HashKey,
    /// A key of `Interned::listings`.
    pub listing: HashKey,
    pub working_folder: String,
}

/// The values that many transcripts share, each kept once under its hash.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Interned {
    pub invoked: FxHashMap<HashKey, Invoked>,
    pub listings: FxHashMap<HashKey, SeenListing>,
}

pub(super) fn intern<T: Hash>(table: &mut FxHashMap<HashKey, T>, value: T) -> HashKey {
    let key = HashKey::of(&value);
    table.entry(key).or_insert(value);
    key
}

/// What is kept of one file.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct FileDigest {
    /// Its first row that is not a subagent's. A fork starts with the same row.
    pub conversation: Option<HashKey>,
    /// The subagent whose rows it holds.
    pub agent: Option<HashKey>,
    /// Where it holds the run of a forking skill: the prompt behind that, and where the skill came from.
    pub forked: Option<(Option<HashKey>, OriginHint)>,
    pub since: Option<i64>,
    pub uses: Vec<RecordedUse>,
    pub requests: VecDeque<RecordedRequest>,
    pub listings: Vec<ListingShown>,
    pub unknown_rows: usize,
    pub broken_rows: usize,
}

/// How much was read, and how much was skipped.
#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
pub struct TranscriptCounts {
    pub files: usize,
    /// A fork counts with the conversation that it copies.
    pub conversations: usize,
    /// Rows of a type that skillvet does not know.
    pub unknown_rows: usize,
    /// Rows that are half-written, not JSON, or too long to read.
    pub broken_rows: usize,
    pub unreadable_files: usize,
}

/// All the transcripts of one user, with each copied row once.
#[derive(Debug)]
pub struct Transcripts {
    pub counts: TranscriptCounts,
    pub since: Option<i64>,
    pub uses: Vec<RecordedUse>,
    pub requests: Vec<RecordedRequest>,
    /// For each conversation, what it was shown.
    pub listings: Vec<Vec<ListingShown>>,
    pub interned: Interned,
    /// The person's own, in which a time becomes a date.
    pub zone: TimeZone,
    /// The config folder and the project, each as it was typed and as it really is. Transcripts hold whole paths.
    pub real_folders: Vec<(PathBuf, PathBuf)>,
}
