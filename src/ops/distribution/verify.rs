//! Runs the real programs, where there are any, and compares their answers with the prediction.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{installer, loader};
use crate::audit::distribution::rules::PREDICTION_DIFFERS;
use crate::audit::distribution::{Distribution, listed};
use crate::model::{Explained, Facts, Finding};
use crate::sys::sandbox::{Finished, RunError, Sandbox};
use crate::sys::{process, text};

const TIMEOUT: Duration = Duration::from_secs(60);

/// As the user named them. Otherwise they are looked for on PATH, and never fetched.
#[derive(Clone, Debug, Default)]
pub struct Programs {
    pub skills: Option<PathBuf>,
    pub claude: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Program {
    Skills,
    Claude,
}

/// Why a program gave no answer. Each reads on from its name.
#[derive(Debug, thiserror::Error)]
pub enum NoAnswer {
    #[error("is not on PATH; install it, or name it with --{0}")]
    Absent(Program),
    #[error("is not at {}; check that path", .0.display())]
    NotThere(PathBuf),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error("gave an answer that could not be read ({0})")]
    Unreadable(String),
    #[error("could not be given a copy of the repository ({0})")]
    Stage(#[from] std::io::Error),
}

/// What came of asking one program.
#[derive(Debug)]
pub struct Trial {
    pub program: Program,
    pub version: Option<String>,
    /// One sentence for each way in which it differs from the prediction.
    pub differences: Result<Vec<Explained>, NoAnswer>,
}

#[derive(Debug)]
pub struct Verification {
    pub trials: Vec<Trial>,
}

impl Verification {
    /// Claude Code is asked only about a repository that has a plugin or a marketplace.
    pub fn run(programs: &Programs, root: &Path, predicted: &Distribution) -> Verification {
        let mut trials = vec![trial(Program::Skills, programs.skills.as_deref(), |tool| {
            installer::compare(tool, root, predicted)
        })];
        let marketplace = &predicted.marketplace;
        if marketplace.manifest.is_some() || marketplace.refusal.is_some() || !marketplace.plugins.is_empty()
        {
            trials.push(trial(Program::Claude, programs.claude.as_deref(), |tool| {
                loader::compare(tool, root, predicted)
            }));
        }
        Verification { trials }
    }

    pub fn is_degraded(&self) -> bool {
        self.trials.iter().any(|trial| trial.differences.is_err())
    }

    pub(super) fn findings(&self) -> impl Iterator<Item = Finding> {
        self.trials.iter().filter_map(|trial| {
            let differences =
                trial.differences.as_ref().ok().filter(|differences| !differences.is_empty())?;
            let facts = differences.iter().map(|difference| difference.facts.clone()).collect();
            let sentences: Vec<&str> =
                differences.iter().map(|difference| difference.words.as_str()).collect();
            Some(Finding::new(&PREDICTION_DIFFERS, trial.program.to_string(), facts, sentences.join(" ")))
        })
    }
}

/// A program, in a scratch home of its own.
pub(super) struct Tool {
    pub sandbox: Sandbox,
    path: PathBuf,
}

impl Tool {
    fn find(program: Program, named: Option<&Path>) -> Result<Tool, NoAnswer> {
        let path = match named {
            Some(named) => process::find(named).ok_or_else(|| NoAnswer::NotThere(named.to_owned()))?,
            None => process::find(Path::new(&program.to_string())).ok_or(NoAnswer::Absent(program))?,
        };
        Ok(Tool { sandbox: Sandbox::new()?, path })
    }

    pub fn run(&self, arguments: &[&str], input: &str) -> Result<Finished, RunError> {
        self.sandbox.run(self.sandbox.command(&self.path).args(arguments), input, process::timeout(TIMEOUT))
    }

    fn version(&self) -> Option<String> {
        let said = self.run(&["--version"], "").ok()?.stdout;
        crate::model::Version::find(&said).map(|version| version.to_string())
    }
}

fn trial(
    program: Program,
    named: Option<&Path>,
    compare: impl Fn(&Tool) -> Result<Vec<Explained>, NoAnswer>,
) -> Trial {
    match Tool::find(program, named) {
        Ok(tool) => {
            let differences = compare(&tool);
            Trial { program, version: differences.is_ok().then(|| tool.version()).flatten(), differences }
        }
        Err(cause) => Trial { program, version: None, differences: Err(cause) },
    }
}

/// The names that only one side has. `question` is a code for what was asked, and `does` words it, as
/// in "`skills add` offers".
pub(super) fn differences(
    question: &str,
    does: &str,
    unexpected: BTreeSet<&str>,
    missing: BTreeSet<&str>,
) -> Vec<Explained> {
    let count = |names: &BTreeSet<&str>| text::count(names.len(), "name");
    let more = format!("{does} {} not predicted: {}.", count(&unexpected), listed(&unexpected));
    let fewer = format!("{does} none of {} predicted: {}.", count(&missing), listed(&missing));
    let sides = [("unexpected", unexpected, more), ("missing", missing, fewer)];
    let difference = |(how, names, words): (&str, BTreeSet<&str>, String)| Explained {
        words,
        facts: Facts::of([question, how, &Vec::from_iter(names).join("\n")]),
    };
    sides.into_iter().filter(|(_, names, _)| !names.is_empty()).map(difference).collect()
}
