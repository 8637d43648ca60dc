//! The lexical scorer: likeness by shared terms.

mod cross;
mod similar;
mod vector;

pub use cross::{evidence, score, shared_words};
pub use similar::Peers;

use rayon::prelude::*;

use super::Text;
use super::words::Reader;

/// Maps `texts` in one run for each core, since each run has to stem its words anew.
fn read_each<T: Send>(texts: &[Text], read: impl Fn(&mut Reader, &Text) -> T + Sync) -> Vec<T> {
    let share = texts.len().div_ceil(rayon::current_num_threads()).max(64);
    let runs = texts.par_chunks(share).flat_map_iter(|run| {
        let (mut reader, read) = (Reader::default(), &read);
        run.iter().map(move |text| read(&mut reader, text))
    });
    runs.collect()
}
