//! Where the published model can be had: a hub, and the cache that Hugging Face's own tools keep.

use std::path::{Path, PathBuf};
use std::{env, fs};

const HUGGING_FACE: &str = "https://huggingface.co";

pub struct Hub {
    pub(super) endpoint: String,
    pub(super) token: Option<String>,
    cache: Option<PathBuf>,
}

impl Hub {
    /// Reads the variables that Hugging Face's tools read.
    pub fn from_environment() -> Hub {
        let set = |name| env::var(name).ok().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
        let folder = |name| {
            let written = PathBuf::from(set(name)?);
            written.strip_prefix("~").map_or(Some(written.clone()), |rest| Some(env::home_dir()?.join(rest)))
        };
        let caches = || folder("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        let home = || folder("HF_HOME").or_else(|| Some(caches()?.join("huggingface")));
        let named = folder("HF_HUB_CACHE").or_else(|| folder("HUGGINGFACE_HUB_CACHE"));
        Hub {
            endpoint: set("HF_ENDPOINT").as_deref().unwrap_or(HUGGING_FACE).trim_end_matches('/').to_owned(),
            token: set("HF_TOKEN"),
            cache: named.or_else(|| Some(home()?.join("hub"))),
        }
    }

    /// The folder of each cached revision of `model`. Any of them may hold the files that we want.
    pub(super) fn snapshots(&self, model: &str) -> Vec<PathBuf> {
        let below = Path::new(&format!("models--{}", model.replace('/', "--"))).join("snapshots");
        let listed = self.cache.iter().flat_map(|cache| fs::read_dir(cache.join(&below))).flatten();
        listed.flatten().map(|snapshot| snapshot.path()).collect()
    }
}
