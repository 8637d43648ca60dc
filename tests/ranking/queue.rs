//! The candidates that `detect` lists.

use serde_json::Value;

use crate::support::{Run, Tree};

pub const NORMAL: f64 = 0.30;

pub struct Queue(pub Vec<Value>);

/// Runs `detect` with no cut at all.
pub fn detect(tree: &Tree, extra: &[&str]) -> Run {
    let args = ["detect", "--no-capture", "--degraded-ok", "--threshold", "0", "--top-k", "1000"];
    tree.run(&[&args, extra].concat())
}

impl Queue {
    pub fn of(tree: &Tree, extra: &[&str]) -> Queue {
        Queue(detect(tree, extra).exits(0).json()["candidates"].as_array().unwrap().clone())
    }

    pub fn lexical(tree: &Tree) -> Queue {
        Queue::of(tree, &["--scorer", "lexical"])
    }

    pub fn pair(&self, native: &str, skill: &str) -> Option<&Value> {
        self.0.iter().find(|pair| pair["native"]["name"] == native && pair["component"]["skill"] == skill)
    }

    /// 0 for a pair that is not listed.
    pub fn score(&self, native: &str, skill: &str) -> f64 {
        self.pair(native, skill).and_then(|pair| pair["score"].as_f64()).unwrap_or_default()
    }

    /// Every surface's score against one skill.
    pub fn scores(&self, skill: &str) -> Vec<(&Value, &Value)> {
        let own = self.0.iter().filter(|pair| pair["component"]["skill"] == skill);
        let scores: Vec<_> = own.map(|pair| (&pair["native"]["name"], &pair["score"])).collect();
        assert!(!scores.is_empty(), "{skill} is in no pair");
        scores
    }
}
