//! The three files of a model, and how the published ones are downloaded.
//!
//! A download carries on where it stopped. A file gets its name only once its checksum is right.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ureq::Agent;
use ureq::http::StatusCode;

use crate::rank::RankError;
use crate::sys::{http, process, text};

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

/// How long one request may run. A slow connection needs several requests, and a stalled one ends.
const ONE_REQUEST: Duration = Duration::from_secs(120);

/// How far a download has got, in bytes over all the model's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

/// Makes `folder` hold `FILES`. A second fetch waits for the first and finds nothing left to do.
pub fn download(base: &str, folder: &Path, mut progress: impl FnMut(Progress)) -> Result<(), RankError> {
    let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join(".lock")));
    let _held = lock.and_then(|lock| lock.lock().map(|()| lock)).map_err(unwritable(folder))?;
    let agent = http::agent(process::timeout(ONE_REQUEST));
    let (mut before, total) = (0, FILES.iter().map(|file| file.bytes).sum());
    for file in &FILES {
        let path = folder.join(file.name);
        if !file.is_at(&path) {
            let url = format!("{base}/{}", file.name);
            let download = Download { agent: &agent, file, url, partial: path.with_added_extension("part") };
            download.finish(&mut |done| progress(Progress { done: before + done, total }))?;
            fs::rename(&download.partial, &path).map_err(unwritable(&path))?;
        }
        before += file.bytes;
    }
    Ok(())
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> RankError {
    move |cause| RankError::Write { path: path.to_owned(), cause }
}

struct Download<'a> {
    agent: &'a Agent,
    file: &'a ModelFile,
    url: String,
    partial: PathBuf,
}

impl Download<'_> {
    fn finish(&self, progress: &mut dyn FnMut(u64)) -> Result<(), RankError> {
        // The bytes of an earlier run may be the wrong ones, so a resumed download is tried again whole.
        let tries = if self.bytes_on_disk() > 0 { 2 } else { 1 };
        for _ in 0..tries {
            self.fill(progress)?;
            if self.file.is_at(&self.partial) {
                return Ok(());
            }
            fs::remove_file(&self.partial).map_err(unwritable(&self.partial))?;
        }
        Err(RankError::Checksum { url: self.url.clone() })
    }

    fn bytes_on_disk(&self) -> u64 {
        fs::metadata(&self.partial).map_or(0, |file| file.len())
    }

    /// Asks again after a broken connection, for as long as each request gets further.
    fn fill(&self, progress: &mut dyn FnMut(u64)) -> Result<(), RankError> {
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

    fn request(&self, from: u64, progress: &mut dyn FnMut(u64)) -> Result<(), RankError> {
        let failed = |cause: String| RankError::Download { url: self.url.clone(), cause };
        let mut request = self.agent.get(&self.url);
        if from > 0 {
            request = request.header("Range", format!("bytes={from}-"));
        }
        let response = request.call().map_err(|error| failed(error.to_string()))?;
        let mut done = if response.status() == StatusCode::PARTIAL_CONTENT { from } else { 0 };
        let mut body = response.into_body().into_reader().take(self.file.bytes - done);

        let unwritable = unwritable(&self.partial);
        let partial = &self.partial;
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
            progress(done);
        }
    }
}
