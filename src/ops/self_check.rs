//! Gathers what the self-check looks at.

use std::sync::Arc;

use color_eyre::Result;

use super::StoreKind;
use super::audited::Audited;
use super::inventory::{self, Capture};
use super::settings::Settings;
use super::target::{Part, Target};
use super::workspace::{UnreadableStore, Workspace};
use crate::audit::Settled;
use crate::audit::self_check::{Current, Reached, SelfCheck, SelfCheckInput, inspect};
use crate::bake::BakeSurvey;
use crate::model::{Facts, Finding, Version};
use crate::native::{Inventory, InventoryOrigin};
use crate::store::rules::INVALID_STORE;
use crate::store::view::{self, ViewError};
use crate::store::{self, Problem, Store, StoreError};
use crate::sys::text_file::Cause;

/// What the `self-check` command was asked.
#[derive(Clone, Debug)]
pub struct SelfCheckRequest {
    /// As typed.
    pub cli_version: Option<String>,
    pub upstream: Vec<String>,
    pub deny_new: bool,
}

/// The self-check of a gate, which is the same on every machine. With no store, only whether a change was interrupted.
pub fn against_the_pin(workspace: &Workspace) -> Result<SelfCheck> {
    against(workspace, &Current { version: pinned_version(&workspace.inventory), upstream: Vec::new() })
}

pub fn command(settings: Settings, target: &Target, request: SelfCheckRequest) -> Result<Audited<SelfCheck>> {
    let (settings, deny_new) = (Arc::new(settings), request.deny_new);
    let stop = |check| Ok(audited(check, Settled::default()));
    if !deny_new && !settings.store.exists() && *target == Target::Repository {
        return stop(stopped(&settings, Reached::NoStore, Vec::new()));
    }
    let parts = [Part::Fleet, Part::Store, Part::Inventory, Part::Seeds];
    let parts = if deny_new { &parts } else { &parts[..3] };
    let workspace = match target {
        Target::Repository => Workspace::open_parts(Arc::clone(&settings), parts, Capture::Never),
        Target::Installed(_) => Workspace::open_on(Arc::clone(&settings), target, Capture::Run),
    };
    let workspace = match workspace {
        Ok(workspace) => workspace,
        Err(error) if *target != Target::Repository => return Err(error),
        Err(error) => return stop(unreadable(&settings, error.downcast::<UnreadableStore>()?.0)),
    };
    let Workspace { fleet, inventory, .. } = &workspace;
    let version = match request.cli_version.filter(|typed| !typed.is_empty()) {
        Some(typed) => Version::find(&typed).ok_or_else(|| format!("--cli-version `{typed}` is not one")),
        None if deny_new => pinned_version(inventory),
        None => inventory::installed_version(&settings)
            .map_err(|error| error.to_string())
            .and_then(|found| found.ok_or_else(|| "there is no `claude` to ask".to_owned())),
    };
    let mut check = against(&workspace, &Current { version, upstream: request.upstream })?;
    let origin = (deny_new || on_file(inventory).is_some()).then(|| format!(", and {}", inventory.origin));
    check.read = Some(fleet.summary() + &origin.unwrap_or_default());

    let mut gate = Settled::default();
    if deny_new {
        let ranker = workspace.gate_ranker()?;
        gate = workspace.settle(workspace.overlap(&ranker, settings.gate)?.1);
        check.scorer = Some(ranker.scorer());
    }
    Ok(with_reading(&workspace, check, gate))
}

fn with_reading(workspace: &Workspace, mut check: SelfCheck, gate: Settled) -> Audited<SelfCheck> {
    let reading = workspace.settle(workspace.fleet.findings.clone());
    check.turned_off.extend(&reading.turned_off);
    check.add([reading.open, gate.open.clone()].concat());
    audited(check, gate)
}

/// Nothing that the self-check itself finds can be accepted, whatever its rule.
fn audited(check: SelfCheck, gate: Settled) -> Audited<SelfCheck> {
    let mut findings = Settled { open: check.findings(), ..gate };
    findings.turned_off.extend(&check.turned_off);
    Audited { audit: check, findings, store_kind: StoreKind::Repository }
}

fn against(workspace: &Workspace, current: &Current) -> Result<SelfCheck> {
    if workspace.installed.is_some() {
        return Ok(of_the_private_store(workspace));
    }
    workspace.beside_the_disk(|Workspace { settings, fleet, inventory, store, .. }| {
        let Some(store) = store else { return stopped(settings, Reached::NoStore, Vec::new()) };
        let view = &view::refresh(store, &settings.view);
        let baking = &BakeSurvey::of(fleet, store.rows(), &settings.bake);
        let mut check =
            inspect(&SelfCheckInput { store, fleet, baking, view, inventory: on_file(inventory), current });
        check.problems.splice(0..0, stopped(settings, Reached::NoStore, Vec::new()).problems);
        settings.severities.apply_to_self_check(&mut check);
        check
    })
}

/// It has no view and nothing baked, so only its own rules can be broken.
fn of_the_private_store(Workspace { settings, store, .. }: &Workspace) -> SelfCheck {
    let problems = store.iter().flat_map(Store::errors).collect();
    let reached = Reached::Rows(store.iter().flat_map(Store::rows).count());
    SelfCheck { store: settings.folders.private_store(), reached, problems, ..SelfCheck::default() }
}

fn pinned_version(inventory: &Inventory) -> Result<Version, String> {
    on_file(inventory).and_then(Inventory::version).ok_or_else(|| "no pinned inventory gives one".to_owned())
}

fn on_file(inventory: &Inventory) -> Option<&Inventory> {
    matches!(inventory.origin, InventoryOrigin::Pin(_) | InventoryOrigin::Named(_)).then_some(inventory)
}

fn unreadable(settings: &Settings, error: StoreError) -> SelfCheck {
    let whole = |facts, line, detail: String| {
        Finding::new(&INVALID_STORE, "store", facts, detail).at(&settings.store, line)
    };
    let (reached, finding) = match error {
        StoreError::Invalid { problems, .. } | StoreError::Refused { problems, .. } => {
            return stopped(settings, Reached::Invalid(problems.len()), problems);
        }
        StoreError::Read(error) | StoreError::View(ViewError::Read(error)) => {
            let reached =
                if matches!(error.cause, Cause::Shape(_)) { Reached::Invalid(1) } else { Reached::NotJson };
            (reached, whole(error.cause.facts(), error.line(), error.cause.to_string()))
        }
        StoreError::Newer { schema, .. } => {
            let detail = format!("schema {schema} is newer than this skillvet, which reads schema 1");
            (Reached::Invalid(1), whole(Facts::of([schema]), None, detail).fix("Upgrade skillvet."))
        }
        StoreError::View(ViewError::Markers { fault, .. }) => {
            (Reached::Invalid(1), whole(Facts::none(), None, fault.to_owned()))
        }
    };
    stopped(settings, reached, vec![finding.into()])
}

/// A check that got no further than the store, with any interrupted change before its `problems`.
fn stopped(settings: &Settings, reached: Reached, problems: Vec<Problem>) -> SelfCheck {
    let interruption = store::interrupted(&settings.repo).map(|interrupted| interrupted.finding().into());
    let problems = interruption.into_iter().chain(problems).collect();
    SelfCheck { store: settings.store.clone(), reached, problems, ..SelfCheck::default() }
        .arranged(&settings.repo)
}
