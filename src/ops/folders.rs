//! Where skillvet keeps what belongs to the user and to no repository.

use std::path::PathBuf;

use directories::{BaseDirs, ProjectDirs};

/// The user's own folders. None of them need exist.
#[derive(Clone, Debug)]
pub struct Folders {
    pub home: PathBuf,
    pub config: PathBuf,
    /// Captures, the model and its vectors: anything here can be made again.
    pub cache: PathBuf,
    /// Private rulings, saved scans and drafts.
    pub data: PathBuf,
}

impl Folders {
    pub fn find() -> Folders {
        let home = BaseDirs::new().map_or_else(std::env::temp_dir, |base| base.home_dir().to_owned());
        let [config, cache, data] = match ProjectDirs::from("", "", "skillvet") {
            Some(own) => [own.config_dir(), own.cache_dir(), own.data_dir()].map(PathBuf::from),
            None => ["config", "cache", "data"].map(|part| home.join("skillvet").join(part)),
        };
        Folders { home, config, cache, data }
    }

    pub fn config_file(&self) -> PathBuf {
        self.config.join("config.toml")
    }

    /// What was read from each of Claude Code's transcripts. It quotes requests, so it is kept as privately as rulings.
    pub fn transcript_digests(&self) -> PathBuf {
        self.data.join("transcripts")
    }

    /// The store for rulings on what is installed, which no repository should learn of.
    pub fn private_store(&self) -> PathBuf {
        self.data.join("rulings.json")
    }
}
