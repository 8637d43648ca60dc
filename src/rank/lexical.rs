//! The cosine of stems, weighted by how rare they are.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::scores::rounded;
use super::{Similar, Text, words};

type Vector = BTreeMap<String, f32>;

fn vectors<'a>(texts: impl Iterator<Item = &'a Text>) -> Vec<Vector> {
    let count = |text: &Text| {
        let mut vector = Vector::new();
        let all = format!("{0} {0} {1} {2}", text.name, text.description, text.wordings.join(" "));
        words::stems(&all).into_iter().for_each(|stem| *vector.entry(stem).or_default() += 1.0);
        vector
    };
    let mut vectors: Vec<Vector> = texts.map(count).collect();
    let mut holders = FxHashMap::<String, f32>::default();
    vectors.iter().flat_map(Vector::keys).for_each(|stem| *holders.entry(stem.clone()).or_default() += 1.0);
    let all = vectors.len() as f32;
    for vector in &mut vectors {
        vector.iter_mut().for_each(|(stem, n)| *n = n.sqrt() * (1.0 + (all / holders[stem]).ln()));
        let length = vector.values().map(|x| x * x).sum::<f32>().sqrt();
        vector.values_mut().for_each(|x| *x /= length);
    }
    vectors
}

/// Hands `row` each of `queries` with its cosine against every one of `indexed`.
fn cosines(indexed: &[Vector], queries: &[Vector], mut row: impl FnMut(usize, Vec<f32>)) {
    let mut postings = FxHashMap::<&str, Vec<(usize, f32)>>::default();
    for (at, vector) in indexed.iter().enumerate() {
        vector.iter().for_each(|(stem, &x)| postings.entry(stem).or_default().push((at, x)));
    }
    for (query, vector) in queries.iter().enumerate() {
        let mut sums = vec![0.0; indexed.len()];
        for (stem, x) in vector {
            postings.get(stem.as_str()).into_iter().flatten().for_each(|&(at, y)| sums[at] += x * y);
        }
        row(query, sums);
    }
}

pub fn cross(surfaces: &[Text], components: &[Text]) -> Vec<f32> {
    let vectors = vectors(surfaces.iter().chain(components));
    let (surfaces, components) = vectors.split_at(surfaces.len());
    let mut table = Vec::new();
    cosines(surfaces, components, |_, row| table.extend(row));
    table
}

pub fn similar(texts: &[Text], threshold: f64) -> Vec<Similar> {
    let vectors = vectors(texts.iter());
    let mut pairs = Vec::new();
    cosines(&vectors, &vectors, |b, row| {
        let earlier = row[..b].iter().enumerate().map(|(a, &score)| Similar { a, b, score: rounded(score) });
        pairs.extend(earlier.filter(|pair| pair.score > 0.0 && pair.score >= threshold));
    });
    pairs
}
