//! Whether the marketplace can be added, and each of its plugins installed and loaded whole.

use std::path::Path;

use serde_json::json;

use crate::audit::distribution::rules;
use crate::audit::grouping::{MOST_SINGLY, group, group_pairs, singly_or_together};
use crate::host::claude::plugin::{
    BadPath, Contents, Declarer, Fault, FaultCost, Refusal, STRAY_MANIFEST, Site, Unmet,
};
use crate::host::claude::schema::reserved::Reservation;
use crate::host::claude::{ListedPlugin, Marketplace, MarketplaceRefusal};
use crate::model::{Facts, Finding, Place, Severity};
use crate::repo::manifest::{self, MARKETPLACE};
use crate::repo::tree::Tree;
use crate::sys::text;

pub fn check(tree: &Tree, marketplace: &Marketplace, plugins: &[&ListedPlugin]) -> Vec<Finding> {
    let mut findings = refused(tree, marketplace, plugins);
    findings.extend(marketplace.refusal.iter().map(|refusal| not_added(marketplace, refusal)));
    findings.extend(plugins.iter().filter_map(|plugin| bad_paths(marketplace, plugin)));
    findings.extend(faults(marketplace, plugins).into_iter().chain(lost_renames(marketplace)));
    findings.extend(off_by_default(marketplace, plugins));
    findings
}

fn not_added(marketplace: &Marketplace, refusal: &MarketplaceRefusal) -> Finding {
    let detail =
        format!("`claude plugin marketplace add` fails, so nobody can install its plugins: {refusal}.");
    let finding = Finding::new(&rules::MARKETPLACE_REFUSED, MARKETPLACE, refusal.facts(), detail);
    match refusal {
        MarketplaceRefusal::Unreadable { line, .. } => finding.at(MARKETPLACE, *line),
        MarketplaceRefusal::Misplaced(file) => {
            finding.at(file, None).fix(format!("Run `mkdir -p .claude-plugin && mv {file} {MARKETPLACE}`."))
        }
        MarketplaceRefusal::Field(mismatch) => finding
            .at(MARKETPLACE, marketplace.line_of(mismatch.key()))
            .fix(mismatch.remedy("marketplace.json")),
        MarketplaceRefusal::Name(name, why) => {
            let exempt = if *why == Reservation::Official {
                " If this is one of those repositories, accept the finding."
            } else {
                ""
            };
            let fix = format!(
                "Give the marketplace another `name`, in ASCII, such as one that starts with your own.{exempt}"
            );
            finding.at(MARKETPLACE, marketplace.line_of(name)).fix(fix)
        }
    }
}

/// Where a plugin's manifest or entry says `written`.
pub fn place(marketplace: &Marketplace, plugin: &ListedPlugin, declarer: Declarer, written: &str) -> Place {
    match (declarer, plugin.folder()) {
        (Declarer::Manifest, Some(folder)) => {
            let Contents { manifest: own, stray_manifest, .. } = &*plugin.contents;
            let file = if stray_manifest.is_some() { STRAY_MANIFEST } else { manifest::PLUGIN };
            Place {
                path: folder.join(file),
                line: own.iter().chain(stray_manifest).find_map(|it| it.line_of(written)),
            }
        }
        _ => Place { path: MARKETPLACE.into(), line: marketplace.line_of(written) },
    }
}

fn in_folder(plugin: &ListedPlugin, file: &Path) -> Place {
    Place { path: plugin.folder().unwrap_or(Path::new("")).join(file), line: None }
}

fn refused(tree: &Tree, marketplace: &Marketplace, plugins: &[&ListedPlugin]) -> Vec<Finding> {
    let causes = group(plugins.iter().copied(), |plugin| Some(plugin.contents.refusal.as_ref()?.to_string()));
    let mut findings = Vec::new();
    for (cause, plugins) in causes {
        let each = plugins.iter().filter_map(|plugin| one_refused(tree, marketplace, plugin));
        let mut each: Vec<Finding> = each.collect();
        if each.len() > MOST_SINGLY {
            let members: Vec<&str> = plugins.iter().map(|plugin| plugin.name.as_str()).collect();
            let (count, names) = (each.len(), text::quoted(&members));
            let detail =
                format!("Claude Code loads nothing from {count} plugins, as for each {cause}: {names}.");
            let refusal = plugins[0].contents.refusal.iter().map(Refusal::facts).collect();
            let facts = Facts::of(["plugins", &members.join("\n")]).and(refusal);
            let mut all = Finding::new(each[0].rule, &each[0].name, facts, detail).fix(&each[0].fix);
            all.places = each.drain(..).flat_map(|finding| finding.places).collect();
            findings.push(all);
        }
        findings.extend(each);
    }
    findings
}

fn one_refused(tree: &Tree, marketplace: &Marketplace, plugin: &ListedPlugin) -> Option<Finding> {
    let (name, refusal) = (&plugin.name, plugin.contents.refusal.as_ref()?);
    let source = marketplace.entry(plugin).and_then(|entry| entry.text("source")).unwrap_or(name);
    let at = |declarer, written: &str| place(marketplace, plugin, declarer, written);
    let at = match refusal {
        Refusal::NoFolder => at(Declarer::Entry, source),
        Refusal::Unreadable { line, .. } => Place { line: *line, ..at(Declarer::Manifest, "") },
        Refusal::Field(Declarer::Manifest, mismatch) => at(Declarer::Manifest, mismatch.key()),
        Refusal::Hooks { file, .. } => in_folder(plugin, file),
        Refusal::Dependency(it, _) if it.declarer == Declarer::Manifest => at(it.declarer, "dependencies"),
        _ => at(Declarer::Entry, name),
    };
    let detail = match refusal.installs() {
        true => format!("The plugin `{name}` installs, but Claude Code loads nothing from it, as {refusal}."),
        false => format!("The plugin `{name}` cannot be installed, as {refusal}."),
    };
    let finding = match refusal {
        Refusal::NoFolder => no_folder(tree, marketplace, name, source),
        _ => Finding::new(&rules::PLUGIN_REFUSED, name, refusal.facts(), detail).fix(remedy(refusal)),
    };
    let finding = match source.contains("://") || source.starts_with("git@") {
        true => finding.fix(format!(
            "For a plugin in another repository, make `source` the object `{}`.",
            json!({ "source": "url", "url": source })
        )),
        false => finding,
    };
    Some(finding.at(at.path, at.line))
}

fn remedy(refusal: &Refusal) -> String {
    match refusal {
        Refusal::Field(declarer, mismatch) if mismatch.key() == "agents" => {
            format!(
                "List each agent's file under `agents` in its {declarer}, or remove the key, as the `agents` folder loads without it."
            )
        }
        Refusal::Field(declarer, mismatch) => mismatch.remedy(&format!("its {declarer}")),
        Refusal::Hooks { file, mismatch } => mismatch.remedy(&text::slashed(file)),
        Refusal::Conflict => {
            "Remove `strict: false` from the entry, or move its lists into plugin.json.".into()
        }
        Refusal::Duplicate => "Give each entry a `name` of its own, or remove one.".into(),
        Refusal::Dependency(needed, Unmet::Unlisted) => {
            format!("List `{}` in the marketplace, or take it out of `dependencies`.", needed.name)
        }
        Refusal::Dependency(needed, Unmet::NotAllowed) => format!(
            "Add `{}` to `allowCrossMarketplaceDependenciesOn` in marketplace.json.",
            needed.marketplace.as_deref().unwrap_or_default()
        ),
        Refusal::Dependency(needed, Unmet::Version { .. } | Unmet::NoRange(_)) => format!(
            "Change the range in `dependencies`, or the `version` of `{0}`. If a git tag `{0}--vVERSION` meets it, accept the finding.",
            needed.name
        ),
        Refusal::Dependency(needed, Unmet::LeftBehind) => {
            format!("Add the `dependencies` of `{}` to its marketplace entry too.", needed.name)
        }
        Refusal::Dependency(_, Unmet::Circle) => "Take one of them out of `dependencies`.".into(),
        Refusal::Dependency(needed, _) => format!("Repair `{}` first.", needed.name),
        Refusal::NoFolder | Refusal::Unreadable { .. } => rules::PLUGIN_REFUSED.fix.into(),
    }
}

fn no_folder(tree: &Tree, marketplace: &Marketplace, name: &str, source: &str) -> Finding {
    let detail = format!(
        "The plugin `{name}` cannot be installed: its source `{source}` is no folder of this repository."
    );
    let finding = Finding::new(&rules::MANIFEST_PATH, name, Facts::of(["no-folder", source]), detail);
    match marketplace.under_plugin_root(source) {
        Some(meant) if tree.folders.contains(&meant) => finding.fix(format!(
            "Claude Code ignores `pluginRoot` for a `./` source: remove it, and write the whole path, as in `./{}`.",
            text::slashed(&meant)
        )),
        _ => finding,
    }
}

fn bad_paths(marketplace: &Marketplace, plugin: &ListedPlugin) -> Option<Finding> {
    let paths = &plugin.contents.bad_paths;
    let faults = group(paths, |path| Some(path.fault.to_string()));
    let clause = |(fault, paths): (&String, &Vec<&BadPath>)| {
        let each = if paths.len() > 1 { "each of " } else { "" };
        format!("{each}{} {fault}", text::quoted(paths.iter().map(|path| &path.written)))
    };
    let detail = format!(
        "The plugin `{}` installs without what {} should add: {}.",
        plugin.name,
        text::count(paths.len(), "listed path"),
        faults.iter().map(clause).collect::<Vec<_>>().join("; ")
    );
    let facts = paths.iter().map(BadPath::facts).collect();
    let mut finding = Finding::new(&rules::MANIFEST_PATH, &plugin.name, facts, detail);
    finding.places =
        paths.iter().map(|path| place(marketplace, plugin, path.declarer, &path.written)).collect();
    (!paths.is_empty()).then_some(finding)
}

type Faulty<'a> = (&'a ListedPlugin, Vec<&'a Fault>);

/// A finding for each plugin and file, unless many plugins have one fault.
fn faults(marketplace: &Marketplace, plugins: &[&ListedPlugin]) -> Vec<Finding> {
    let each = plugins.iter().flat_map(|&plugin| {
        let by_site = group(&plugin.contents.faults, |fault| Some((fault.cost, fault.site.to_string())));
        by_site.into_iter().map(move |(cause, faults)| (cause, (plugin, faults)))
    });
    let findings = |((cost, site), faulty): ((FaultCost, String), Vec<Faulty>)| {
        let own = |(plugin, _): &Faulty| plugin.name.clone();
        singly_or_together(&faulty, &site, own, |name, faulty| {
            of_faults(marketplace, name, cost, faulty).told_apart_by(&site)
        })
    };
    group_pairs(each).into_iter().flat_map(findings).collect()
}

fn of_faults(marketplace: &Marketplace, name: String, cost: FaultCost, faulty: &[Faulty]) -> Finding {
    let all = || faulty.iter().flat_map(|(plugin, faults)| faults.iter().map(move |&fault| (*plugin, fault)));
    let (first, names) = (faulty[0].1[0], text::quoted(faulty.iter().map(|(plugin, _)| &plugin.name)));
    let loads = if faulty.len() == 1 { "loads" } else { "load" };
    let (rule, outcome) = match cost {
        FaultCost::Part(part) => (&rules::PART_NOT_LOADED, format!("{names} {loads} without {part}")),
        FaultCost::Unlisted => (&rules::PART_NOT_LOADED, format!("{names} {loads} without some files")),
        FaultCost::Validation => {
            (&rules::MANIFEST_INVALID, format!("{names} {loads}, but `claude plugin validate` fails"))
        }
    };
    let causes = text::distinct(all().map(|(_, fault)| fault.cause.as_str()));
    let detail = format!("{outcome}. In {}, {}.", first.site, text::list_first(MOST_SINGLY, causes));
    let facts = Facts::of(
        all().flat_map(|(plugin, fault)| [plugin.name.clone(), fault.site.to_string(), fault.key.clone()]),
    );
    let fixes = text::distinct(all().map(|(_, fault)| fault.fix.as_str()));
    let mut finding =
        Finding::new(rule, name, facts, detail).fix(fixes[..fixes.len().min(MOST_SINGLY)].join(" "));
    let place = |(plugin, fault): (&ListedPlugin, &Fault)| match &fault.site {
        Site::Entry => place(marketplace, plugin, Declarer::Entry, &plugin.name),
        Site::File(file) if file == Path::new(manifest::PLUGIN) => {
            place(marketplace, plugin, Declarer::Manifest, fault.key.split('.').next().unwrap_or_default())
        }
        Site::File(file) => in_folder(plugin, file),
    };
    finding.places = all().map(place).collect();
    finding.places.dedup();
    if cost == FaultCost::Unlisted { finding.severity(Severity::Note) } else { finding }
}

fn lost_renames(marketplace: &Marketplace) -> Option<Finding> {
    let faults = marketplace.rename_faults();
    let fix = faults.first()?.remedy("marketplace.json");
    let detail =
        format!("Those who installed a plugin under an old name lose it, as {}.", text::list(&faults));
    let finding = Finding::new(
        &rules::MANIFEST_INVALID,
        "renames",
        Facts::of(faults.iter().flat_map(|it| &it.path)),
        detail,
    );
    Some(finding.at(MARKETPLACE, marketplace.line_of("renames")).fix(fix))
}

fn off_by_default(marketplace: &Marketplace, plugins: &[&ListedPlugin]) -> Option<Finding> {
    let is_off = |plugin: &&&ListedPlugin| {
        plugin.contents.refusal.is_none() && !marketplace.is_enabled_by_default(plugin)
    };
    let off: Vec<&&ListedPlugin> = plugins.iter().filter(is_off).collect();
    let names: Vec<&str> = off.iter().map(|plugin| plugin.name.as_str()).collect();
    let detail = format!(
        "After `claude plugin install`, nothing of {} loads until the user enables it.",
        text::quoted(&names)
    );
    let place = |plugin: &&&ListedPlugin| match marketplace
        .entry(plugin)
        .and_then(|entry| entry.0.get("defaultEnabled"))
    {
        Some(_) => place(marketplace, plugin, Declarer::Entry, &plugin.name),
        None => place(marketplace, plugin, Declarer::Manifest, "defaultEnabled"),
    };
    let finding = Finding::new(&rules::OFF_BY_DEFAULT, *names.first()?, Facts::of(&names), detail);
    Some(Finding { places: off.iter().map(place).collect(), ..finding })
}
