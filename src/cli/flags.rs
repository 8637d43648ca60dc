//! Groups of flags that several commands take.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use super::output;
use crate::model::{ScorerChoice, Threshold};
use crate::ops::{Audience, Flags, Settings, SettingsError};
use crate::report::Report;
use crate::report::{Format, render};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Repository")]
pub struct RepoFlags {
    /// The repository to read [default: the working folder]
    #[arg(long, value_name = "DIR")]
    pub repo: Option<PathBuf>,
    /// The store [default: docs/native-surfaces/records.json]
    #[arg(long, value_name = "FILE")]
    pub store: Option<PathBuf>,
    /// The generated view [default: docs/native-surfaces.md]
    #[arg(long, value_name = "FILE")]
    pub view: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Native side")]
pub struct NativeFlags {
    /// An inventory to use in place of the pinned or a fresh one
    #[arg(long, value_name = "FILE")]
    pub inventory: Option<PathBuf>,
    /// The Claude Code to ask for its roster [default: claude on PATH]
    #[arg(long, value_name = "PATH")]
    pub claude: Option<PathBuf>,
    /// Never start Claude Code; use the shipped catalogue
    #[arg(long)]
    pub no_capture: bool,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Ranking")]
pub struct ScorerFlags {
    /// How to compare texts [default: auto; a gate takes the repository's, else lexical]
    #[arg(long, value_parser = explained(ScorerChoice::meaning))]
    pub scorer: Option<ScorerChoice>,
    /// A folder that holds the sentence model, for a machine that cannot fetch it
    #[arg(long, value_name = "DIR")]
    pub model: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Ranking")]
pub struct CandidateFlags {
    /// The lowest score kept; 0.25 puts recall first [default: 0.30]
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    pub threshold: Option<Threshold>,
    /// Seeded pairs [default: pairs.json beside the store]
    #[arg(long, value_name = "FILE")]
    pub pairs: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Ranking")]
pub struct TopKFlag {
    /// The most components kept for one surface; 0 turns discovery off [default: 3]
    #[arg(long, value_name = "N")]
    pub top_k: Option<usize>,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// How to print the result
    #[arg(long)]
    pub format: Option<Format>,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    pub json: bool,
    /// Write the result to a file
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

impl OutputFlags {
    /// Prints `report`, or writes it to `--out`, in the format asked for or else the `usual` one.
    pub fn emit(&self, report: &impl Report, usual: Format, audience: Audience) -> color_eyre::Result<()> {
        output::emit(self.out.as_deref(), audience, &render(report, self.format_or(usual), output::width()))
    }

    pub fn format_or(&self, default: Format) -> Format {
        if self.json { Format::Json } else { self.format.unwrap_or(default) }
    }
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct DegradedFlag {
    /// Exit 0 in place of 3 on a degraded pass
    #[arg(long)]
    pub degraded_ok: bool,
}

/// Parses one case of an enum by its name.
pub fn one_of<T: VariantArray + ToString + Copy + Send + Sync>() -> impl TypedValueParser<Value = T> {
    parser(T::VARIANTS.iter().map(|case| PossibleValue::new(case.to_string())))
}

/// The same with a line of help for each case.
pub fn explained<T: VariantArray + ToString + Copy + Send + Sync>(
    help: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    parser(T::VARIANTS.iter().map(move |&case| PossibleValue::new(case.to_string()).help(help(case))))
}

fn parser<T: VariantArray + ToString + Copy + Send + Sync>(
    values: impl Iterator<Item = PossibleValue>,
) -> impl TypedValueParser<Value = T> {
    let case = |typed: String| T::VARIANTS.iter().copied().find(|case| case.to_string() == typed);
    PossibleValuesParser::new(values).try_map(move |typed| case(typed).ok_or("there is no such value"))
}

/// A group that bears on the settings.
pub trait Group {
    fn fill(&self, flags: &mut Flags);
}

/// The settings of a command that takes these groups.
pub fn settings(groups: &[&dyn Group]) -> Result<Settings, SettingsError> {
    let mut flags = Flags::default();
    groups.iter().for_each(|group| group.fill(&mut flags));
    Settings::resolve(flags)
}

impl Group for RepoFlags {
    fn fill(&self, flags: &mut Flags) {
        (flags.repo, flags.store, flags.view) = (self.repo.clone(), self.store.clone(), self.view.clone());
    }
}

impl Group for NativeFlags {
    fn fill(&self, flags: &mut Flags) {
        (flags.inventory, flags.claude) = (self.inventory.clone(), self.claude.clone());
        flags.no_capture = self.no_capture;
    }
}

impl Group for ScorerFlags {
    fn fill(&self, flags: &mut Flags) {
        (flags.scorer, flags.model) = (self.scorer, self.model.clone());
    }
}

impl Group for CandidateFlags {
    fn fill(&self, flags: &mut Flags) {
        (flags.threshold, flags.pairs) = (self.threshold, self.pairs.clone());
    }
}

impl Group for TopKFlag {
    fn fill(&self, flags: &mut Flags) {
        flags.top_k = self.top_k;
    }
}
