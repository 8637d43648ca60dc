//! What one channel ships and the other does not, where no defect is the reason.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::wording::{about, count_of, names_of};
use crate::audit::distribution::miss_reason::PluginMiss;
use crate::audit::distribution::{Delivery, Distribution, rules};
use crate::audit::grouping::group;
use crate::model::{Channel, Finding, shell};
use crate::sys::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Only {
    Installer,
    Plugins,
}

pub fn check(found: &Distribution, skills: &[&Delivery], leaked: &[&Delivery]) -> Vec<Finding> {
    let has_one_channel =
        [Channel::Plugins, Channel::Installer].into_iter().any(|one| found.shipping.rules_out(one));
    if has_one_channel || found.channels.marketplace.local().next().is_none() {
        return Vec::new();
    }
    let in_plugins = skills.iter().filter(|skill| !skill.loads.is_empty());
    let explained: FxHashSet<&str> = in_plugins.chain(leaked).map(|skill| skill.name.as_str()).collect();
    let only = |skill: &Delivery| match &skill.plugin_gap {
        None => skill.withheld().then_some(Only::Plugins),
        Some(PluginMiss::Outside | PluginMiss::Unlisted(_)) if skill.offered() && !skill.untracked => {
            (!explained.contains(skill.name.as_str())).then_some(Only::Installer)
        }
        Some(_) => None,
    };
    // By folder, since `skills/deprecated` and `skills/lab` are separate decisions.
    let groups = group(skills.iter().copied(), |&skill| Some((only(skill)?, folder(skill))));
    groups.into_iter().map(|((only, folder), skills)| finding(only, folder, &skills)).collect()
}

fn folder(skill: &Delivery) -> &Path {
    let named = [skill.folder().parent(), Some(skill.folder())].into_iter().flatten();
    named.into_iter().find(|folder| !folder.as_os_str().is_empty()).unwrap_or(&skill.path)
}

fn finding(only: Only, folder: &Path, skills: &[&Delivery]) -> Finding {
    let (folder, count, names) = (text::slashed(folder), count_of(skills), names_of(skills));
    let detail = match only {
        Only::Installer => format!("`npx skills add` offers {count} that no plugin lists: {names}."),
        Only::Plugins => format!("Plugins load {count} that `npx skills add` is told to leave out: {names}."),
    };
    let name = if only == Only::Plugins { format!("{folder} (internal)") } else { folder };
    let fix = format!(
        "If it is meant, run `skillvet accept --rule curation {} --reason TEXT`, after `skillvet init` if there is no store; otherwise change the plugin's `skills` list or `metadata.internal`.",
        shell::option("--name", &name)
    );
    about(&rules::CURATION, name, detail, skills).fix(fix)
}
