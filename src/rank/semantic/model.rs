//! Finds the sentence model's folder, checks that its files are whole, and fetches them.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use std::{fs, io};

use super::encoder::Encoder;
use super::files::{self, FILES, Sources};
use super::hub::Hub;
use super::progress::Progress;
use crate::rank::RankError;
use crate::sys::text;

/// Holds the folder's stamp as of the last time that its checksums were right.
const VERIFIED: &str = ".verified";

/// A folder that holds a sentence model. Nothing is loaded yet.
#[derive(Clone, Debug)]
pub struct Model {
    pub folder: PathBuf,
    /// Names the cache file that holds this model's vectors.
    pub(super) identity: String,
}

impl Model {
    /// Whether this build can run a model.
    pub const SUPPORTED: bool = cfg!(feature = "semantic");

    /// Any BERT sentence model with a WordPiece tokenizer will do, though the thresholds were set for the published one.
    pub fn in_folder(folder: &Path) -> Result<Model, RankError> {
        supported()?;
        let place = dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
        let identity = text::fingerprint(&format!("{} {}", place.display(), stamp(folder)?));
        Ok(Model { folder: folder.to_owned(), identity })
    }

    /// Loads the model, to learn whether it can be run.
    pub fn check(&self) -> Result<(), RankError> {
        Encoder::load(&self.folder).map(|_| ())
    }
}

fn supported() -> Result<(), RankError> {
    if Model::SUPPORTED { Ok(()) } else { Err(RankError::NotBuilt) }
}

/// The files' sizes and times, which show a change without reading them.
fn stamp(folder: &Path) -> Result<String, RankError> {
    let line = |path: &Path| {
        let file = fs::metadata(path)?;
        if !file.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let changed = file.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Ok(format!("{} {}\n", file.len(), changed.as_nanos()))
    };
    let paths = FILES.iter().map(|file| folder.join(file.name));
    paths.map(|path| line(&path).map_err(|cause| RankError::Incomplete { path, cause })).collect()
}

/// The place in the cache folder for the model that skillvet is tuned for.
pub struct Published {
    pub folder: PathBuf,
}

impl Published {
    pub const NAME: &str = "sentence-transformers/all-MiniLM-L6-v2";
    const REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
    pub const BYTES: u64 = files::BYTES;

    pub fn under(cache: &Path) -> Published {
        Published { folder: cache.join("models").join("all-MiniLM-L6-v2") }
    }

    /// Takes the checksums again only if a file has been touched since they were last right.
    pub fn open(&self) -> Result<Model, RankError> {
        supported()?;
        let stamp = stamp(&self.folder).map_err(|_| RankError::NoModel)?;
        let record = self.folder.join(VERIFIED);
        if fs::read_to_string(&record).ok().as_ref() != Some(&stamp) {
            self.verify()?;
            let _ = fs::write(record, stamp);
        }
        Ok(Model { folder: self.folder.clone(), identity: Published::REVISION.to_owned() })
    }

    pub fn verify(&self) -> Result<(), RankError> {
        let damaged = FILES.iter().find(|file| !file.is_at(&self.folder.join(file.name)));
        damaged.map_or(Ok(()), |file| Err(RankError::Damaged { path: self.folder.join(file.name) }))
    }

    /// Gets from `hub`, or from its cache, whichever files are missing or damaged.
    pub fn fetch(&self, hub: &Hub, progress: impl FnMut(Progress)) -> Result<(), RankError> {
        Published::download(hub, &self.folder, progress)?;
        let _ = fs::write(self.folder.join(VERIFIED), stamp(&self.folder)?);
        Ok(())
    }

    /// Downloads into a folder of the user's, where no file is ever replaced.
    pub fn fetch_into(folder: &Path, hub: &Hub, progress: impl FnMut(Progress)) -> Result<(), RankError> {
        let mut places = FILES.iter().map(|file| (file, folder.join(file.name)));
        match places.find(|(file, path)| path.exists() && !file.is_at(path)) {
            Some((_, path)) => Err(RankError::Occupied { path }),
            None => Published::download(hub, folder, progress),
        }
    }

    fn download(hub: &Hub, folder: &Path, progress: impl FnMut(Progress)) -> Result<(), RankError> {
        supported()?;
        let base = format!("{}/{}/resolve/{}", hub.endpoint, Published::NAME, Published::REVISION);
        let sources = Sources { copies: hub.snapshots(Published::NAME), base, token: hub.token.as_deref() };
        files::download(&sources, folder, progress)
    }
}
