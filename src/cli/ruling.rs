//! `rule` and `dismiss`, and how any command accounts for a change that it made.

use std::sync::Arc;

use clap::builder::BoolishValueParser;
use color_eyre::Result;
use color_eyre::eyre::{bail, ensure, eyre};

use super::flags::{self, NativeFlags, RepoFlags};
use super::locations::MachineFlags;
use super::output::{self, Exit};
use crate::model::{Class, Dismissal, Integration, Kind, Pair, Routing, Row, Verdict, shell};
use crate::ops::apply::release::{self, Released};
use crate::ops::inventory::Capture;
use crate::ops::{Dismissing, Done, Edit, EditError, RulingDraft, Workspace};
use crate::repo::Fleet;
use crate::sys::text;

/// Record a verdict on one of your components and the built-ins that it overlaps
///
/// Each pair gets its own entry in the store, in place of any earlier ruling on it. The store, its
/// page and whatever the repository's `bake` setting adds to the skill land together or not at all.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet rule --native simplify --component workbench:tidy --verdict complementary \\
    --reason 'Theirs tidies one change; ours sweeps a branch.' \\
    --trigger 'simplify learns to sweep a branch' \\
    --theirs 'the change in hand' --ours 'a whole branch' --writes
  skillvet rule --native code-review --native ultrareview --component shipyard:review-diff \\
    --verdict prefer-ours --reason 'Ours knows the house rules.' --trigger 'they learn them' --no-bake")]
// These were abbreviations of --no-capture before there was a --no-bake.
#[command(mut_arg("no_capture", |flag| flag.aliases(["no", "no-"])))]
pub struct RuleArgs {
    #[command(flatten)]
    pair: PairFlags,
    /// Which side should do the job
    #[arg(long, value_parser = flags::one_of::<Verdict>())]
    verdict: Verdict,
    /// Why. Where the verdict is written into the skill, this ships to its users
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// The observable event that calls for another look; a date alone is refused
    #[arg(long, value_name = "TEXT")]
    trigger: String,
    /// What the built-in is for; '' drops it [default: as the earlier ruling has it]
    #[arg(long, value_name = "TEXT")]
    theirs: Option<String>,
    /// What your component is for; '' drops it [default: as the earlier ruling has it]
    #[arg(long, value_name = "TEXT")]
    ours: Option<String>,
    /// Whether the built-in writes files
    #[arg(long, value_name = "yes|no", num_args = 0..=1, default_missing_value = "yes", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    writes: Option<bool>,
    /// How your skill acts on the verdict [default: the first that fits the verdict and the built-in]
    #[arg(long, value_parser = flags::one_of::<Integration>())]
    integration: Option<Integration>,
    /// A line of evidence to add to what skillvet knows of the built-in; may be repeated
    #[arg(long, value_name = "TEXT")]
    evidence: Vec<String>,
    /// With --class marketplace-plugin: the commit at which you read that plugin
    #[arg(long, value_name = "SHA")]
    upstream_sha: Option<String>,
    /// Also add the pair to pairs.json, so that it is listed whatever its score
    #[arg(long)]
    seed: bool,
    /// Record the verdict, and keep it out of the skill
    #[arg(long)]
    no_bake: bool,
    /// Take back an earlier --no-bake
    #[arg(long, conflicts_with = "no_bake")]
    bake: bool,
    /// Replace skillvet's text in the skill even where a person has edited it
    #[arg(long)]
    overwrite: bool,
    /// Print the diff and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    repo: RepoFlags,
    #[command(flatten)]
    native: NativeFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn rule(args: RuleArgs) -> Result<Exit> {
    let mut workspace = open(&args.repo, &args.native, &args.machine)?;
    let (mut drafts, mut said, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for pair in args.pair.resolve(&workspace)? {
        let earlier = workspace
            .store
            .as_ref()
            .and_then(|store| store.row(&workspace.resolver().stored_as(store, &pair)));
        let verb = if earlier.is_some() { "updated" } else { "recorded" };
        said.push(format!("{verb} ruling {pair}: {}", args.verdict));
        notes.extend(earlier.and_then(|row| kept_split(row, &args)));
        drafts.push(RulingDraft {
            pair,
            verdict: args.verdict,
            reason: args.reason.clone(),
            trigger: args.trigger.clone(),
            integration: args.integration,
            routing: Routing { theirs: args.theirs.clone(), ours: args.ours.clone(), writes: args.writes }
                .or(earlier.map(|row| &row.routing)),
            evidence: args.evidence.clone(),
            upstream_commit: args.upstream_sha.clone(),
            seed: args.seed,
            no_bake: args.no_bake || (!args.bake && earlier.is_some_and(|row| row.no_bake)),
        });
    }
    let edit = Edit::Rule(drafts, Dismissing::default());
    if args.dry_run {
        let prepared = workspace.prepare(&edit, args.overwrite)?;
        output::print_diff(&prepared.plan.diff(&workspace.settings.repo))?;
    } else {
        record(&mut workspace, edit, args.overwrite, &said)?;
    }
    notes.iter().for_each(output::say);
    Ok(Exit::Ok)
}

/// A note on the words that a new verdict takes over from the `earlier` one, as they may now say the opposite.
fn kept_split(earlier: &Row, args: &RuleArgs) -> Option<String> {
    let Routing { theirs, ours, .. } = &earlier.routing;
    let sides = [("--theirs", &args.theirs, theirs), ("--ours", &args.ours, ours)];
    let untyped = sides.into_iter().filter(|(_, typed, _)| typed.is_none());
    let kept = untyped.filter_map(|(flag, _, words)| Some(shell::option(flag, words.as_ref()?)));
    let kept = kept.collect::<Vec<_>>().join(" ");
    (earlier.verdict != args.verdict && !kept.is_empty()).then(|| {
        let (pair, verdict) = (earlier.pair(), earlier.verdict);
        format!("note: {pair} keeps {kept} from its verdict `{verdict}`; if that no longer holds, rule again with other words, or with '' for none")
    })
}

fn record(workspace: &mut Workspace, edit: Edit, overwrite: bool, said: &[String]) -> Result<Exit> {
    let before = Arc::clone(&workspace.fleet);
    let done = workspace.commit_edit(edit, overwrite)?;
    account_for(workspace, &done);
    said.iter().for_each(output::acknowledge);
    remind_of_bumps(&before, workspace, &done);
    Ok(Exit::Ok)
}

/// Record that a component and some built-ins only sound alike
///
/// Each pair stays out of the queue until either description changes.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet dismiss --native release-notes --component shipyard:release-notes \\
    --reason 'Theirs shows the notes of Claude Code; ours drafts our own.'")]
pub struct DismissArgs {
    #[command(flatten)]
    pair: PairFlags,
    /// Why the two do not overlap, in at most 300 characters
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// The Claude Code version that this holds for [default: that of the list of built-ins]
    #[arg(long, value_name = "VERSION")]
    as_of: Option<String>,
    /// The day of the ruling [default: today]
    #[arg(long, value_name = "YYYY-MM-DD")]
    date: Option<String>,
    #[command(flatten)]
    repo: RepoFlags,
    #[command(flatten)]
    native: NativeFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn dismiss(args: DismissArgs) -> Result<Exit> {
    // The Python tool exits 1 on a bad value, so these are not left to the argument parser.
    let as_of = args.as_of.map(|typed| typed.parse().map_err(|why| eyre!("--as-of: {why}"))).transpose()?;
    let day = |typed: String| {
        typed.trim().parse().map_err(|_| eyre!("--date: `{typed}` is not a day; write it as YYYY-MM-DD"))
    };
    let date = args.date.map(day).transpose()?;
    let length = args.reason.trim().chars().count();
    if length > Dismissal::REASON_LIMIT {
        bail!("--reason has {length} characters; shorten it to at most {}", Dismissal::REASON_LIMIT);
    }

    let mut workspace = open(&args.repo, &args.native, &args.machine)?;
    let pairs = args.pair.resolve(&workspace)?;
    let (store, resolver) = (workspace.store.as_ref(), workspace.resolver());
    let say = |pair: &Pair| {
        let earlier = store.and_then(|store| store.dismissal(&resolver.stored_as(store, pair)));
        format!("{} dismissal {pair}", if earlier.is_some() { "refreshed" } else { "recorded" })
    };
    let said: Vec<String> = pairs.iter().map(say).collect();
    record(
        &mut workspace,
        Edit::Dismiss(Dismissing { pairs, reason: args.reason, as_of, date }),
        false,
        &said,
    )
}

#[derive(Debug, clap::Args)]
struct PairFlags {
    /// The built-in, by its name or an alias; may be repeated
    #[arg(long, value_name = "NAME", required = true)]
    native: Vec<String>,
    /// Your component, as PLUGIN:NAME or by its path
    #[arg(long, value_name = "PLUGIN:NAME")]
    component: String,
    /// Which component, where one name fits several [default: the skill]
    #[arg(long, value_parser = flags::one_of::<Kind>())]
    kind: Option<Kind>,
    /// Which built-in, where one name fits several or the list of built-ins lacks it
    #[arg(long, value_parser = flags::one_of::<Class>())]
    class: Option<Class>,
}

impl PairFlags {
    fn resolve(&self, workspace: &Workspace) -> Result<Vec<Pair>> {
        let component = workspace.fleet.lookup(self.component.trim(), self.kind)?.id.clone();
        let mut pairs = Vec::new();
        for native in &self.native {
            let pair = workspace.typed_pair(native, self.class, component.clone())?;
            if !pairs.contains(&pair) {
                if self.class.is_none() {
                    tell_of_namesakes(workspace, &pair);
                }
                pairs.push(pair);
            }
        }
        Ok(pairs)
    }
}

fn tell_of_namesakes(workspace: &Workspace, Pair { native, class, .. }: &Pair) {
    for other in workspace.inventory.namesakes(native, *class) {
        output::say(format_args!(
            "note: `{native}` was taken to mean the {}; for the {} of that name, give {} --class {}",
            class.noun(),
            other.class.noun(),
            shell::option("--native", native),
            other.class,
        ));
    }
}

/// The repository, which has to have a store; or what is installed, whose store comes with the first ruling.
pub fn open(repo: &RepoFlags, native: &NativeFlags, machine: &MachineFlags) -> Result<Workspace> {
    let workspace = machine.open(native.over(repo.flags()), Capture::Run)?;
    ensure!(machine.any() || workspace.store.is_some(), EditError::NoStore(workspace.settings.store.clone()));
    output::advise(&workspace.inventory.integrity);
    Ok(workspace)
}

/// Says on stderr which files a change wrote, and anything else that happened on the way.
pub fn account_for(workspace: &Workspace, done: &Done) {
    warn_about(done);
    for change in &done.plan.changes {
        let verb = if change.after.is_some() { "wrote" } else { "removed" };
        output::say(format_args!("{verb} {}", text::slashed(workspace.settings.shown(&change.path))));
    }
    done.skipped.iter().for_each(|skipped| output::say(format_args!("note: {skipped}")));
}

/// Says on stderr where a change reaches a plugin's users only with a new version.
pub fn remind_of_bumps(before: &Fleet, now: &Workspace, done: &Done) {
    for plugin in release::edited_plugins(before, &now.settings, &done.plan) {
        // The change has landed, so a history that cannot be read only costs the reminder.
        let Some(released) = Released::before_bump(now, plugin).ok().filter(|it| it.has_its_version(now))
        else {
            continue;
        };
        let how = match released.is_owed_a_bump(now) {
            true => shell::command("skillvet apply", &plugin.name, &["--bump"]),
            false => format!("raise that of {} by hand", plugin.name),
        };
        output::say(format_args!("users receive this once the version changes: {how}"));
    }
}

/// Says on stderr what else happened before and after a change landed.
pub fn warn_about(done: &Done) {
    done.recovered.iter().for_each(|recovered| output::say(format_args!("first {recovered}")));
    done.unread.iter().for_each(|error| {
        output::say(format_args!("warning: the change was made, but reading it back failed: {error}"))
    });
}
