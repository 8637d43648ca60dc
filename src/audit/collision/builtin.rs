//! Components that have the name or an alias of something that Claude Code ships.

use rustc_hash::FxHashSet;

use super::options::CollisionOptions;
use super::wording;
use crate::audit::collision::rules;
use crate::host::claude::{Claim, Claims};
use crate::host::{Level, LoadStatus, Loaded};
use crate::model::{Finding, Rule, Version};
use crate::native::Inventory;
use crate::sys::text;

pub fn findings(roster: &Claims, options: CollisionOptions) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (spelling, claims) in roster.contested() {
        let Some(&native) = claims.iter().find(|claim| claim.component().is_none()) else { continue };
        let clash = Clash { spelling, native, options };
        let ours = || claims.iter().filter_map(|claim| claim.loaded());
        let in_plugins: Vec<_> = ours().filter(|one| !one.origin.is_loose()).collect();
        match ours().find(|one| one.origin.is_loose()) {
            Some(loose) => findings.push(clash.loose(loose, claims[0])),
            None if in_plugins.is_empty() => {}
            None => findings.push(clash.in_plugins(&in_plugins)),
        }
    }
    let mut reported: FxHashSet<String> =
        findings.iter().filter(|one| *one.rule == rules::BUILTIN_NAME).map(|one| one.name.clone()).collect();
    for one in roster
        .components
        .iter()
        .filter(|one| matches!(one.status, LoadStatus::NotInstalled | LoadStatus::LostToNative))
    {
        let claimed = |spelling| {
            let claims = roster.on(one.file.kind, spelling);
            let native = *claims.iter().find(|claim| claim.component().is_none())?;
            Some(Clash { spelling, native, options })
        };
        if let Some(clash) = one.names().find_map(claimed)
            && reported.insert(wording::subject(clash.spelling, one))
        {
            findings.push(clash.not_loaded(one));
        }
    }
    findings
}

struct Clash<'a> {
    spelling: &'a str,
    native: Claim<'a>,
    options: CollisionOptions<'a>,
}

impl Clash<'_> {
    fn loose(&self, ours: &Loaded, winner: Claim) -> Finding {
        let is_copied = ours.origin.level == Level::Repository;
        let named = text::capitalised(&format!(
            "{}{}",
            if is_copied { "once installed, " } else { "" },
            wording::named(ours)
        ));
        let (spelling, native) = (self.spelling, wording::claimant(self.native));
        let detail = match (winner, self.native) {
            (Claim::Native(_) | Claim::Listed, _) => format!(
                "{named} has the frontmatter name `{spelling}`, but `/{spelling}` runs {native}. Yours answers only to `/{}`.",
                ours.name
            ),
            (_, Claim::NativeAlias(surface)) => format!(
                "{named} takes `/{spelling}`, an alias of {native}, in the CLI. The built-in still runs as `/{}`. Other hosts may differ.",
                surface.name
            ),
            _ => format!(
                "{named} replaces {native} in the CLI.{} Other hosts may differ.",
                self.remaining_aliases()
            ),
        };
        let finding = self.finding(&rules::BUILTIN_NAME, detail, &[ours]).winner(wording::winner(winner));
        // 0.1.0 took these for part of a plugin.
        if is_copied {
            finding.formerly(&rules::SHORT_NAME, wording::subject(spelling, ours))
        } else {
            finding
        }
    }

    fn in_plugins(&self, ours: &[&Loaded]) -> Finding {
        let detail = format!(
            "{} {} the short name `{spelling}` with {}, so the short form is ambiguous: `/{spelling}` runs the built-in.",
            text::quoted(ours.iter().map(|one| one.name.as_str())),
            if ours.len() == 1 { "shares" } else { "share" },
            wording::claimant(self.native),
            spelling = self.spelling,
        );
        let fix = format!("Type `/{}` in full, or rename it.", ours[0].name);
        self.finding(&rules::SHORT_NAME, detail, ours).winner(wording::winner(self.native)).fix(fix)
    }

    fn not_loaded(&self, ours: &Loaded) -> Finding {
        let (named, native) = (wording::named(ours), wording::claimant(self.native));
        let detail = match (ours.status, self.native) {
            (LoadStatus::LostToNative, _) => {
                format!(
                    "Claude Code keeps {native} and drops {named}. Builds up to 2.1.284 ran yours instead."
                )
            }
            (_, Claim::NativeAlias(_)) => {
                format!(
                    "Copied into `.claude`, {named} would take `/{}`, an alias of {native}.",
                    self.spelling
                )
            }
            _ => {
                format!("Copied into `.claude`, {named} would replace {native}.{}", self.remaining_aliases())
            }
        };
        self.finding(&rules::BUILTIN_NAME, detail, &[ours]).winner(wording::winner(self.native))
    }

    fn finding(&self, rule: &'static Rule, detail: String, ours: &[&Loaded]) -> Finding {
        wording::finding(rule, wording::subject(self.spelling, ours[0]), detail + &self.arrival(), ours)
    }

    fn remaining_aliases(&self) -> String {
        let aliases = self.native.surface().map(|surface| surface.aliases.as_slice()).unwrap_or_default();
        let listed = text::list(aliases.iter().map(|alias| format!("`/{alias}`")));
        match aliases.len() {
            0 => String::new(),
            1 => format!(" Its alias {listed} still runs the built-in."),
            _ => format!(" Its aliases {listed} still run the built-in."),
        }
    }

    /// Says so if the name was free in the earlier inventory.
    fn arrival(&self) -> String {
        let is_new = |earlier: &&Inventory| {
            self.native.surface().is_some() && earlier.resolve(self.spelling, None).is_none()
        };
        let Some(earlier) = self.options.earlier.filter(is_new) else { return String::new() };
        let shown = |version: Option<Version>, otherwise: &str| {
            version.map_or(otherwise.to_owned(), |known| known.to_string())
        };
        format!(
            " `{}` became a built-in name between {} and {}.",
            self.spelling,
            shown(earlier.version(), "the earlier inventory"),
            shown(self.options.inventory.version(), "this one"),
        )
    }
}
