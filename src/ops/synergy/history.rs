//! Saved scans. They list what is on a machine, so none goes where git would commit it.

use std::path::{Path, PathBuf};

use color_eyre::Result;

use crate::audit::synergy::ScanRecord;
use crate::host::claude;
use crate::ops::target::Target;
use crate::ops::{Audience, Settings};
use crate::store::{Change, Plan, Transaction};
use crate::sys::{Disk, ReadError, limits, text, text_file};

const PREFIX: &str = "synergy_scan_";

/// The folder that holds `tracks/` and the registry.
pub fn hub<'a>(settings: &'a Settings, target: &'a Target) -> &'a Path {
    target.locations().and_then(|locations| locations.project.as_deref()).unwrap_or(&settings.repo)
}

/// Where the scans of one home or one repository are kept.
#[derive(Clone, Debug)]
pub struct ScanHistory {
    private: PathBuf,
    in_project: PathBuf,
    todays_name: String,
}

impl ScanHistory {
    pub fn of(settings: &Settings, target: &Target) -> ScanHistory {
        let hub = hub(settings, target);
        let subject = match target.locations() {
            Some(locations) => locations.plugins_folder().unwrap_or_else(|| hub.join(claude::FOLDER)),
            None => settings.repo.clone(),
        };
        let subject = std::path::absolute(&subject).unwrap_or(subject);
        let key = &text::fingerprint(&text::slashed(&subject))[..12];
        ScanHistory {
            private: settings.folders.data.join("synergy").join(key),
            in_project: hub.join("tracks/_meta"),
            todays_name: format!("{PREFIX}{}.md", settings.today),
        }
    }

    /// The private scans come last, since only they are sure to be of the same subject.
    pub(super) fn record(&self, disk: &Disk) -> Result<ScanRecord, ReadError> {
        let mut record = ScanRecord::default();
        let folders = [&self.in_project, &self.private];
        let files = folders.into_iter().flat_map(|folder| disk.children(folder).unwrap_or_default());
        for (_, path) in files.filter(|(name, path)| name.starts_with(PREFIX) && disk.is_file(path)) {
            record.read(&text_file::read(&path, limits::JSON_BYTES)?.text);
        }
        Ok(record)
    }

    /// Where `save` writes in any case.
    pub fn private_file(&self) -> PathBuf {
        self.private.join(&self.todays_name)
    }

    /// Adds `report` to today's scan in the data folder, where `--new` looks, and to `also`: a file,
    /// or a folder for a dated one. Returns the files written.
    pub fn save(&self, report: &str, also: Option<&Path>) -> Result<Vec<PathBuf>> {
        let dated = |path: &Path| match path.extension() {
            Some(_) if !path.is_dir() => path.to_owned(),
            _ => path.join(&self.todays_name),
        };
        let named = also.map(|path| Audience::Owner.admit(&dated(path))).transpose()?;
        let mut files: Vec<PathBuf> = named.into_iter().chain([self.private_file()]).collect();
        files.dedup();
        files.iter().try_for_each(|path| append(path, report))?;
        Ok(files)
    }
}

/// People add notes to a scan, so a second one on the same day goes below the first.
fn append(path: &Path, report: &str) -> Result<()> {
    let before = text_file::read_optional(path, limits::JSON_BYTES)?;
    let after = match before.as_deref().map(text_file::decode) {
        Some(file) => text_file::encode(&format!("{}\n{report}", file.exact(path)?), file.encoding),
        None => Some(report.as_bytes().to_vec()),
    };
    let plan = Plan::from_iter([Change { path: path.to_owned(), before, after }]);
    Transaction::begin(path.parent().unwrap_or(path))?.commit(&plan)?;
    Ok(())
}
