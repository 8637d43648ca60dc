//! What Claude Code loads from one plugin's folder. Confirmed on 2.1.358.
//!
//! 1. The marketplace entry and `plugin.json` are held to their schemas, and `parts` checks the hooks and
//!    servers. If any of these is refused, nothing loads.
//! 2. `routes` works out which files and folders are searched for each kind.
//! 3. `gather` reads them, and gives each name to the first file that claims it.

mod commands;
mod contents;
mod gather;
mod parts;
mod routes;
mod source;

use std::path::Path;

pub use contents::{
    BadPath, Contents, Declarer, Dependency, Fault, FaultCost, PathFault, Refusal, Site, Unmet,
};
pub use parts::{HOOKS_FILE, SERVERS_FILE, TOP_FOLDERS};
pub use source::PluginSource;

use super::{dependencies, schema};
use crate::repo::manifest::{self, Declared, Manifest};
use crate::sys::{Disk, text};

pub const STRAY_MANIFEST: &str = "plugin.json";

/// Loads the plugin in `folder`, which is called `name` unless its manifest says otherwise. Links are not
/// followed out of `boundary`, a real path that is empty for none.
pub fn load(disk: &Disk, boundary: &Path, folder: &Path, entry: Option<Declared>, name: &str) -> Contents {
    let mut contents = Contents { namespace: name.to_owned(), ..Contents::default() };
    let admitted = admit(disk, boundary, folder, entry, &mut contents);
    contents.dependencies = dependencies::of(contents.declared(), entry);
    match admitted.and_then(|()| parts::check(disk, boundary, folder, entry, &mut contents)) {
        Err(refusal) => contents.refuse(refusal),
        Ok(()) => {
            let routes = routes::find(disk, folder, entry, &mut contents);
            gather::gather(disk, &mut contents, routes, folder, boundary);
        }
    }
    contents
}

/// All that can be said of a plugin whose files are elsewhere.
pub fn unfetched(entry: Declared) -> Contents {
    Contents {
        refusal: admit_entry(entry).err(),
        faults: Vec::from_iter(parts::entry_fault(entry)),
        dependencies: dependencies::of(None, Some(entry)),
        ..Contents::default()
    }
}

/// Loads a plugin of the repository at `root`, and names its files from there.
pub fn load_within(disk: &Disk, root: &Path, folder: &Path, entry: Option<Declared>) -> Contents {
    let listed_as = entry.and_then(|entry| entry.text("name"));
    let mut contents = load(disk, root, folder, entry, listed_as.unwrap_or(&text::file_name(folder)));
    let losers = contents.displaced.iter_mut().map(|displaced| &mut displaced.loser);
    contents.components.iter_mut().chain(losers).for_each(|one| one.file.shorten(root));
    contents
}

/// Reads `plugin.json` into `plugin`, and says whether Claude Code takes the plugin at all.
fn admit(
    disk: &Disk,
    boundary: &Path,
    folder: &Path,
    entry: Option<Declared>,
    plugin: &mut Contents,
) -> Result<(), Refusal> {
    entry.map_or(Ok(()), admit_entry)?;
    if !disk.is_folder(folder) || !disk.real(folder).starts_with(boundary) {
        return Err(Refusal::NoFolder);
    }
    let read = |file: &str| {
        Manifest::read(disk, &folder.join(file))
            .map_err(|error| Refusal::Unreadable { line: error.line(), cause: error.cause.explained() })
    };
    let check = |own: &Manifest| {
        schema::plugin::check_manifest(&own.value).map_err(|it| Refusal::Field(Declarer::Manifest, it))
    };
    plugin.manifest = read(manifest::PLUGIN)?;
    let Some(own) = plugin.manifest.as_deref() else {
        plugin.stray_manifest = read(STRAY_MANIFEST)?;
        return plugin.stray_manifest.as_deref().map_or(Ok(()), check);
    };
    check(own)?;
    own.declared().text("name").unwrap_or_default().clone_into(&mut plugin.namespace);
    if entry.is_some_and(claims_sole_authority) { Err(Refusal::Conflict) } else { Ok(()) }
}

fn admit_entry(entry: Declared) -> Result<(), Refusal> {
    schema::marketplace::check_entry(entry.0).map_err(|mismatch| Refusal::Field(Declarer::Entry, mismatch))
}

/// Whether an entry says that it alone defines the plugin, which a `plugin.json` would contradict.
fn claims_sole_authority(Declared(entry): Declared) -> bool {
    let components =
        ["/skills", "/commands", "/agents", "/hooks", "/outputStyles", "/themes", "/experimental/themes"];
    entry["strict"] == false && components.iter().any(|key| entry.pointer(key).is_some())
}
