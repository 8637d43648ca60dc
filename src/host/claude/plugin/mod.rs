//! What Claude Code loads from one plugin's folder. Confirmed on 2.1.358.
//!
//! 1. `schema` checks the marketplace entry and `plugin.json`; if either is refused, nothing loads.
//! 2. `routes` works out which files and folders are searched for each kind.
//! 3. `gather` reads them, and gives each name to the first file that claims it.

mod contents;
mod gather;
mod routes;
mod schema;

use std::path::Path;

pub use contents::{BadPath, Contents, Declarer, Refusal};
pub use schema::{PluginSource, disarmed, marketplace_fault};

use crate::repo::manifest::{self, Declared, Manifest};
use crate::sys::{Disk, text};

/// Loads the plugin in `folder`, which is called `name` unless its manifest says otherwise. Links are not
/// followed out of `boundary`, a real path that is empty for none.
pub fn load(disk: &Disk, boundary: &Path, folder: &Path, entry: Option<Declared>, name: &str) -> Contents {
    let mut contents = Contents { namespace: name.to_owned(), ..Contents::default() };
    contents.refusal = admit(disk, boundary, folder, entry, &mut contents).err();
    if contents.refusal.is_none() {
        let routes = routes::find(disk, folder, entry, &mut contents);
        gather::gather(disk, &mut contents, routes, boundary);
    }
    contents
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
    entry.map_or(Ok(()), |entry| schema::check(entry, Declarer::Entry))?;
    if !disk.is_folder(folder) || !disk.real(folder).starts_with(boundary) {
        return Err(Refusal::NoFolder);
    }
    plugin.manifest = Manifest::read(disk, &folder.join(manifest::PLUGIN))
        .map_err(|error| Refusal::Unreadable { line: error.line(), cause: error.cause.explained() })?;
    let Some(own) = plugin.manifest.as_deref().map(Manifest::declared) else { return Ok(()) };
    schema::check(own, Declarer::Manifest)?;
    own.text("name").unwrap_or_default().clone_into(&mut plugin.namespace);
    if entry.is_some_and(schema::claims_sole_authority) { Err(Refusal::Conflict) } else { Ok(()) }
}
