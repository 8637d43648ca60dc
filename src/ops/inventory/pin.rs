//! Keeping an inventory beside the store, like a lock file.

use serde_json::Value;

use crate::native::{Inventory, Origin};
use crate::ops::Settings;
use crate::store::{Change, Plan, Recovered, Transaction, TransactionError};
use crate::sys::{Encoding, ReadError, json, limits, text_file};

#[derive(Debug, thiserror::Error)]
pub enum PinError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Write(#[from] TransactionError),
}

/// What pinning does, or did.
#[derive(Clone, Debug)]
pub struct Pinning {
    /// `None` for a first pin.
    pub earlier: Option<Inventory>,
    pub pinned: Inventory,
    /// Its two sides are equal where the pin already says all that was known.
    pub change: Change,
}

/// The change that pins `inventory`. It never drops what the pin had, nor replaces one it cannot read.
pub fn pin_change(settings: &Settings, inventory: &Inventory) -> Result<Change, ReadError> {
    Ok(plan_pin(settings, inventory)?.change)
}

pub fn plan_pin(settings: &Settings, inventory: &Inventory) -> Result<Pinning, ReadError> {
    let (path, shown) = (&settings.pin, settings.shown(&settings.pin));
    let before = text_file::optional(text_file::read_bytes(path, limits::JSON_BYTES))?;
    let saved = before.as_deref().map(text_file::decode);
    let document: Option<Value> =
        saved.as_ref().map(|saved| json::parse(path, saved.exact(path)?)).transpose()?;
    let earlier = document
        .clone()
        .map(|document| Inventory::from_json(path, document, Origin::Pin(shown.to_owned())))
        .transpose()?;

    let pinned = inventory.pinned(earlier.as_ref(), shown);
    let mut wanted = pinned.to_json();
    wanted.sort_all_objects();
    let after = if document.as_ref() == Some(&wanted) {
        before.clone()
    } else {
        let line_end =
            if saved.as_ref().is_some_and(|saved| saved.text.contains("\r\n")) { "\r\n" } else { "\n" };
        let encoding = saved.map_or(Encoding::Utf8, |saved| saved.encoding);
        text_file::encode(&format!("{wanted:#}\n").replace('\n', line_end), encoding)
    };
    Ok(Pinning { earlier, pinned, change: Change { path: path.clone(), before, after } })
}

/// Reads, joins and writes the pin under the repository's lock.
pub fn write_pin(
    settings: &Settings,
    inventory: &Inventory,
) -> Result<(Pinning, Option<Recovered>), PinError> {
    let transaction = Transaction::begin(&settings.repo)?;
    let pinning = plan_pin(settings, inventory)?;
    transaction.commit(&Plan::from_iter([pinning.change.clone()]))?;
    Ok((pinning, transaction.recovered().cloned()))
}
