//! The three files of a model, and the size and checksum that each has in the published one.

use std::fs;
use std::path::Path;

use crate::sys::text;

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";

/// One file of the published model.
pub struct ModelFile {
    pub name: &'static str,
    pub bytes: u64,
    sha256: &'static str,
}

pub const FILES: [ModelFile; 3] = [
    ModelFile {
        name: CONFIG,
        bytes: 612,
        sha256: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
    },
    ModelFile {
        name: TOKENIZER,
        bytes: 466_247,
        sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    },
    ModelFile {
        name: WEIGHTS,
        bytes: 90_868_376,
        sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
];

impl ModelFile {
    /// Whether `path` holds this file, byte for byte.
    pub fn is_at(&self, path: &Path) -> bool {
        let sized = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == self.bytes);
        sized && fs::read(path).is_ok_and(|bytes| text::digest(&bytes) == self.sha256)
    }
}
