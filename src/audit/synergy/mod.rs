//! Which components of different plugins work well together, and on what evidence.
//!
//! 1. `pool` lists what can be chained, from a repository or from what is installed.
//! 2. Four readers each propose links: `calls` (one names the other), `files` (one writes what the
//!    other reads), `artefacts` (one makes a plan or a change that the other takes) and `stages`
//!    (successive stages in one domain). The first two quote; the last two infer, and are capped.
//! 3. `grade` joins the links of each pair, drops what is only overlap, and lowers the grade for
//!    different working folders, a shared write or a collision.
//!
//! Apart from these, `transplant` compares how projects govern their work, and `registry` and
//! `record` read the two files that say what is new.

mod artefacts;
mod calls;
mod files;
mod grade;
mod pair;
mod pool;
mod prose;
pub mod record;
pub mod registry;
pub mod rules;
mod stages;
pub mod transplant;
mod words;

use rayon::prelude::*;

pub use pair::{Evidence, Grade, Pair};
pub use pool::{Pool, Scope};

use crate::model::Finding;
use crate::rank::{RankError, Ranker};

#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// Best first.
    pub pairs: Vec<Pair>,
    /// Broken calls, and the risks of the pairs.
    pub findings: Vec<Finding>,
}

/// Descriptions that score `overlap` or more compete for one request.
pub fn analyse(pool: &Pool, ranker: &Ranker, overlap: f64) -> Result<Analysis, RankError> {
    let names = calls::Names::new(pool);
    let read = |(index, member): (usize, &pool::Member)| {
        let passages = member.passages();
        (names.read(index, &passages), files::touches(&passages))
    };
    let ((called, broken), touches): ((Vec<_>, Vec<_>), Vec<_>) =
        pool.members.par_iter().enumerate().map(read).unzip();
    let stages: Vec<_> = pool.members.iter().map(stages::stage).collect();
    let domains = stages::Domains::new(pool);

    let (mut links, shared) = files::meetings(pool, &touches);
    links.extend(called.into_iter().flatten());
    links.extend(artefacts::links(pool, &stages, &domains, &touches));
    links.extend(stages::links(pool, &stages, &domains));

    let mut analysis = grade::Grader::new(pool, &stages, ranker, overlap)?.grade(links, shared);
    analysis.findings.extend(calls::once_each(broken.into_iter().flatten()));
    Ok(analysis)
}
