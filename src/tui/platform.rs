//! The system that the screen runs on, as a value, so that what differs on Windows is tested everywhere.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Unix,
    Windows,
}

impl Platform {
    pub const HERE: Platform = if cfg!(windows) { Platform::Windows } else { Platform::Unix };
}
