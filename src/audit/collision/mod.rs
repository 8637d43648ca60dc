//! Which skill runs, and why.

/// The score from which two descriptions compete, unless the user sets another.
pub const OVERLAP: f64 = 0.5;
