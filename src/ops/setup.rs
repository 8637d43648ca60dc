//! What a repository is asked before its first ruling, and how the answers get into its config.

use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Value};

use super::config::{REPOSITORY_FILE, RepositoryConfig};
use super::settings::{Flags, Settings, SettingsError};
use crate::bake::BakePolicy;
use crate::model::Channel;
use crate::store::Change;
use crate::sys::{limits, path, text, text_file};

/// An answer that is `None` leaves the config as it is.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub bake: Option<BakePolicy>,
    pub channels: Option<Vec<Channel>>,
    /// From the repository's root, as the view is.
    pub store: Option<PathBuf>,
    pub view: Option<PathBuf>,
}

/// Which questions neither the config nor a flag has answered.
#[derive(Clone, Copy, Debug)]
pub struct Unanswered {
    pub bake: bool,
    pub place: bool,
}

impl Setup {
    /// A typed folder, which has to be inside the repository.
    pub fn folder(typed: &str) -> Result<PathBuf, &'static str> {
        path::within(Path::new(""), typed).ok_or("Name a folder inside the repository, from its root.")
    }

    /// With all of skillvet's files in `folder`.
    pub fn in_folder(self, folder: &Path) -> Setup {
        Setup { store: Some(folder.join("records.json")), view: Some(folder.join("rulings.md")), ..self }
    }
}

impl Settings {
    pub fn config_file(&self) -> PathBuf {
        self.repo.join(REPOSITORY_FILE)
    }

    pub fn unanswered(&self) -> Result<Unanswered, SettingsError> {
        let written: RepositoryConfig = crate::sys::toml::read(&self.config_file())?;
        let place = written.store.is_none() && self.flags.store.is_none();
        Ok(Unanswered { bake: written.bake.is_none(), place })
    }

    /// The same flags over the config files as they are now.
    pub fn reread(&self) -> Result<Settings, SettingsError> {
        self.with_flags(self.flags.clone())
    }

    /// The settings once `setup` is in the config. The next change to the store writes it there.
    pub fn set_up(&self, setup: &Setup) -> Result<Settings, SettingsError> {
        let inside = |path: &Option<PathBuf>| path.as_ref().map(|path| self.repo.join(path));
        let store = inside(&setup.store).or(self.flags.store.clone());
        let view = self.flags.view.clone().or(inside(&setup.view));
        let mut settings = self.with_flags(Flags { store, view, ..self.flags.clone() })?;
        settings.bake.policy = setup.bake.unwrap_or(settings.bake.policy);
        settings.channels = setup.channels.clone().or(settings.channels);

        let slashed = |path: &Option<PathBuf>| path.as_deref().map(|path| Value::from(text::slashed(path)));
        let keys = [
            ("channels", setup.channels.as_ref().map(|named| named.iter().map(Channel::to_string).collect())),
            ("bake", setup.bake.map(|policy| policy.to_string().into())),
            ("store", slashed(&setup.store)),
            ("view", slashed(&setup.view)),
        ];
        let keys: Vec<_> = keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
        if !keys.is_empty() {
            let path = self.config_file();
            let before = text_file::read_optional(&path, limits::TEXT_BYTES)?;
            let after = Some(text_file::edited(&path, before.as_deref(), |old| with_keys(old, &keys))?);
            settings.unsaved = Some(Change { path, before, after });
        }
        Ok(settings)
    }

    fn with_flags(&self, flags: Flags) -> Result<Settings, SettingsError> {
        let settings = Settings::resolve(Flags { repo: Some(self.repo.clone()), ..flags })?;
        Ok(Settings { folders: self.folders.clone(), flags: self.flags.clone(), ..settings })
    }
}

/// Comments and line ends stay. The text has just been read as settings, so it parses.
fn with_keys(config: &str, keys: &[(&str, Value)]) -> String {
    let Ok(mut document) = config.parse::<DocumentMut>() else { return config.to_owned() };
    for (key, value) in keys {
        let mut new = value.clone();
        if let Some(old) = document.get(key).and_then(toml_edit::Item::as_value) {
            *new.decor_mut() = old.decor().clone();
        }
        document[key] = new.into();
    }
    document.to_string().replace("\r\n", "\n").replace('\n', text_file::line_end(config))
}
