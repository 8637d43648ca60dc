//! What installing an extra folder would change, once for each way of installing it.
//!
//! The machine is loaded as it would be afterwards, and compared with today's: `names` by what each spelling runs,
//! `pairs` by which descriptions compete, `crowding` by who keeps a description, and `programs` by hooks and servers.

mod crowding;
mod doc;
mod installs;
mod names;
mod pairs;
mod programs;
mod report;

pub use crowding::ListingRoom;
pub use installs::BeforeAndAfter;
pub use report::{Forecast, PackForecast};
