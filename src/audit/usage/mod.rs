//! How often each component and built-in really ran. It is evidence for the other audits, which raise its notes.
//!
//! `identity` says what a name in a transcript meant, `record` adds up, and `evidence` weighs and words the counts.

mod evidence;
mod identity;
mod record;
pub mod rules;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

pub use evidence::{PairUse, compared, contradiction};
use record::UseRecord;
pub use record::{FailedCall, PastRequest, Tally};

use crate::host::claude::transcripts::{TranscriptCounts, Transcripts};
use crate::host::{Loaded, Loadout};
use crate::model::Surface;
use crate::sys::text;

/// What the transcripts say, or why nothing is known.
#[derive(Debug)]
pub enum Usage {
    /// The person has turned reading off.
    Off,
    NoTranscripts,
    Read(UseRecord),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum UsageState {
    Read,
    /// There are no transcripts, or none that could be read.
    None,
    Off,
}

/// What was read of Claude Code's transcripts.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct UsageJson {
    pub state: UsageState,
    /// The day of the oldest row.
    #[schemars(with = "Option<String>")]
    pub since: Option<Date>,
    #[serde(flatten)]
    pub counts: TranscriptCounts,
}

impl Usage {
    pub fn of(transcripts: &Transcripts, loadout: &Loadout, surfaces: &[Surface]) -> Usage {
        match transcripts.counts {
            TranscriptCounts { files: 0, unreadable_files: 0, .. } => Usage::NoTranscripts,
            _ => Usage::Read(UseRecord::of(transcripts, loadout, surfaces)),
        }
    }

    /// `None` where use is unknown. A component that is now off or hidden keeps its past uses.
    pub fn of_component(&self, one: &Loaded) -> Option<Tally> {
        let key = (one.file.path.clone(), one.name.clone());
        Some(self.known()?.components.get(&key).copied().unwrap_or_default())
    }

    /// `None` also for a class whose uses are not counted, such as tools.
    pub fn of_surface(&self, surface: &Surface) -> Option<Tally> {
        let key = (identity::kind_of(surface)?, surface.name.clone());
        Some(self.known()?.built_ins.get(&key).copied().unwrap_or_default())
    }

    /// Newest first, typed commands included.
    pub fn requests(&self) -> &[PastRequest] {
        self.known().map_or(&[], |record| &record.requests)
    }

    /// The most frequent first.
    pub fn failed_calls(&self) -> &[FailedCall] {
        self.known().map_or(&[], |record| &record.failed_calls)
    }

    /// One sentence for a report: what was read and skipped, or why use is unknown.
    pub fn summary(&self) -> String {
        let UsageJson { since, counts, .. } = self.json();
        let files = text::count(counts.files, "transcript");
        let read = match (self, since) {
            (Usage::Off, _) => "Use is unknown: reading transcripts is turned off".to_owned(),
            (Usage::NoTranscripts, _) => "Use is unknown: Claude Code has no transcripts here".to_owned(),
            (_, None) => "Use is unknown: no transcript holds a conversation that can be read".to_owned(),
            (_, Some(since)) => {
                let conversations = text::count(counts.conversations, "conversation");
                format!("Use is counted in {conversations} since {since}, from {files}")
            }
        };
        let skipped = [
            (counts.unknown_rows, "unknown row"),
            (counts.broken_rows, "broken row"),
            (counts.unreadable_files, "unreadable file"),
        ];
        match text::list(text::counts(skipped)).as_str() {
            "" => format!("{read}."),
            skipped => format!("{read}; skipped {skipped}."),
        }
    }

    pub fn json(&self) -> UsageJson {
        let (state, since, counts) = match self {
            Usage::Off => (UsageState::Off, None, TranscriptCounts::default()),
            Usage::NoTranscripts => (UsageState::None, None, TranscriptCounts::default()),
            Usage::Read(UseRecord { since: None, counts, .. }) => (UsageState::None, None, *counts),
            Usage::Read(record) => (UsageState::Read, record.since, record.counts),
        };
        UsageJson { state, since, counts }
    }

    /// Files in which no row could be read are no evidence that nothing ran.
    fn known(&self) -> Option<&UseRecord> {
        match self {
            Usage::Read(record) if record.since.is_some() => Some(record),
            _ => None,
        }
    }
}
