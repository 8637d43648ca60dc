//! What installing each extra folder would change on a machine.

use color_eyre::Result;

use super::inventory;
use super::workspace::Workspace;
use crate::audit::collision::CollisionOptions;
use crate::audit::collision::forecast::{BeforeAndAfter, Forecast, ListingRoom, PackForecast};
use crate::host::Loadout;
use crate::host::claude::listing::{self, Limits};
use crate::host::claude::{Addition, Extra, Locations, Pack, machine};
use crate::sys::{Disk, text};

/// One for each extra folder of `audited`, as if it alone were installed.
pub fn of_extras(
    workspace: &Workspace,
    disk: &Disk,
    audited: &Loadout,
    options: CollisionOptions,
) -> Result<Vec<PackForecast>> {
    let Some(locations) = audited.locations.as_ref().filter(|it| !it.extra.is_empty()) else {
        return Ok(Vec::new());
    };
    let (before, machine) = (&audited.without_extras(), Locations { extra: Vec::new(), ..locations.clone() });
    // As in `budget`, a machine's listing goes by its own Claude Code, and never by a repository's pin.
    let current =
        options.inventory.is_pinned().then(|| inventory::current(&workspace.settings)).transpose()?;
    let build = current.as_ref().unwrap_or(options.inventory).listing();
    let (priorities, unknown_use) = match listing::priorities(locations) {
        Ok(priorities) => (priorities, None),
        Err(error) => (Default::default(), Some(format!("Every skill is taken as unused: {error}."))),
    };
    let room = ListingRoom { build, limits: Limits::of(build, &before.settings), priorities };

    let forecast = |addition: Addition| -> Result<Forecast> {
        let mut after = machine::load_after(disk, &machine, &addition, |_| {})?;
        after.yield_to_commands(&options.inventory.surfaces);
        let mut forecast =
            Forecast::of(BeforeAndAfter { before, after: &after, addition: &addition }, &room, options)?;
        forecast.caveats.extend(unknown_use.clone());
        Ok(forecast)
    };
    let of_extra = |extra: &Extra| {
        let Pack { as_plugin, as_copies } = Pack::read(disk, extra, before)?;
        Ok(PackForecast {
            label: extra.label.clone(),
            path: text::slashed(&extra.folder),
            as_plugin: as_plugin.map(forecast).transpose()?,
            as_copies: as_copies.map(forecast).transpose()?,
        })
    };
    locations.extra.iter().map(of_extra).collect()
}
