use color_eyre::Result;
use color_eyre::eyre::bail;

use super::collisions::{ComparisonFlags, LocationFlags};
use super::flags::{self, NativeFlags, RepoFlags, ScorerFlags};
use super::{Exit, WrongCall, explain, output, ruling};
use crate::audit::collision::{Basis, Natives};
use crate::model::{Acceptance, Decision, Finding, Rule, rules};
use crate::ops::check::Check;
use crate::ops::inventory::Capture;
use crate::ops::{Edit, Ledger, Workspace, collisions, ranking, synergy};

/// Record that a collision, distribution or synergy finding is intended
///
/// The finding stays quiet until the files behind it change. A ruling on a repository's own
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
    #[arg(long, visible_alias = "decision")]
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
    let allowed = Decision::allowed_for(rule);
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
    let (ledger, findings) = look(&args, rule, &workspace, &listed)?;
    let chosen = choose(&args, rule, &findings)?;
    let date = workspace.settings.today;
    let acceptances = chosen
        .iter()
        .map(|finding| Acceptance::of(finding, decision, &args.reason, args.trigger.clone(), date));

    let done = workspace.apply(Edit::Accept(ledger, acceptances.collect()), false)?;
    ruling::account_for(&workspace, &done);
    chosen.iter().try_for_each(|finding| {
        output::line(format_args!("recorded {} {}: {decision}", rule.id, finding.name))
    })?;
    Ok(Exit::Ok)
}

/// Runs the audit that has `rule`, and says whose findings those are.
fn look(
    args: &Args,
    rule: &Rule,
    workspace: &Workspace,
    listed: &[String],
) -> Result<(Ledger, Vec<Finding>)> {
    let settings = &workspace.settings;
    let of_rule = |findings: Vec<Finding>| {
        findings.into_iter().filter(|finding| finding.rule == rule).collect::<Vec<_>>()
    };
    let repository_only = args.repo.repo.is_some() && !args.locations.any();
    let ranker = || ranking::ranker(settings, settings.ranking.scorer).map(|(ranker, _)| ranker);

    if rules::synergy::ALL.contains(&rule) {
        let locations = (!repository_only).then(|| args.locations.resolve(settings)).transpose()?;
        return Ok((Ledger::Private, of_rule(synergy::findings(settings, locations, &ranker()?)?)));
    }
    let mut own = Vec::new();
    if !args.locations.any() {
        let all = Check::run(workspace)?.all();
        own = of_rule(
            all.accepted.into_iter().map(|(finding, _)| finding).chain(all.open).chain(all.backlog).collect(),
        );
        // `collisions --repo` may rank with the model where the gate does not.
        if rules::collision::ALL.contains(&rule) {
            let seen = of_rule(collisions::repository_findings(
                settings,
                &workspace.fleet,
                &workspace.inventory,
                &ranker()?,
            )?);
            own.extend(
                seen.into_iter()
                    .filter(|finding| own.iter().all(|had| had.name != finding.name))
                    .collect::<Vec<_>>(),
            );
        }
        let has_named = own.iter().any(|finding| args.all || args.name.contains(&finding.name));
        if repository_only
            || !rules::collision::ALL.contains(&rule)
            || (has_named && workspace.store.is_some())
        {
            return Ok((Ledger::Repository, own));
        }
    }
    let ranker = ranker()?;
    let basis = collisions::basis(settings, &workspace.inventory, &ranker);
    let basis = Basis { natives: Natives { listed, ..basis.natives }, ..basis };
    let installed = of_rule(collisions::installed_findings(&args.locations.resolve(settings)?, basis)?);
    Ok(if installed.is_empty() && !own.is_empty() {
        (Ledger::Repository, own)
    } else {
        (Ledger::Private, installed)
    })
}

fn choose<'a>(args: &Args, rule: &Rule, findings: &'a [Finding]) -> Result<Vec<&'a Finding>> {
    if findings.is_empty() {
        bail!(
            "there is no `{}` finding here; give the same locations as to the audit that showed it",
            rule.id
        );
    }
    if let Some(unknown) = args.name.iter().find(|name| findings.iter().all(|finding| finding.name != **name))
    {
        let names: Vec<String> =
            findings.iter().take(10).map(|finding| format!("`{}`", finding.name)).collect();
        bail!("no `{}` finding is named `{unknown}`; there are {}", rule.id, names.join(", "));
    }
    Ok(findings.iter().filter(|finding| args.all || args.name.contains(&finding.name)).collect())
}
