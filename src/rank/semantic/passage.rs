//! What the model is given and what it gives back.

use std::iter;

use sha2::{Digest, Sha256};

use crate::rank::claims::claims;
use crate::rank::{Text, words};
use crate::sys::text;

/// Read by the model in one piece, as `name: sentence sentence`.
pub struct ModelPassage<'a> {
    pub name: String,
    pub sentences: Vec<&'a str>,
}

/// Identifies a passage by its content.
pub type PassageKey = [u8; 32];

impl<'a> ModelPassage<'a> {
    pub fn of(text: &'a Text) -> ModelPassage<'a> {
        ModelPassage { name: words::spaced(&text.name), sentences: claims(&text.description) }
    }

    /// The description, and then each wording.
    pub fn all_of(text: &'a Text) -> impl Iterator<Item = ModelPassage<'a>> {
        iter::once(ModelPassage::of(text))
            .chain(text.wordings.iter().map(|prose| ModelPassage::unnamed(prose)))
    }

    pub fn unnamed(prose: &'a str) -> ModelPassage<'a> {
        ModelPassage { name: String::new(), sentences: claims(prose) }
    }

    /// Nothing is left out: in a request, "don't use X" is no exclusion.
    pub fn verbatim(prose: &'a str) -> ModelPassage<'a> {
        ModelPassage { name: String::new(), sentences: vec![prose] }
    }

    pub fn key(&self) -> PassageKey {
        let mut hasher = Sha256::new();
        for part in iter::once(self.name.as_str()).chain(self.sentences.iter().copied()) {
            hasher.update(part);
            // No UTF-8 text holds this byte.
            hasher.update([0xff]);
        }
        hasher.finalize().into()
    }
}

/// Unit vectors for a passage and its sentences. A sentence's vector is the mean of its own tokens,
/// so it needs no second run of the model. Sentences past the token limit have none.
#[derive(Debug, PartialEq)]
pub struct Embedding {
    pub whole: Vec<f32>,
    pub sentences: Vec<Vec<f32>>,
}

/// The pair of sentences, one from each description, that are nearest in meaning.
pub fn closest_sentences(a: (&Text, &Embedding), b: (&Text, &Embedding)) -> Option<(String, String)> {
    let ours: Vec<_> = iter::zip(claims(&b.0.description), &b.1.sentences).collect();
    let pairs = iter::zip(claims(&a.0.description), &a.1.sentences)
        .flat_map(|(first, x)| ours.iter().map(move |&(second, y)| (dot(x, y), first, second)));
    let (_, first, second) = pairs.max_by(|x, y| x.0.total_cmp(&y.0))?;
    Some((text::one_line(first), text::one_line(second)))
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Separate sums let the compiler use vector instructions.
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (x, y) in iter::zip(a_lanes, b_lanes) {
        for lane in 0..8 {
            sums[lane] += x[lane] * y[lane];
        }
    }
    sums.iter().sum::<f32>() + iter::zip(a_rest, b_rest).map(|(x, y)| x * y).sum::<f32>()
}

pub fn mean(vectors: impl ExactSizeIterator<Item = impl AsRef<[f32]>>) -> Vec<f32> {
    let share = 1.0 / vectors.len() as f32;
    vectors.fold(Vec::new(), |mut mean, vector| {
        mean.resize(vector.as_ref().len(), 0.0);
        iter::zip(&mut mean, vector.as_ref()).for_each(|(sum, x)| *sum += share * x);
        mean
    })
}

pub fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt().max(f32::EPSILON);
    vector.iter_mut().for_each(|x| *x /= length);
    vector
}
