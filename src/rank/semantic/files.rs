//! The three files of a model, and how the published ones are downloaded.
//!
//! A download carries on where it stopped. A file gets its name only once its checksum is right.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ureq::http::StatusCode;

use super::progress::Progress;
use crate::rank::RankError;
use crate::sys::http::{Client, HttpError};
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

pub const BYTES: u64 = FILES[0].bytes + FILES[1].bytes + FILES[2].bytes;

impl ModelFile {
    /// Whether `path` holds this file, byte for byte.
    pub fn is_at(&self, path: &Path) -> bool {
        self.read(path).is_some()
    }

    fn read(&self, path: &Path) -> Option<Vec<u8>> {
        fs::metadata(path).ok().filter(|file| file.is_file() && file.len() == self.bytes)?;
        fs::read(path).ok().filter(|bytes| text::digest(bytes) == self.sha256)
    }
}

/// How long one request may run. A slow connection needs several requests, and a stalled one ends.
const ONE_REQUEST: Duration = Duration::from_secs(120);
/// How long a busy hub is waited for. Hugging Face counts requests over five minutes.
const PATIENCE: Duration = Duration::from_secs(300);

/// Where `FILES` can be had.
pub struct Sources<'a> {
    /// Folders on this machine that may hold them.
    pub copies: Vec<PathBuf>,
    /// The address of the folder that does.
    pub base: String,
    pub token: Option<&'a str>,
}

/// Makes `folder` hold `FILES`. A second fetch waits for the first and finds nothing left to do.
pub fn download(
    sources: &Sources,
    folder: &Path,
    mut progress: impl FnMut(Progress),
) -> Result<(), RankError> {
    let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join(".lock")));
    let _held = lock.and_then(|lock| lock.lock().map(|()| lock)).map_err(unwritable(folder))?;
    let (client, mut before) = (Client::new(ONE_REQUEST, PATIENCE), 0);
    for file in &FILES {
        let path = folder.join(file.name);
        if !file.is_at(&path) {
            let (url, partial) =
                (format!("{}/{}", sources.base, file.name), path.with_added_extension("part"));
            match sources.copies.iter().find_map(|copies| file.read(&copies.join(file.name))) {
                Some(bytes) => fs::write(&partial, bytes).map_err(unwritable(&partial))?,
                None => {
                    Download { client: &client, token: sources.token, file, before, url, partial: &partial }
                        .finish(&mut progress)?
                }
            }
            fs::rename(&partial, &path).map_err(unwritable(&path))?;
        }
        before += file.bytes;
    }
    Ok(())
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> RankError {
    move |cause| RankError::Write { path: path.to_owned(), cause }
}

struct Download<'a> {
    client: &'a Client,
    token: Option<&'a str>,
    file: &'a ModelFile,
    /// The bytes of the files before this one.
    before: u64,
    url: String,
    partial: &'a Path,
}

impl Download<'_> {
    fn finish(&self, progress: &mut dyn FnMut(Progress)) -> Result<(), RankError> {
        // The bytes of an earlier run may be the wrong ones, so a resumed download is tried again whole.
        let tries = if self.bytes_on_disk() > 0 { 2 } else { 1 };
        for _ in 0..tries {
            self.fill(progress)?;
            if self.file.is_at(self.partial) {
                return Ok(());
            }
            fs::remove_file(self.partial).map_err(unwritable(self.partial))?;
        }
        Err(RankError::Checksum { url: self.url.clone() })
    }

    fn bytes_on_disk(&self) -> u64 {
        fs::metadata(self.partial).map_or(0, |file| file.len())
    }

    /// Asks again after a broken connection, for as long as each request gets further.
    fn fill(&self, progress: &mut dyn FnMut(Progress)) -> Result<(), RankError> {
        loop {
            let from = self.bytes_on_disk();
            if from >= self.file.bytes {
                return Ok(());
            }
            match self.request(from, progress) {
                Err(RankError::Download { .. }) if self.bytes_on_disk() > from => {}
                ended => return ended,
            }
        }
    }

    fn request(&self, from: u64, progress: &mut dyn FnMut(Progress)) -> Result<(), RankError> {
        let failed = |cause: String| RankError::Download { url: self.url.clone(), cause };
        let range = format!("bytes={from}-");
        let headers = (from > 0).then_some(("Range", range.as_str()));
        let mut get = |token| {
            self.client.get(&self.url, headers.as_slice(), token, |it| progress(Progress::Paused(it)))
        };
        let answer = match get(self.token) {
            // The model is public, so a token that has expired need not stop it.
            Err(HttpError::Status(401)) if self.token.is_some() => get(None),
            answer => answer,
        };
        let response = answer.map_err(|error| match error {
            HttpError::Status(429) => RankError::RateLimited { url: self.url.clone() },
            error => failed(error.to_string()),
        })?;
        let mut done = if response.status() == StatusCode::PARTIAL_CONTENT { from } else { 0 };
        let mut body = response.into_body().into_reader().take(self.file.bytes - done);

        let unwritable = unwritable(self.partial);
        let partial = self.partial;
        let opened =
            if done == 0 { File::create(partial) } else { File::options().append(true).open(partial) };
        let (mut file, mut buffer) = (opened.map_err(&unwritable)?, vec![0; 1 << 16]);
        loop {
            let read = body.read(&mut buffer).map_err(|error| failed(error.to_string()))?;
            if read == 0 {
                return file.sync_all().map_err(&unwritable);
            }
            file.write_all(&buffer[..read]).map_err(&unwritable)?;
            done += read as u64;
            progress(Progress::Fetched { done: self.before + done, total: BYTES });
        }
    }
}
