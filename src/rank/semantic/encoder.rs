//! Runs passages through the model: tokens, batches, threads and pooling.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, panic, thread};

use candle_core::{DType, Device};
use candle_nn::VarBuilder;
use tokenizers::Tokenizer;

use super::bert::Bert;
use super::model::{CONFIG, TOKENIZER, WEIGHTS};
use super::passage::{Encoding, Passage, mean, unit};
use crate::rank::RankError;
use crate::sys::text;

/// Descriptions put the job first, and time grows with every token read.
const MOST_TOKENS: usize = 64;
/// Passages in a batch: enough to keep the matrix kernels busy, few enough to stay in the CPU's cache.
const BATCH: usize = 12;
const MOST_THREADS: usize = 8;

type Cause = Box<dyn std::error::Error + Send + Sync>;

pub struct Encoder {
    folder: PathBuf,
    tokenizer: Tokenizer,
    /// The tokens that open and close a sequence.
    marks: (u32, u32),
    bert: Bert,
}

struct Sequence {
    ids: Vec<u32>,
    sentences: Vec<Range<usize>>,
}

impl Encoder {
    pub fn load(folder: &Path) -> Result<Encoder, RankError> {
        Encoder::read(folder).map_err(|cause| unusable(folder, &cause))
    }

    fn read(folder: &Path) -> Result<Encoder, Cause> {
        let config = serde_json::from_slice(&fs::read(folder.join(CONFIG))?)?;
        let mut tokenizer = Tokenizer::from_file(folder.join(TOKENIZER))?;
        tokenizer.with_padding(None).with_truncation(None)?;
        let marks = tokenizer.token_to_id("[CLS]").zip(tokenizer.token_to_id("[SEP]"));
        let marks = marks.ok_or("its tokenizer is not BERT's")?;
        let weights =
            VarBuilder::from_buffered_safetensors(fs::read(folder.join(WEIGHTS))?, DType::F32, &Device::Cpu)?;
        Ok(Encoder { folder: folder.to_owned(), tokenizer, marks, bert: Bert::load(&config, &weights)? })
    }

    /// In the order given.
    pub fn encode(&self, passages: &[&Passage]) -> Result<Vec<Encoding>, RankError> {
        let batches: Vec<_> = passages.chunks(BATCH).collect();
        let threads = rayon::current_num_threads().min(MOST_THREADS);
        // Dealt round, since short requests come first and long descriptions last.
        let hands = thread::scope(|scope| {
            let hand = |first| batches.iter().copied().skip(first).step_by(threads).collect();
            let spawn = |batches: Vec<_>| scope.spawn(move || self.encode_alone(&batches));
            let running: Vec<_> = (0..threads).map(hand).map(spawn).collect();
            let joined = running
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
            joined.map(|hand| hand.map(Vec::into_iter)).collect::<Result<Vec<_>, Cause>>()
        });
        let mut hands = hands.map_err(|cause| unusable(&self.folder, &cause))?;
        Ok((0..batches.len()).filter_map(|batch| hands[batch % threads].next()).flatten().collect())
    }

    /// A pool of one keeps candle on this thread. That is quicker than sharing out each small
    /// matrix, and it never waits on the global pool, where our caller may be holding a worker.
    fn encode_alone(&self, batches: &[&[&Passage]]) -> Result<Vec<Vec<Encoding>>, Cause> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
        pool.install(|| batches.iter().map(|batch| self.encode_batch(batch)).collect())
    }

    fn encode_batch(&self, passages: &[&Passage]) -> Result<Vec<Encoding>, Cause> {
        let sequences: Vec<_> =
            passages.iter().map(|passage| self.sequence(passage)).collect::<Result<_, _>>()?;
        let ids: Vec<&[u32]> = sequences.iter().map(|sequence| sequence.ids.as_slice()).collect();
        let mut states = self.bert.forward(&ids)?.into_iter();
        let pooled = |states: &[Vec<f32>]| unit(mean(states.iter()));
        let encodings = sequences.into_iter().map(|Sequence { ids, sentences }| {
            let own: Vec<_> = states.by_ref().take(ids.len()).collect();
            let sentence = |tokens: Range<usize>| pooled(if tokens.is_empty() { &own } else { &own[tokens] });
            Encoding { whole: pooled(&own), sentences: sentences.into_iter().map(sentence).collect() }
        });
        let encodings: Vec<_> = encodings.collect();
        if encodings.iter().flat_map(|encoding| &encoding.whole).any(|x| !x.is_finite()) {
            return Err("its weights give no numbers".into());
        }
        Ok(encodings)
    }

    fn sequence(&self, passage: &Passage) -> Result<Sequence, Cause> {
        let mut ids = vec![self.marks.0];
        let mut add = |text: &str| -> Result<Range<usize>, Cause> {
            let start = ids.len();
            ids.extend(
                self.tokenizer.encode_fast(text, false)?.get_ids().iter().take(MOST_TOKENS - 1 - start),
            );
            Ok(start..ids.len())
        };
        if !passage.name.is_empty() {
            add(&format!("{}:", passage.name))?;
        }
        let mut sentences = Vec::new();
        for sentence in passage.sentences.iter().take(MOST_TOKENS) {
            let tokens = add(sentence)?;
            sentences.push(tokens.clone());
            if tokens.end == MOST_TOKENS - 1 {
                break;
            }
        }
        ids.push(self.marks.1);
        Ok(Sequence { ids, sentences })
    }
}

fn unusable(folder: &Path, cause: &Cause) -> RankError {
    RankError::Unusable { folder: folder.to_owned(), cause: text::one_line(&cause.to_string()) }
}
