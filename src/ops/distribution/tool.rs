//! Runs one real program in a scratch home, and words how its answer differs from the prediction.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::audit::distribution::{Program, Testimony, Trial};
use crate::model::{Explained, Facts};
use crate::sys::sandbox::Sandbox;
use crate::sys::shim::Shim;
use crate::sys::timed::{self, Finished, RunError};
use crate::sys::{process, text};

const TIMEOUT: Duration = Duration::from_secs(60);

/// Why a program gave no answer. Each message follows the program's name.
#[derive(Debug, thiserror::Error)]
pub enum NoAnswer {
    #[error("is not on PATH; install it, or name it with --{0}")]
    Absent(Program),
    #[error("is not on PATH; install it, or leave it out of --host")]
    HostAbsent,
    #[error("is not at {}; check that path", .0.display())]
    NotThere(PathBuf),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error("gave an answer that could not be read ({0})")]
    Unreadable(String),
    #[error("could not be given a copy of the repository ({0})")]
    Stage(#[from] std::io::Error),
}

/// Each way in which a program's answer differs from the prediction.
pub type Comparison = Result<Testimony, NoAnswer>;

/// A program, in a scratch home of its own.
pub struct Tool {
    pub sandbox: Sandbox,
    path: PathBuf,
}

impl Tool {
    fn find(program: Program, named: Option<&Path>) -> Result<Tool, NoAnswer> {
        let is_host = matches!(program, Program::Host(_));
        let path = match named {
            Some(named) => process::find(named).ok_or_else(|| NoAnswer::NotThere(named.to_owned()))?,
            None => process::find(Path::new(&program.to_string())).ok_or(if is_host {
                NoAnswer::HostAbsent
            } else {
                NoAnswer::Absent(program)
            })?,
        };
        Ok(Tool { sandbox: Sandbox::new()?, path })
    }

    pub fn run(&self, arguments: &[&str], input: &str) -> Result<Finished, RunError> {
        self.sandbox.run(&self.path, arguments, input, TIMEOUT)
    }

    /// For a server that drops its work when its input ends.
    pub fn converse(
        &self,
        arguments: &[&str],
        input: &str,
        is_done: &dyn Fn(&str) -> bool,
    ) -> Result<Finished, RunError> {
        timed::converse(self.sandbox.command(&self.path).args(arguments), input, is_done, TIMEOUT)
    }

    fn version(&self) -> Option<String> {
        let said = self.run(&["--version"], "").ok()?.stdout;
        crate::model::Version::find(&said).map(|version| version.to_string())
    }
}

pub fn trial(program: Program, named: Option<&Path>, compare: impl Fn(&Tool) -> Comparison) -> Trial {
    match Tool::find(program, named) {
        Ok(tool) => {
            let testimony = compare(&tool).map_err(|cause| match (cause, Shim::of(&tool.path)) {
                (NoAnswer::Unreadable(ending), Some(shim)) if !matches!(program, Program::Host(_)) => {
                    shim.advice(&ending, &program.to_string())
                }
                (cause, _) => cause.to_string(),
            });
            Trial { program, version: testimony.is_ok().then(|| tool.version()).flatten(), testimony }
        }
        Err(cause) => Trial { program, version: None, testimony: Err(cause.to_string()) },
    }
}

/// The names that only one side has. `question` is a code for what was asked, and `does` words it, as
/// in "`skills add` offers".
pub fn differences(
    question: &str,
    does: &str,
    unexpected: BTreeSet<&str>,
    missing: BTreeSet<&str>,
) -> Vec<Explained> {
    let count = |names: &BTreeSet<&str>| text::count(names.len(), "name");
    let more = format!("{does} {} not predicted: {}.", count(&unexpected), text::quoted(&unexpected));
    let fewer = format!("{does} none of {} predicted: {}.", count(&missing), text::quoted(&missing));
    let sides = [("unexpected", unexpected, more), ("missing", missing, fewer)];
    let difference = |(how, names, words): (&str, BTreeSet<&str>, String)| Explained {
        words,
        facts: Facts::of([question, how, &Vec::from_iter(names).join("\n")]),
    };
    sides.into_iter().filter(|(_, names, _)| !names.is_empty()).map(difference).collect()
}
