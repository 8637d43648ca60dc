//! What a saved scan has on record. Scans written by other tools, or added to by hand, read too.

use std::collections::BTreeSet;

use super::pair::{self, Chain, ChainEnd};

/// These open the two lines on which a scan lists what there was.
pub const PLUGINS_SEEN: &str = "Plugins seen:";
pub const ENTRIES_SEEN: &str = "Registry entries seen:";

#[derive(Clone, Debug, Default)]
pub struct ScanRecord {
    pairs: BTreeSet<String>,
    /// As of the last scan that lists them.
    pub plugins: Option<BTreeSet<String>>,
    pub entries: BTreeSet<String>,
}

impl ScanRecord {
    /// Takes in one more file. Give the oldest first.
    pub fn read(&mut self, text: &str) {
        for line in text.lines().map(|line| line.trim_start_matches(['-', ' '])) {
            let spans = || line.split('`').skip(1).step_by(2).map(str::to_owned).collect();
            if line.starts_with(PLUGINS_SEEN) {
                self.plugins = Some(spans());
            } else if line.starts_with(ENTRIES_SEEN) {
                self.entries = spans();
            } else if let Some((left, right)) = line.split_once('↔') {
                let apart = |c: char| c.is_whitespace() || "|`*".contains(c);
                let a = left.rsplit(apart).find(|word| !word.is_empty());
                let b = right.split(apart).find(|word| !word.is_empty());
                if let (Some(a), Some(b)) = (a, b) {
                    self.pairs.insert(pair::name_of(a.trim_start_matches('/'), b.trim_start_matches('/')));
                }
            }
        }
    }

    /// Whether the pair is there, by full or bare names.
    pub fn has(&self, pair: &Chain) -> bool {
        fn spellings(end: &ChainEnd) -> [&str; 3] {
            [&end.name, &end.former_name, end.name.split_once(':').map_or(&end.name, |(_, bare)| bare)]
        }
        let with = |a: &str| spellings(&pair.b).iter().any(|b| self.pairs.contains(&pair::name_of(a, b)));
        spellings(&pair.a).into_iter().any(with)
    }
}
