use color_eyre::Result;
use color_eyre::eyre::ensure;

use super::collisions::{self, FOR_CLAUDE_CODE};
use super::flags::{HostFlag, NativeFlags, OutputFlags, ScorerFlags};
use super::locations::MachineFlags;
use super::output::{self, Exit};
use crate::ops::inventory::Capture;
use crate::ops::{Audience, Flags, Part, Settings, Target, Workspace, WrongCall, contest};
use crate::report::Format;

/// List the skills, agents and built-ins that contend for a request, and what ran for it before
///
/// Says where each comes from, whether the model sees its description, which words match, and how often
/// it ran in your transcripts. It cannot know which one the model picks. For /NAME it says what that
/// spelling runs. Reads what is installed, or with --repo a repository. With --host it says what /NAME
/// runs on Codex, Copilot, Gemini or OpenCode.
#[derive(Debug, clap::Args)]
#[command(mut_arg("host", |it| it.conflicts_with_all(FOR_CLAUDE_CODE)))]
#[command(after_help = "Examples:
  skillvet why 'review my changes'
  skillvet why /review
  skillvet why /review --host copilot
  skillvet why --repo . --json 'draft the release notes'")]
pub struct Args {
    /// What you asked for, or /NAME
    #[arg(required = true)]
    request: Vec<String>,
    /// Read this repository in place of what is installed
    #[arg(long, value_name = "DIR")]
    repo: Option<std::path::PathBuf>,
    #[command(flatten)]
    host: HostFlag,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    native: NativeFlags,
    #[command(flatten)]
    scorer: ScorerFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let request = args.request.join(" ");
    ensure!(!request.trim().is_empty(), WrongCall("the request is blank; say what you asked for".into()));
    ensure!(
        !matches!(args.output.format, Some(Format::Sarif | Format::Github)),
        WrongCall("`why` has no findings; use --format text, markdown or json".into())
    );
    let settings = Settings::resolve(
        args.scorer.over(args.native.over(Flags { repo: args.repo.clone(), ..Flags::default() })),
    )?;
    if !args.host.hosts().is_empty() {
        let only_names = "with --host, `why` answers for a name and not for a request; write it as /NAME";
        ensure!(request.trim().starts_with(['/', '$']), WrongCall(only_names.into()));
        let repo = settings.repo.clone();
        let audited = collisions::on_hosts(settings, &args.machine, &args.host, Some(&request))?;
        return args.output.emit(&audited, Format::Text, &repo, Audience::Owner).map(|()| Exit::Ok);
    }
    let target = match args.repo {
        Some(_) => args.machine.target(&settings)?,
        None => Target::Installed(args.machine.resolve(&settings)?),
    };
    let workspace = match target {
        Target::Repository => Workspace::open_parts(settings, &[Part::Fleet, Part::Inventory], Capture::Run)?,
        Target::Installed(_) => Workspace::open_on(settings, &target, Capture::Run)?.with_usage(),
    };
    let (ranker, hint) = workspace.ranker()?;
    hint.into_iter().chain(workspace.inventory.integrity.explanation()).for_each(output::say);
    workspace.reading_findings().iter().for_each(output::warn);
    let contest = contest::of(&request, &workspace, &ranker)?;
    args.output.emit(&contest, Format::Text, &workspace.settings.repo, target.audience())?;
    Ok(Exit::Ok)
}
