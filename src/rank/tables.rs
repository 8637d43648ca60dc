//! The word lists in `assets/ranking`.

use std::sync::LazyLock;

const REQUESTS: &str = include_str!("../../assets/ranking/requests.txt");
const STOP_WORDS: &str = include_str!("../../assets/ranking/stop-words.txt");
const THESAURUS: &str = include_str!("../../assets/ranking/thesaurus.txt");

fn entries(table: &'static str) -> impl Iterator<Item = &'static str> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

pub(super) fn stop_words() -> impl Iterator<Item = &'static str> {
    entries(STOP_WORDS).flat_map(str::split_whitespace)
}

/// Each set of synonyms, its head word first.
pub(super) fn synonyms() -> impl Iterator<Item = Vec<&'static str>> {
    entries(THESAURUS).map(|line| line.split_whitespace().collect())
}

/// Something that one or more native surfaces do.
pub(super) struct Job {
    surfaces: &'static str,
    requests: &'static str,
}

impl Job {
    pub fn requests(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.requests.split(';').map(str::trim)
    }
}

pub(super) fn jobs() -> &'static [Job] {
    static JOBS: LazyLock<Vec<Job>> = LazyLock::new(|| {
        let lines = entries(REQUESTS).filter_map(|line| line.split_once(':'));
        lines.map(|(surfaces, requests)| Job { surfaces, requests }).collect()
    });
    &JOBS
}

/// The ways that people ask for the job of the native surface of this name.
pub fn requests(surface: &str) -> impl Iterator<Item = &'static str> {
    let job = jobs().iter().find(|job| job.surfaces.split(' ').any(|name| name == surface));
    job.into_iter().flat_map(Job::requests)
}

/// The job of the native surface of this name, in words that those which share it have in common.
pub fn job(surface: &str) -> Option<&'static str> {
    requests(surface).next()
}
