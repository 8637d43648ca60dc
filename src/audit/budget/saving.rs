//! One thing that the owner of a machine might turn off, and what that would gain.

use schemars::JsonSchema;
use serde::Serialize;

use crate::host::Loaded;
use crate::model::{Doc, Phrase, Place, Tone, shell};
use crate::sys::text::{self, count, thousands};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum SavingGround {
    Covered,
    Unused,
    Costly,
}

/// One switch that is worth a thought: a skill outside plugins, or a whole plugin.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Saving {
    /// What `skillvet disable` takes.
    pub name: String,
    /// The strongest first. Never empty.
    pub grounds: Vec<SavingGround>,
    /// A sentence for each ground, and for what else would go.
    pub reasons: Vec<String>,
    /// The characters that it asks of the listing, and that its agents take beside it.
    pub frees: usize,
    /// The entries that have a name only, and would get their descriptions back.
    pub restores: Vec<String>,
    #[serde(skip)]
    pub members: Vec<Loaded>,
}

impl Saving {
    pub fn title(&self) -> Phrase {
        Tone::Ours.of(&self.name) + " " + Tone::Caution.of(text::list(&self.grounds))
    }

    /// What turning it off gains, as a sentence.
    pub fn gain(&self) -> String {
        let frees = format!("Turning it off frees {} characters", thousands(self.frees));
        match self.restores.len() {
            0 => frees + ".",
            back => format!(
                "{frees}, and brings back {}: {}.",
                count(back, "description"),
                text::list_first(3, &self.restores)
            ),
        }
    }

    /// Its file, where it has only one.
    pub fn place(&self) -> Option<Place> {
        let [only] = &self.members[..] else { return None };
        Some(Place { path: only.file.path.clone(), line: None })
    }

    pub fn command(&self) -> String {
        shell::command("skillvet disable", &self.name, &[])
    }

    pub fn doc(&self) -> Doc {
        let mut doc = Doc::from(self.title());
        doc.paragraphs(&self.reasons).text(self.gain());
        doc
    }
}
