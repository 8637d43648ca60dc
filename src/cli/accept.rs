use color_eyre::Result;
use color_eyre::eyre::bail;

use super::collisions::{ComparisonFlags, LocationFlags};
use super::exit::Exit;
use super::flags::{self, NativeFlags, RepoFlags, ScorerFlags};
use super::{explain, output, ruling};
use crate::audit::collision::{self, Basis, Natives};
use crate::model::{Acceptance, Decision, Finding, Rule};
use crate::ops::check::{Audit, Check};
use crate::ops::collisions::{self, Collisions, Subject};
use crate::ops::inventory::Capture;
use crate::ops::{Edit, StoreKind, Workspace, WrongCall, ranking, synergy};

/// Record that a collision, distribution or synergy finding is intended
///
/// The finding stays quiet until the facts behind it change. A ruling on a repository's own
/// components goes in its store; one on what is installed, or on synergy, in your private store.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet accept --rule builtin-name --name commit --reason 'Everyone types shipyard:commit.'
  skillvet accept --home ~ --rule description-overlap --name 'a:test / b:test' \\
    --verdict complementary --reason 'One is for Go, one for Rust.'")]
pub struct Args {
    /// The finding's rule, as in `warning[RULE]: NAME`
    #[arg(long)]
    rule: String,
    /// The finding's name; may be repeated
    #[arg(long, required_unless_present = "all")]
    name: Vec<String>,
    /// Every finding of this rule
    #[arg(long, conflicts_with = "name")]
    all: bool,
    /// Why, for whoever reads the ruling next
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// The ruling, where it is more than "this is intended"
    #[arg(long, visible_alias = "decision", value_parser = flags::explained(Decision::meaning))]
    verdict: Option<Decision>,
    /// The observable event that calls for another look
    #[arg(long, value_name = "TEXT")]
    trigger: Option<String>,
    #[command(flatten)]
    locations: LocationFlags,
    #[command(flatten)]
    comparison: ComparisonFlags,
    #[command(flatten)]
    repo: RepoFlags,
    #[command(flatten)]
    native: NativeFlags,
    #[command(flatten)]
    scorer: ScorerFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let rule = explain::find(&args.rule)?;
    let allowed = rule.decisions;
    let Some(&usual) = allowed.first() else {
        bail!(WrongCall(format!("`{}` cannot be accepted. {}", rule.id, rule.fix)));
    };
    let decision = args.verdict.unwrap_or(usual);
    if !allowed.contains(&decision) {
        let allowed: Vec<String> = allowed.iter().map(Decision::to_string).collect();
        bail!(WrongCall(format!("`{}` cannot be ruled `{decision}`; use {}", rule.id, allowed.join(", "))));
    }

    let mut settings = flags::settings(&[&args.repo, &args.native, &args.scorer])?;
    let listed = args.comparison.apply(&mut settings)?;
    let mut workspace = Workspace::open(settings, Capture::Run)?;
    let (store_kind, findings) = look(&args, rule, &workspace, &listed)?;
    let chosen = choose(&args, rule, &findings)?;
    let date = workspace.settings.today;
    let acceptances = chosen
        .iter()
        .map(|finding| Acceptance::of(finding, decision, &args.reason, args.trigger.clone(), date));

    let done = workspace.apply(Edit::Accept(store_kind, acceptances.collect()), false)?;
    ruling::account_for(&workspace, &done);
    for finding in chosen {
        output::acknowledge(format_args!("recorded {} {}: {decision}", rule.id, finding.name));
    }
    Ok(Exit::Ok)
}

/// Runs the audit that has `rule`, and says whose findings those are.
fn look(
    args: &Args,
    rule: &Rule,
    workspace: &Workspace,
    listed: &[String],
) -> Result<(StoreKind, Vec<Finding>)> {
    let settings = &workspace.settings;
    let of_rule = |findings: Vec<Finding>| {
        findings.into_iter().filter(|finding| finding.rule == rule).collect::<Vec<_>>()
    };
    let repository_only = args.repo.repo.is_some() && !args.locations.any();
    let ranker = || ranking::ranker(settings, settings.ranking.scorer).map(|(ranker, _)| ranker);

    if crate::audit::synergy::rules::ALL.contains(&rule) {
        let locations = (!repository_only).then(|| args.locations.resolve(settings)).transpose()?;
        let (store_kind, findings) = synergy::findings(settings, locations, &ranker()?)?;
        return Ok((store_kind, of_rule(findings)));
    }
    let mut own = Vec::new();
    if !args.locations.any() {
        // Nothing that the self-check finds can be accepted, whatever its rule.
        let audits =
            Check::run(workspace)?.audits.into_iter().filter(|(audit, _)| *audit != Audit::SelfCheck);
        own = of_rule(audits.flat_map(|(_, settled)| settled.into_findings()).collect());
        // `collisions --repo` may rank with the model where the gate does not, and it shows the
        // reading findings that `check` leaves to the distribution audit.
        let mut seen = workspace.fleet.findings.clone();
        if collision::rules::ALL.contains(&rule) {
            seen = collisions::repository_findings(
                settings,
                &workspace.fleet,
                &workspace.inventory,
                &ranker()?,
            )?;
        }
        let mut seen = of_rule(workspace.settle(seen).into_findings());
        seen.retain(|finding| own.iter().all(|had| had.name != finding.name));
        own.extend(seen);
        let has_named =
            args.all && !own.is_empty() || args.name.iter().any(|name| !named(name, &own).is_empty());
        if repository_only
            || !collision::rules::ALL.contains(&rule)
            || (has_named && workspace.store.is_some())
        {
            return Ok((StoreKind::Repository, own));
        }
    }
    let ranker = ranker()?;
    let basis = collisions::basis(settings, &workspace.inventory, &ranker);
    let basis = Basis { natives: Natives { listed, ..basis.natives }, ..basis };
    let found = Collisions::run(settings, Subject::installed(&args.locations.resolve(settings)?)?, basis)?;
    let installed = of_rule(found.settled.into_findings());
    Ok(if installed.is_empty() && !own.is_empty() {
        (StoreKind::Repository, own)
    } else {
        (found.store_kind, installed)
    })
}

fn choose<'a>(args: &Args, rule: &Rule, findings: &'a [Finding]) -> Result<Vec<&'a Finding>> {
    if findings.is_empty() {
        bail!(
            "there is no `{}` finding here; give the same locations as to the audit that showed it",
            rule.id
        );
    }
    if let Some(unknown) = args.name.iter().find(|name| named(name, findings).is_empty()) {
        let names: Vec<String> =
            findings.iter().take(10).map(|finding| format!("`{}`", finding.name)).collect();
        bail!("no `{}` finding is named `{unknown}`; there are {}", rule.id, names.join(", "));
    }
    let wanted: Vec<&Finding> = args.name.iter().flat_map(|name| named(name, findings)).collect();
    Ok(findings
        .iter()
        .filter(|finding| args.all || wanted.iter().any(|one| one.name == finding.name))
        .collect())
}

/// The finding of that name, or else all that have it as their subject.
fn named<'a>(name: &str, findings: &'a [Finding]) -> Vec<&'a Finding> {
    match findings.iter().find(|finding| finding.name == name) {
        Some(finding) => vec![finding],
        None => findings.iter().filter(|finding| finding.subject == name).collect(),
    }
}
