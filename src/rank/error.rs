use std::io;
use std::path::PathBuf;

/// The sentence model could not be had or run. The lexical scorer never fails.
#[derive(Debug, thiserror::Error)]
pub enum RankError {
    #[error("this skillvet was built without the `semantic` feature; install it with its default features")]
    NotBuilt,
    #[error("the sentence model is not on this machine; run `skillvet model fetch`, or pass --model DIR")]
    NoModel,
    #[error("{}: the sentence model is damaged; run `skillvet model fetch` to mend it", path.display())]
    Damaged { path: PathBuf },
    #[error(
        "{}: {cause}; --model needs a folder with config.json, tokenizer.json and model.safetensors, \
         as `skillvet model fetch --model DIR` makes",
        path.display()
    )]
    Incomplete { path: PathBuf, cause: io::Error },
    #[cfg(feature = "semantic")]
    #[error(
        "{}: not a sentence model that can be run ({cause}); get one with `skillvet model fetch`",
        folder.display()
    )]
    Unusable { folder: PathBuf, cause: String },
    #[error("{}: holds another model's file, which was left alone; fetch into an empty folder", path.display())]
    Occupied { path: PathBuf },
    #[error("could not download {url}: {cause}; run `skillvet model fetch` again to carry on")]
    Download { url: String, cause: String },
    #[error(
        "could not download {url}: the hub has had too many requests (status 429); run `skillvet model fetch` \
         again later, or with HF_TOKEN set, for a higher limit"
    )]
    RateLimited { url: String },
    #[error("{url} does not match its checksum and was discarded; check HF_ENDPOINT and any proxy")]
    Checksum { url: String },
    #[error("could not write {}: {cause}; check the folder's permissions and free space", path.display())]
    Write { path: PathBuf, cause: io::Error },
}
