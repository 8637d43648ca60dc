//! Keeping an inventory beside the store, like a lock file.

use color_eyre::Result;
use serde_json::Value;

use crate::native::{Inventory, InventoryOrigin, ReadStatus};
use crate::ops::Settings;
use crate::store::{Change, Plan, Recovered, Transaction};
use crate::sys::{ReadError, json, text_file};

/// What pinning does, or did.
#[derive(Clone, Debug)]
pub struct Pinning {
    /// `None` for a first pin.
    pub earlier: Option<Inventory>,
    pub pinned: Inventory,
    /// Its two sides are equal where the pin already says all that was known.
    pub change: Change,
}

/// Never drops what the pin had, nor replaces a pin that cannot be read.
pub fn plan_pin(settings: &Settings, inventory: &Inventory) -> Result<Pinning, ReadError> {
    let (path, shown) = (&settings.pin, settings.shown(&settings.pin));
    let mut change = Change::to(path, None)?;
    let before = change.before.as_deref();
    let parse = |bytes| json::parse::<Value>(path, text_file::decode(bytes).exact(path)?);
    let document = before.map(parse).transpose()?;
    let read = |document| Inventory::from_json(path, document, InventoryOrigin::Pin(shown.to_owned()));
    let earlier = document.clone().map(read).transpose()?;

    let pinned = inventory.pinned(earlier.as_ref(), shown);
    let mut wanted = pinned.to_json();
    wanted.sort_all_objects();
    let rewrite = |text: &str| format!("{wanted:#}\n").replace('\n', text_file::line_end(text));
    change.after = if document.as_ref() == Some(&wanted) {
        change.before.clone()
    } else {
        Some(text_file::edited(path, before, rewrite)?)
    };
    Ok(Pinning { earlier, pinned, change })
}

/// Reads, joins and writes the pin under the repository's lock. A broken inventory is not pinned.
pub fn write_pin(settings: &Settings, found: &Inventory) -> Result<Option<(Pinning, Option<Recovered>)>> {
    if found.integrity.status == ReadStatus::Broken {
        return Ok(None);
    }
    let transaction = Transaction::begin(&settings.repo)?;
    let pinning = plan_pin(settings, found)?;
    transaction.commit(&Plan::from_iter([pinning.change.clone()]))?;
    Ok(Some((pinning, transaction.recovered().cloned())))
}
