//! Runs passages through the model: tokens, batches, threads and pooling.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, iter, thread};

use safetensors::SafeTensors;

use super::bert::{Bert, Config};
use super::files::{CONFIG, TOKENIZER, WEIGHTS};
use super::passage::{Embedding, ModelPassage, mean, unit};
use super::tokenizer::Tokenizer;
use super::weights::{ModelFault, Weights};
use crate::rank::RankError;
use crate::sys::text;

/// Descriptions put the job first, and time grows with every token read.
const MOST_TOKENS: usize = 64;
/// Enough to keep the matrix product busy, and few enough to stay in the CPU's cache.
const BATCH_TOKENS: usize = 512;
const MOST_THREADS: usize = 8;

pub struct Encoder {
    folder: PathBuf,
    tokenizer: Tokenizer,
    /// The token that opens each sequence.
    start: u32,
    /// The token that closes each sequence.
    end: u32,
    bert: Bert,
}

/// A passage's tokens, and which of them belong to each sentence.
struct Sequence {
    ids: Vec<u32>,
    sentences: Vec<Range<usize>>,
}

impl Encoder {
    pub fn load(folder: &Path) -> Result<Encoder, RankError> {
        Encoder::read(folder).map_err(|cause| unusable(folder, &cause.to_string()))
    }

    fn read(folder: &Path) -> Result<Encoder, ModelFault> {
        let config: Config = serde_json::from_slice(&fs::read(folder.join(CONFIG))?)?;
        let tokenizer = Tokenizer::parse(&fs::read(folder.join(TOKENIZER))?)?;
        let (Some(start), Some(end)) = (tokenizer.id("[CLS]"), tokenizer.id("[SEP]")) else {
            return Err("its tokenizer has no [CLS] or no [SEP]".into());
        };
        if tokenizer.largest_id() as usize >= config.vocab_size {
            return Err("its tokenizer has more tokens than its weights".into());
        }
        if config.max_position_embeddings < MOST_TOKENS {
            return Err(format!("it reads fewer than {MOST_TOKENS} tokens").into());
        }
        let bytes = fs::read(folder.join(WEIGHTS))?;
        let bert = Bert::load(&config, &Weights(SafeTensors::deserialize(&bytes)?))?;
        Ok(Encoder { folder: folder.to_owned(), tokenizer, start, end, bert })
    }

    /// An encoding for each passage, in the order given. `on_batch` hears how many more are done.
    pub fn encode(
        &self,
        passages: &[&ModelPassage],
        on_batch: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Embedding>, RankError> {
        let sequences: Vec<_> = passages.iter().map(|passage| self.sequence(passage)).collect();
        let batches = batches(&sequences);
        let mut results: Vec<Vec<Embedding>> = batches.iter().map(|_| Vec::new()).collect();
        let queue = Mutex::new(iter::zip(batches, &mut results));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        // The caller holds the cache's lock. Waiting on rayon, it could pick up a job that needs that lock.
        thread::scope(|scope| {
            for _ in 0..rayon::current_num_threads().min(MOST_THREADS) {
                scope.spawn(|| {
                    iter::from_fn(next).for_each(|(batch, result)| {
                        *result = self.run(batch);
                        on_batch(batch.len());
                    })
                });
            }
        });
        let encodings: Vec<_> = results.into_iter().flatten().collect();
        if encodings.iter().flat_map(|encoding| &encoding.whole).any(|x| !x.is_finite()) {
            return Err(unusable(&self.folder, "its weights give results that are not numbers"));
        }
        Ok(encodings)
    }

    fn run(&self, batch: &[Sequence]) -> Vec<Embedding> {
        let ids: Vec<&[u32]> = batch.iter().map(|sequence| sequence.ids.as_slice()).collect();
        let mut states = self.bert.forward(&ids).into_iter();
        let pooled = |states: &[Vec<f32>]| unit(mean(states.iter()));
        let encodings = batch.iter().map(|Sequence { ids, sentences }| {
            let own: Vec<_> = states.by_ref().take(ids.len()).collect();
            let sentence = |tokens: Range<usize>| pooled(if tokens.is_empty() { &own } else { &own[tokens] });
            Embedding { whole: pooled(&own), sentences: sentences.iter().cloned().map(sentence).collect() }
        });
        encodings.collect()
    }

    fn sequence(&self, passage: &ModelPassage) -> Sequence {
        let (mut ids, mut sentences) = (vec![self.start], Vec::new());
        let before_end = MOST_TOKENS - 1;
        if !passage.name.is_empty() {
            self.tokenizer.append(&format!("{}:", passage.name), &mut ids, before_end);
        }
        for sentence in passage.sentences.iter().take(MOST_TOKENS) {
            let first = ids.len();
            self.tokenizer.append(sentence, &mut ids, before_end);
            sentences.push(first..ids.len());
            if ids.len() == before_end {
                break;
            }
        }
        ids.push(self.end);
        Sequence { ids, sentences }
    }
}

fn batches(sequences: &[Sequence]) -> Vec<&[Sequence]> {
    let mut tokens = 0;
    let fills_a_batch = |sequence: &Sequence| {
        tokens = tokens % BATCH_TOKENS + sequence.ids.len();
        tokens >= BATCH_TOKENS
    };
    sequences.split_inclusive(fills_a_batch).collect()
}

fn unusable(folder: &Path, cause: &str) -> RankError {
    RankError::Unusable { folder: folder.to_owned(), cause: text::one_line(cause) }
}
