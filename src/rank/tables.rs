//! The word lists in `assets/ranking`.

use std::sync::LazyLock;

const REQUESTS: &str = include_str!("../../assets/ranking/requests.txt");
const STOP_WORDS: &str = include_str!("../../assets/ranking/stop-words.txt");
const THESAURUS: &str = include_str!("../../assets/ranking/thesaurus.txt");

pub(super) fn entries(table: &'static str) -> impl Iterator<Item = &'static str> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

pub(super) fn stop_words() -> impl Iterator<Item = &'static str> {
    entries(STOP_WORDS).flat_map(str::split_whitespace)
}

/// Each set of synonyms, its head word first.
pub(super) fn synonyms() -> impl Iterator<Item = Vec<&'static str>> {
    entries(THESAURUS).map(|line| line.split_whitespace().collect())
}

/// How often a skill sets out to do a job. Each is a section of the table of requests.
#[derive(Clone, Copy, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Reach {
    Common,
    Narrow,
    Plumbing,
}

/// A built-in's place among those that do its job.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Usual,
    Sibling,
    Rare,
}

/// Something that one or more built-ins do.
pub(super) struct Job {
    pub reach: Reach,
    surfaces: Vec<(&'static str, Role)>,
    pub requests: Vec<&'static str>,
}

impl Job {
    /// A line without requests only lists built-ins, each with a job of its own.
    fn of_line(line: &'static str, reach: Reach) -> Vec<Job> {
        let Some((names, requests)) = line.split_once(':') else {
            let alone = |name| Job { reach, surfaces: vec![(name, Role::Usual)], requests: Vec::new() };
            return line.split(' ').map(alone).collect();
        };
        let surfaces = names.split(' ').enumerate().map(|(at, name)| match between(name, '(', ')') {
            Some(name) => (name, Role::Rare),
            None => (name, if at == 0 { Role::Usual } else { Role::Sibling }),
        });
        let requests = requests.split(';').map(str::trim).collect();
        vec![Job { reach, surfaces: surfaces.collect(), requests }]
    }
}

fn between(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

pub(super) fn jobs() -> &'static [Job] {
    static JOBS: LazyLock<Vec<Job>> = LazyLock::new(|| {
        let (mut jobs, mut reach) = (Vec::new(), Reach::Common);
        for line in entries(REQUESTS) {
            match between(line, '[', ']') {
                Some(section) => reach = section.parse().expect("each section of the table is a reach"),
                None => jobs.extend(Job::of_line(line, reach)),
            }
        }
        jobs
    });
    &JOBS
}

/// `None` for a built-in that is newer than the table.
pub(super) fn job_and_role(surface: &str) -> Option<(&'static Job, Role)> {
    jobs().iter().find_map(|job| Some((job, job.surfaces.iter().find(|(name, _)| *name == surface)?.1)))
}

/// The ways that people ask for the job of the built-in of this name.
pub fn requests(surface: &str) -> impl Iterator<Item = &'static str> {
    job_and_role(surface).into_iter().flat_map(|(job, _)| job.requests.iter().copied())
}

/// The job of the built-in of this name, in words that those which share it have in common.
pub fn job(surface: &str) -> Option<&'static str> {
    requests(surface).next()
}
