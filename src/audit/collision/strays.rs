//! Skills that are on disk where Claude Code does not look.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::sides;
use crate::audit::collision::rules;
use crate::host::claude::folders::{Misplacement, Stray};
use crate::host::claude::machine::Installed;
use crate::host::loaded::Level;
use crate::model::{Facts, Finding, Severity, shell};
use crate::sys::text;

/// The misplaced skills that no link or copy brings into reach.
pub fn unreached(installed: &Installed) -> Vec<&Stray> {
    let in_reach = || installed.components.iter().filter(|one| one.origin.level != Level::Extra);
    let files: FxHashSet<&Path> = in_reach().map(|one| one.real.as_path()).collect();
    let names: FxHashSet<&str> =
        in_reach().filter(|one| !one.is_agent()).map(|one| one.name.as_str()).collect();
    let plugins = installed.plugins.iter().filter(|plugin| plugin.is_enabled());
    let strays = installed.strays.iter().chain(plugins.flat_map(|plugin| &plugin.assets.strays));
    let is_reached = |stray: &&Stray| {
        let is_copied = matches!(stray.why, Misplacement::AgentsFolder | Misplacement::Nested)
            && stray.level != Level::Plugin
            && names.contains(stray.name.as_str());
        is_copied || dunce::canonicalize(&stray.path).is_ok_and(|real| files.contains(real.as_path()))
    };
    strays.filter(|stray| !is_reached(stray)).collect()
}

/// One finding for all that one mistake hides in one folder.
pub fn findings(installed: &Installed) -> Vec<Finding> {
    let mut groups: BTreeMap<(&Path, Misplacement), Vec<&Stray>> = BTreeMap::new();
    for stray in unreached(installed) {
        groups.entry((&stray.skills_folder, stray.why)).or_default().push(stray);
    }
    let mut taken = FxHashSet::default();
    let mut findings: Vec<Finding> = groups.values().map(|strays| finding(strays)).collect();
    // A second finding about one name goes by its place, and stored rulings refer to it so.
    for finding in &mut findings {
        if !taken.insert(finding.name.clone()) {
            finding.name = text::slashed(&finding.places[0].path);
            finding.subject = finding.name.clone();
        }
    }
    findings
}

fn finding(strays: &[&Stray]) -> Finding {
    let first = strays[0];
    let (code, cause) = match first.why {
        Misplacement::Nested => ("nested", "it reads only one folder below `skills/`"),
        Misplacement::LooseFile => ("loose-file", "a skill has to be a folder that holds a SKILL.md"),
        Misplacement::FileName => ("file-name", "the file has to be named SKILL.md, in capitals"),
        Misplacement::DanglingLink => ("dangling-link", "the link leads nowhere"),
        Misplacement::AgentsFolder => ("agents-folder", "it never reads `.agents/skills`"),
    };
    let names = sides::quoted(strays.iter().map(|stray| stray.name.as_str()));
    let (is, it) = if strays.len() == 1 { ("is", "it") } else { ("are", "them") };
    let detail = format!("{names} {is} on disk, but Claude Code does not load {it} from there: {cause}.");
    let name = match strays.len() {
        1 => first.name.clone(),
        all => format!("{} +{}", first.name, all - 1),
    };
    let facts = Facts::of([code]).and(Facts::of(strays.iter().map(|stray| &stray.name)));
    let finding = Finding::new(&rules::NOT_LOADED, name, facts, detail);
    let finding = strays.iter().fold(finding, |finding, stray| finding.at(&stray.path, None));
    match first.level {
        Level::Plugin => finding
            .severity(Severity::Note)
            .fix("Tell the plugin's author, who can move it or list it under `skills` in plugin.json."),
        _ if strays.len() == 1 => finding.fix(format!("Run `{}`.", repair(first))),
        _ => finding.fix(format!("Run `{}`, and likewise for the others.", repair(first))),
    }
}

/// The shell command that puts a skill in reach.
fn repair(stray: &Stray) -> String {
    let word = |path: &Path| {
        let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        shell::word(&text::slashed(&whole))
    };
    let folder = stray.skills_folder.join(&stray.name);
    let (from, to) = (word(&stray.path), word(&folder.join("SKILL.md")));
    match stray.why {
        Misplacement::Nested | Misplacement::AgentsFolder => {
            let link =
                format!("ln -s {} {}", word(stray.path.parent().unwrap_or(&stray.path)), word(&folder));
            if stray.skills_folder.is_dir() {
                link
            } else {
                format!("mkdir -p {} && {link}", word(&stray.skills_folder))
            }
        }
        Misplacement::LooseFile => format!("mkdir {} && mv {from} {to}", word(&folder)),
        Misplacement::FileName => format!("mv {from} {to}"),
        Misplacement::DanglingLink => format!("rm {from}"),
    }
}
