//! The sentence model's files: which they are, where they lie, and whether they are whole.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use sha2::{Digest, Sha256};

use super::download::{self, Progress};
use super::encoder::Encoder;
use crate::rank::RankError;
use crate::sys::text;

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";
/// Holds the folder's stamp as of the last time that its checksums were right.
const VERIFIED: &str = ".verified";

/// One file of the published model.
pub struct Part {
    pub name: &'static str,
    pub bytes: u64,
    sha256: &'static str,
}

const PARTS: [Part; 3] = [
    Part {
        name: CONFIG,
        bytes: 612,
        sha256: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
    },
    Part {
        name: TOKENIZER,
        bytes: 466_247,
        sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    },
    Part {
        name: WEIGHTS,
        bytes: 90_868_376,
        sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
];

impl Part {
    pub fn is_at(&self, path: &Path) -> bool {
        let sized = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == self.bytes);
        sized && sha256(path).is_ok_and(|found| found == self.sha256)
    }
}

fn sha256(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()),
            read => hasher.update(&buffer[..read]),
        }
    }
}

/// A folder that holds a sentence model. Nothing is loaded yet.
#[derive(Clone, Debug)]
pub struct Model {
    pub folder: PathBuf,
    /// Names the file of its vectors.
    pub(super) identity: String,
}

impl Model {
    /// Whether this build can run one.
    pub const SUPPORTED: bool = cfg!(feature = "semantic");

    /// Any BERT sentence model will do, though the thresholds were set for the published one.
    pub fn in_folder(folder: &Path) -> Result<Model, RankError> {
        supported()?;
        let place = dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
        let identity = text::fingerprint(&format!("{} {}", place.display(), stamp(folder)?));
        Ok(Model { folder: folder.to_owned(), identity })
    }

    /// Loads it, to learn whether it can be run.
    pub fn check(&self) -> Result<(), RankError> {
        Encoder::load(&self.folder).map(|_| ())
    }
}

fn supported() -> Result<(), RankError> {
    if Model::SUPPORTED { Ok(()) } else { Err(RankError::NotBuilt) }
}

/// Changes whenever one of the files does, and takes no reading of them.
fn stamp(folder: &Path) -> Result<String, RankError> {
    let line = |path: &Path| {
        let file = fs::metadata(path)?;
        if !file.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let changed = file.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Ok(format!("{} {}\n", file.len(), changed.as_nanos()))
    };
    let paths = PARTS.iter().map(|part| folder.join(part.name));
    paths.map(|path| line(&path).map_err(|cause| RankError::Incomplete { path, cause })).collect()
}

/// The place in the cache folder for the model that skillvet is tuned for.
pub struct Published {
    pub folder: PathBuf,
}

impl Published {
    pub const NAME: &str = "sentence-transformers/all-MiniLM-L6-v2";
    const REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
    pub const BYTES: u64 = PARTS[0].bytes + PARTS[1].bytes + PARTS[2].bytes;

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
        let damaged = PARTS.iter().find(|part| !part.is_at(&self.folder.join(part.name)));
        damaged.map_or(Ok(()), |part| Err(RankError::Damaged { path: self.folder.join(part.name) }))
    }

    /// Downloads from the hub at `endpoint` whichever files are missing or damaged.
    pub fn fetch(&self, endpoint: &str, progress: impl FnMut(Progress)) -> Result<(), RankError> {
        Published::download(endpoint, &self.folder, progress)?;
        let _ = fs::write(self.folder.join(VERIFIED), stamp(&self.folder)?);
        Ok(())
    }

    /// The same into a folder of the user's, where no file is ever replaced.
    pub fn fetch_into(
        folder: &Path,
        endpoint: &str,
        progress: impl FnMut(Progress),
    ) -> Result<(), RankError> {
        let mut places = PARTS.iter().map(|part| (part, folder.join(part.name)));
        match places.find(|(part, path)| path.exists() && !part.is_at(path)) {
            Some((_, path)) => Err(RankError::Occupied { path }),
            None => Published::download(endpoint, folder, progress),
        }
    }

    fn download(endpoint: &str, folder: &Path, progress: impl FnMut(Progress)) -> Result<(), RankError> {
        supported()?;
        let base =
            format!("{}/{}/resolve/{}", endpoint.trim_end_matches('/'), Published::NAME, Published::REVISION);
        download::all(&PARTS, &base, folder, progress)
    }
}
