//! Groups of flags that several commands take.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use super::meter;
use super::output::{self, Exit};
use crate::model::{Host, Hosts, ScorerChoice, Threshold};
use crate::ops::{Audience, Flags};
use crate::report::{Format, Report, render};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Repository")]
pub struct RepoFlags {
    /// The repository to read [default: the working folder]
    #[arg(long, value_name = "DIR")]
    pub repo: Option<PathBuf>,
    /// The file of rulings [default: docs/native-surfaces/records.json]
    #[arg(long, value_name = "FILE")]
    pub store: Option<PathBuf>,
    /// The Markdown page made from it [default: docs/native-surfaces.md]
    #[arg(long, value_name = "FILE")]
    pub view: Option<PathBuf>,
}

impl RepoFlags {
    pub fn flags(&self) -> Flags {
        let RepoFlags { repo, store, view } = self.clone();
        Flags { repo, store, view, meter: Some(meter::start), ..Flags::default() }
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Built-ins")]
pub struct NativeFlags {
    /// A list of built-ins to use in place of the pinned or a fresh one
    #[arg(long, value_name = "FILE")]
    pub inventory: Option<PathBuf>,
    /// The Claude Code to ask for its built-ins [default: claude on PATH]
    #[arg(long, value_name = "PATH")]
    pub claude: Option<PathBuf>,
    /// Never start Claude Code; use the list that comes with skillvet
    #[arg(long)]
    pub no_capture: bool,
}

impl NativeFlags {
    pub fn over(&self, others: Flags) -> Flags {
        let NativeFlags { inventory, claude, no_capture } = self.clone();
        Flags { inventory, claude, no_capture, ..others }
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Ranking")]
pub struct ScorerFlags {
    /// How to compare texts [default: auto; `check` takes the repository's, else lexical]
    #[arg(long, value_parser = explained(ScorerChoice::meaning))]
    pub scorer: Option<ScorerChoice>,
    /// A folder that holds the sentence model, for a machine that cannot fetch it
    #[arg(long, value_name = "DIR")]
    pub model: Option<PathBuf>,
}

impl ScorerFlags {
    pub fn over(&self, others: Flags) -> Flags {
        Flags { scorer: self.scorer, model: self.model.clone(), meter: Some(meter::start), ..others }
    }
}

/// All that decides which findings a gate has.
#[derive(Debug, Default, clap::Args)]
pub struct GateFlags {
    #[command(flatten)]
    pub repo: RepoFlags,
    #[command(flatten)]
    pub native: NativeFlags,
    #[command(flatten)]
    pub scorer: ScorerFlags,
    /// The lowest score kept; 0.25 puts recall first [default: 0.30]
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true, help_heading = "Ranking")]
    pub threshold: Option<Threshold>,
    /// The lowest score that fails `check`; a pair under it is a note [default: the threshold]
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true, help_heading = "Ranking")]
    pub fail_threshold: Option<Threshold>,
    /// Pairs to list whatever their score [default: pairs.json beside the store]
    #[arg(long, value_name = "FILE", help_heading = "Ranking")]
    pub pairs: Option<PathBuf>,
}

impl GateFlags {
    pub fn flags(&self) -> Flags {
        let others = self.scorer.over(self.native.over(self.repo.flags()));
        Flags {
            threshold: self.threshold,
            fail_threshold: self.fail_threshold,
            pairs: self.pairs.clone(),
            ..others
        }
    }
}

/// All that decides which pairs are candidates.
#[derive(Debug, Default, clap::Args)]
pub struct SearchFlags {
    #[command(flatten)]
    gate: GateFlags,
    /// The most components kept for one built-in; 0 turns discovery off [default: 3]
    #[arg(long, value_name = "N", help_heading = "Ranking")]
    top_k: Option<usize>,
}

impl SearchFlags {
    pub fn flags(&self) -> Flags {
        Flags { top_k: self.top_k, ..self.gate.flags() }
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// How to print the result
    // `--f` meant this flag before `--fail-threshold` came.
    #[arg(long, alias = "f")]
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
    pub fn emit(
        &self,
        report: &impl Report,
        usual: Format,
        repo: &Path,
        audience: Audience,
    ) -> color_eyre::Result<()> {
        let rendered = render(report, self.format_or(usual), &output::destination(repo, audience));
        output::emit(self.out.as_deref(), audience, &rendered)
    }

    pub fn format_or(&self, default: Format) -> Format {
        if self.json { Format::Json } else { self.format.unwrap_or(default) }
    }
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct DegradedFlag {
    /// Exit 0 in place of 3 on a pass with old or partial knowledge
    #[arg(long)]
    degraded_ok: bool,
}

impl DegradedFlag {
    pub fn exit(self) -> Exit {
        if self.degraded_ok { Exit::Ok } else { Exit::Degraded }
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Other hosts")]
pub struct HostFlag {
    /// A program besides Claude Code that loads skills; may be repeated, or a list with commas
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = host_words())]
    host: Vec<Hosts>,
}

impl HostFlag {
    pub fn hosts(&self) -> Hosts {
        self.host.iter().flat_map(Hosts::iter).collect()
    }
}

fn host_words() -> impl TypedValueParser<Value = Hosts> {
    let words = Host::VARIANTS.iter().map(Host::to_string).chain([Hosts::ALL.to_owned()]);
    PossibleValuesParser::new(words)
        .try_map(|word| Hosts::named(&word.to_lowercase()).ok_or("there is no such host"))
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
