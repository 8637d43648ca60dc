//! Copies of a repository's skills, and of nothing that another host could run.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::stage;
use crate::host::Channels;
use crate::host::others::{self, HostLoadout};
use crate::model::{Host, SKILL_FILE};
use crate::repo::Fleet;
use crate::sys::text_file::{self, TextFile};
use crate::sys::{Encoding, json, limits, path};

/// The keys of a manifest that say which skills there are, or over which a host may refuse it. None names a program.
#[rustfmt::skip]
const KEPT: [&str; 12] = [
    "name", "version", "description", "author", "owner", "category", "keywords", "tags", "skills", "commands", "metadata", "source",
];

/// Lays the skills out in `project` as `npx skills add` would, and returns their folder.
pub fn install_skills(project: &Path, fleet: &Fleet, channels: &Channels) -> io::Result<PathBuf> {
    // As the top of a repository, the project ends every host's search of the folders above.
    ["objects", "refs"]
        .into_iter()
        .try_for_each(|name| fs::create_dir_all(project.join(".git").join(name)))?;
    fs::write(project.join(".git/HEAD"), "ref: refs/heads/main\n")?;
    let skills = project.join(".agents/skills");
    fs::create_dir_all(&skills)?;
    for (from, to) in others::installed_folders(fleet, channels) {
        let to = skills.join(to);
        // Even an empty folder counts towards the limit of Codex's search.
        fs::create_dir_all(&to)?;
        if let Some(bytes) =
            text_file::read_bytes(&from.join(SKILL_FILE), limits::TEXT_BYTES).ok().filter(|it| !is_script(it))
        {
            fs::write(to.join(SKILL_FILE), bytes)?;
        }
        for name in others::table(Host::Codex).manifests() {
            copy_manifest(&from.join(name), &to.join(name))?;
        }
    }
    Ok(skills)
}

/// OpenCode runs frontmatter that opens with `---js`.
fn is_script(bytes: &[u8]) -> bool {
    let TextFile { text, .. } = text_file::decode(bytes);
    let language =
        text.trim_start_matches('\u{feff}').strip_prefix("---").and_then(|rest| rest.lines().next());
    language.is_some_and(|language| !matches!(language.trim(), "" | "yaml" | "yml"))
}

pub struct StagedMarketplace {
    pub folder: PathBuf,
    /// `plugin@marketplace`, of those that are local.
    pub plugins: Vec<String>,
}

impl StagedMarketplace {
    pub fn copy(root: &Path, copy: &Path, predicted: &HostLoadout) -> io::Result<StagedMarketplace> {
        let table = others::table(predicted.host);
        let found: FxHashSet<PathBuf> = predicted.skills.iter().map(|skill| root.join(&skill.real)).collect();
        let is_command = |path: &Path| {
            path.extension().is_some_and(|it| it == "md")
                && path.strip_prefix(root).is_ok_and(|it| it.iter().any(|it| it == "commands"))
        };
        let is_manifest = |path: &&Path| {
            table.manifests().iter().chain(table.marketplaces()).any(|name| path.ends_with(name))
        };
        let mut manifests = Vec::new();
        let entries = stage::entries(root).inspect(|entry| {
            manifests.extend(entry.path().strip_prefix(root).ok().filter(is_manifest).map(Path::to_owned));
        });
        stage::copy_files(entries, root, copy, |path| {
            path.ends_with(SKILL_FILE) || is_command(path) || found.contains(path)
        })?;
        manifests.iter().try_for_each(|path| copy_manifest(&root.join(path), &copy.join(path)))?;

        let listing = table.marketplaces().iter().map(|name| copy.join(name)).find(|file| file.is_file());
        let listing: Value = listing.and_then(|file| json::read(&file).ok()).unwrap_or_default();
        let id = |entry: &Value| Some(format!("{}@{}", entry["name"].as_str()?, listing["name"].as_str()?));
        // A host goes by the first entry of a name, and that may be a remote one.
        let mut names = FxHashSet::default();
        let first = json::items(&listing["plugins"]).filter(|entry| names.insert(&entry["name"]));
        let local = first.filter(|entry| is_in_the_copy(&listing, &entry["source"]));
        Ok(StagedMarketplace { folder: copy.to_owned(), plugins: local.filter_map(id).collect() })
    }
}

fn is_in_the_copy(marketplace: &Value, source: &Value) -> bool {
    let stays = |path: &str| !path.contains(':') && path::within(Path::new(""), path).is_some();
    let written = source.as_str().or_else(|| source["path"].as_str().filter(|_| source["source"] == "local"));
    written.is_some_and(stays) && marketplace["metadata"]["pluginRoot"].as_str().is_none_or(stays)
}

/// A file that a host cannot parse stays so.
fn copy_manifest(from: &Path, to: &Path) -> io::Result<()> {
    let Ok(file) = text_file::read(from, limits::JSON_BYTES) else { return Ok(()) };
    let parsed = serde_json::from_str(&file.text).ok().filter(|_| file.encoding == Encoding::Utf8);
    stage::write(to, &parsed.map_or("not JSON".to_owned(), |manifest| defused(&manifest).to_string()))
}

fn defused(manifest: &Value) -> Value {
    let Some(fields) = manifest.as_object() else { return manifest.clone() };
    let field = |(key, value): (&String, &Value)| match key.as_str() {
        "plugins" if value.is_array() => (key.clone(), json::items(value).map(defused).collect()),
        key if KEPT.contains(&key) => (key.to_owned(), value.clone()),
        // That an entry says more than its name and source matters to Codex. What it says does not.
        _ => ("x-left-out".to_owned(), json!(true)),
    };
    fields.iter().map(field).collect()
}
