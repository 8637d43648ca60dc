//! Finds the projects to compare, and reads what each says of itself.

use std::path::{Path, PathBuf};

use crate::audit::synergy::{ProjectDoc, Track};
use crate::ops::Settings;
use crate::sys::{Disk, path, text, text_file};

const PROJECT_DOCS: [&str; 2] = ["CLAUDE.md", "README.md"];
/// The most names of unopened files listed for one track.
const MOST_LISTED: usize = 8;

/// The projects `named`, or else those under `tracks/`. None where there are not two to compare.
pub fn read_all(settings: &Settings, hub: &Path, named: &[PathBuf]) -> Vec<Track> {
    let mut folders: Vec<PathBuf> = Vec::new();
    for folder in named.iter().map(|folder| dunce::canonicalize(folder).unwrap_or_else(|_| folder.clone())) {
        folders.extend((!folders.contains(&folder)).then_some(folder));
    }
    let mut tracks: Vec<Track> =
        folders.iter().map(|folder| read(settings, &text::file_name(folder), folder)).collect();
    if tracks.len() < 2 {
        let is_track = |folder: &PathBuf| folder.is_dir() && !text::file_name(folder).starts_with(['_', '.']);
        let is_named =
            |folder: &PathBuf| dunce::canonicalize(folder).is_ok_and(|real| folders.contains(&real));
        let mapped = children(&hub.join("tracks")).into_iter().filter(|one| is_track(one) && !is_named(one));
        tracks.extend(mapped.map(|folder| read_mapped(settings, hub, &folder)));
    }
    if tracks.len() < 2 {
        tracks.clear();
    }
    tracks
}

/// A track holds notes about a project, whose own folder is found by the track's name.
fn read_mapped(settings: &Settings, hub: &Path, folder: &Path) -> Track {
    let name = text::file_name(folder);
    let has_docs =
        |folder: &PathBuf| PROJECT_DOCS.iter().any(|file| folder.join(file).symlink_metadata().is_ok());
    if has_docs(&folder.to_owned()) {
        return read(settings, &name, folder);
    }

    let roots = [
        path::in_variable("FH_PROJECTS_ROOT")
            .or_else(|| Some(dunce::canonicalize(hub).ok()?.parent()?.to_owned())),
        path::in_variable("FH_PROJECTS_HOME").or_else(|| Some(settings.folders.home.join("projects"))),
    ];
    let spellings = [name.clone(), format!("{name}-dev"), name.replace('_', "-")];
    let places = roots.iter().flatten().flat_map(|root| spellings.iter().map(|spelling| root.join(spelling)));
    let mut found: Vec<PathBuf> =
        places.filter(has_docs).filter_map(|place| dunce::canonicalize(place).ok()).collect();
    found.sort();
    found.dedup();
    let why = match &found[..] {
        [project] => return read(settings, &name, project),
        [] => "UNRESOLVED: no CLAUDE.md or README.md in the track, or in a project of its name".to_owned(),
        several => {
            let several: Vec<String> = several.iter().map(|project| text::slashed(project)).collect();
            format!("AMBIGUOUS: {}; choose with --track", several.join(" or "))
        }
    };
    Track { name, read: Vec::new(), unverified: vec![format!("the whole project ({why})")] }
}

fn read(settings: &Settings, name: &str, folder: &Path) -> Track {
    let mut track = Track { name: name.to_owned(), read: Vec::new(), unverified: Vec::new() };
    for file in PROJECT_DOCS {
        let path = folder.join(file);
        match text_file::optional(Disk::default().read(&path)) {
            Ok(Some(document)) => {
                track.read.push(ProjectDoc { path: settings.shown(&path).to_owned(), document })
            }
            Ok(None) => {}
            Err(error) => track.unverified.push(format!("{file} ({})", error.cause)),
        }
    }
    let mut others = children(folder).into_iter().filter_map(|path| {
        let name = text::file_name(&path);
        let is_other = !PROJECT_DOCS.contains(&name.as_str()) && name != ".git";
        is_other.then(|| name + if path.is_dir() { "/" } else { "" })
    });
    track.unverified.extend(others.by_ref().take(MOST_LISTED));
    let more = others.count();
    track.unverified.extend((more > 0).then(|| format!("and {more} more")));
    track
}

fn children(folder: &Path) -> Vec<PathBuf> {
    Disk::default().children(folder).into_iter().flatten().map(|(_, path)| path).collect()
}
