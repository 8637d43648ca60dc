//! Asks the real `skills` what it offers. `--list` only reads.

use std::collections::BTreeSet;
use std::path::Path;

use super::tool::{Comparison, NoAnswer, Tool, differences};
use crate::audit::distribution::Testimony;
use crate::host::Channels;

pub fn compare(skills: &Tool, root: &Path, predicted: &Channels) -> Comparison {
    let root = root.to_string_lossy();
    let mut found = Vec::new();
    for (flags, search) in
        [(&["--list"][..], &predicted.search), (&["--list", "--full-depth"], &predicted.full_depth)]
    {
        let finished = skills.run(&[&["add", &root], flags].concat(), "")?;
        let said = anstream::adapter::strip_str(&finished.stdout).to_string();
        let real = offered(&said).ok_or_else(|| NoAnswer::Unreadable(finished.ending()))?;
        let expected: BTreeSet<&str> = search.offered().into_iter().collect();
        let does = format!("`skills add {}` offers", flags.join(" "));
        found.extend(differences(&flags.join(" "), &does, &real - &expected, &expected - &real));
    }
    Ok(Testimony { differences: found, remarks: Vec::new() })
}

/// The names in its list, if they are as many as it says that it found.
fn offered(said: &str) -> Option<BTreeSet<&str>> {
    let Some((head, list)) = said.split_once("Available Skills") else {
        return said.contains("No skills found").then(BTreeSet::new);
    };
    let count: usize = head.rsplit_once("Found ")?.1.split(' ').next()?.parse().ok()?;
    // Descriptions are indented further, and plugin headings have no bar.
    let names = list.lines().filter_map(|line| line.strip_prefix(['│', '|'])?.strip_prefix("    "));
    let names: Vec<&str> = names.filter(|name| !name.is_empty() && !name.starts_with(' ')).collect();
    (names.len() == count).then(|| names.into_iter().collect())
}
