use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::frontmatter;
use crate::model::Document;
use crate::sys::ReadError;

/// Parsed files by path, so that several audits over one scan read each file once.
#[derive(Debug, Default)]
pub struct Documents(Mutex<FxHashMap<PathBuf, Arc<Document>>>);

impl Documents {
    pub fn read(&self, path: &Path) -> Result<Arc<Document>, ReadError> {
        if let Some(known) = self.known().get(path) {
            return Ok(Arc::clone(known));
        }
        let document = Arc::new(frontmatter::read(path)?);
        self.insert(path, Arc::clone(&document));
        Ok(document)
    }

    pub(super) fn insert(&self, path: &Path, document: Arc<Document>) {
        self.known().insert(path.to_owned(), document);
    }

    fn known(&self) -> MutexGuard<'_, FxHashMap<PathBuf, Arc<Document>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Documents {
    fn clone(&self) -> Documents {
        Documents(Mutex::new(self.known().clone()))
    }
}
