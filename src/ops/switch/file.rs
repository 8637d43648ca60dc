//! One settings file: whether it may be changed, and its bytes afterwards.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::error::SwitchError;
use super::member;
use super::switchable::Switchable;
use crate::host::claude::{Locations, Scope, Setting, project_of, schema};
use crate::ops::Settings;
use crate::store::{Change, Transaction};
use crate::sys::text_file::{self, Encoding};
use crate::sys::{git, json, limits, path};

/// What a file that does not exist yet is made from.
const BLANK: &str = "{\n}\n";

/// A settings file that Claude Code looks for. It need not exist.
#[derive(Clone)]
pub struct LevelFile {
    pub scope: Scope,
    /// Absolute. A link in or at a project's `.claude` is not followed.
    pub path: PathBuf,
    /// The value of the switch's key in it.
    pub written: Option<Value>,
}

impl LevelFile {
    pub fn new(scope: Scope, path: &Path, written: Option<Value>) -> LevelFile {
        LevelFile { scope, path: path::resolved(path, 2), written }
    }

    pub fn says(&self) -> Option<Setting> {
        Setting::of(self.written.as_ref()?)
    }

    /// The project that it belongs to.
    pub fn folder(&self) -> &Path {
        project_of(&self.path).unwrap_or(&self.path)
    }

    /// Its bytes, unless Claude Code would ignore them. `None` where there is no such file.
    pub fn read(&self) -> Result<Option<Vec<u8>>, SwitchError> {
        let bytes = text_file::read_optional(&self.path, limits::JSON_BYTES)?;
        bytes.as_deref().map(|bytes| self.values(bytes)).transpose()?;
        Ok(bytes)
    }

    /// The change that gives the key of `what` this value, or takes it out, and all the values after it.
    pub fn edit(
        &self,
        settings: &Settings,
        locations: &Locations,
        what: &Switchable,
        value: Option<&Value>,
    ) -> Result<(Change, Map<String, Value>), SwitchError> {
        // A user's own link may lead anywhere. A project is untrusted, so its links have to stay inside it.
        let is_own = self.scope == Scope::User;
        let root = if is_own { settings.folders.data.clone() } else { git::audited_tree(self.folder()) };
        let real = Transaction::writable(&root, &self.path)?;
        let managed = locations.managed.as_ref().and_then(|folder| dunce::canonicalize(folder).ok());
        if self.scope == Scope::Managed || managed.is_some_and(|folder| real.starts_with(folder)) {
            return Err(SwitchError::Managed(real));
        }
        let before = self.read()?;
        let changed = |text: &str, value| member::changed(text, what.section(), what.key(), value);
        let after =
            text_file::edited(&self.path, Some(before.as_deref().unwrap_or(BLANK.as_bytes())), |text| {
                changed(text, value)
            })?;
        let values = self.values(&after)?;
        // A file goes only if it is, to the byte, one that this key alone would have made.
        let is_ours = before.as_deref() == Some(changed(BLANK, self.written.as_ref()).as_bytes());
        let goes = value.is_none() && is_ours && !self.path.is_symlink();
        Ok((Change { path: real, before, after: (!goes).then_some(after) }, values))
    }

    fn values(&self, bytes: &[u8]) -> Result<Map<String, Value>, SwitchError> {
        let ignored = |cause: String| SwitchError::Ignored { path: self.path.clone(), cause };
        let file = text_file::decode(bytes);
        if file.encoding == Encoding::Utf16Be {
            return Err(ignored("it is saved as big-endian UTF-16, and not as UTF-8".to_owned()));
        }
        let values = json::parse(&self.path, file.exact(&self.path)?)?;
        schema::settings::check(&values).map_err(|mismatch| ignored(mismatch.to_string()))?;
        Ok(values)
    }
}
