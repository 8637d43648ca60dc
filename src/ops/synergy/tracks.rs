//! Finds the projects to compare, and reads what each says of itself.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::audit::synergy::transplant::{self, Canon, Track, Transplant};
use crate::ops::Settings;
use crate::repo::frontmatter;
use crate::sys::{text, text_file};

const CANON: [&str; 2] = ["CLAUDE.md", "README.md"];
/// The most names of unopened files listed for one track.
const MOST_LISTED: usize = 8;

#[derive(Clone, Debug)]
pub struct Transplants {
    /// Empty when the comparison was skipped.
    pub tracks: Vec<Track>,
    pub pairs: Vec<Transplant>,
}

impl Transplants {
    pub fn status(&self) -> String {
        match self.tracks.len() {
            0 => "skipped (fewer than 2 tracks)".to_owned(),
            _ => format!("run ({} pairs)", self.pairs.len()),
        }
    }
}

pub(super) fn compare(settings: &Settings, hub: &Path, named: &[PathBuf]) -> Transplants {
    let mut folders: Vec<PathBuf> = Vec::new();
    for folder in named.iter().map(|folder| dunce::canonicalize(folder).unwrap_or_else(|_| folder.clone())) {
        folders.extend((!folders.contains(&folder)).then_some(folder));
    }
    let mut tracks: Vec<Track> =
        folders.iter().map(|folder| read(settings, &name_of(folder), folder)).collect();
    if tracks.len() < 2 {
        let is_track = |folder: &PathBuf| folder.is_dir() && !name_of(folder).starts_with(['_', '.']);
        let is_named =
            |folder: &PathBuf| dunce::canonicalize(folder).is_ok_and(|real| folders.contains(&real));
        let mapped = children(&hub.join("tracks")).into_iter().filter(|one| is_track(one) && !is_named(one));
        tracks.extend(mapped.map(|folder| read_mapped(settings, hub, &folder)));
    }
    if tracks.len() < 2 {
        return Transplants { tracks: Vec::new(), pairs: Vec::new() };
    }
    Transplants { pairs: transplant::find(&tracks), tracks }
}

/// A track holds notes about a project, whose own folder is found by the track's name.
fn read_mapped(settings: &Settings, hub: &Path, folder: &Path) -> Track {
    let name = name_of(folder);
    let has_canon = |folder: &PathBuf| CANON.iter().any(|file| folder.join(file).symlink_metadata().is_ok());
    if has_canon(&folder.to_owned()) {
        return read(settings, &name, folder);
    }
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let roots = [
        variable("FH_PROJECTS_ROOT").or_else(|| Some(dunce::canonicalize(hub).ok()?.parent()?.to_owned())),
        variable("FH_PROJECTS_HOME").or_else(|| Some(settings.folders.home.join("projects"))),
    ];
    let spellings = [name.clone(), format!("{name}-dev"), name.replace('_', "-")];
    let places = roots.iter().flatten().flat_map(|root| spellings.iter().map(|spelling| root.join(spelling)));
    let mut found: Vec<PathBuf> =
        places.filter(has_canon).filter_map(|place| dunce::canonicalize(place).ok()).collect();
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
    for file in CANON {
        let path = folder.join(file);
        match text_file::optional(frontmatter::read(&path)) {
            Ok(Some(document)) => track.read.push(Canon { path: settings.shown(&path).to_owned(), document }),
            Ok(None) => {}
            Err(error) => track.unverified.push(format!("{file} ({})", error.cause)),
        }
    }
    let others = children(folder)
        .into_iter()
        .filter(|path| !CANON.contains(&name_of(path).as_str()) && !path.ends_with(".git"));
    let others: Vec<String> =
        others.map(|path| name_of(&path) + if path.is_dir() { "/" } else { "" }).collect();
    let more = others.len().saturating_sub(MOST_LISTED);
    track
        .unverified
        .extend(others.into_iter().take(MOST_LISTED).chain((more > 0).then(|| format!("and {more} more"))));
    track
}

pub(super) fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
