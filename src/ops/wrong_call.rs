//! The error that tells a mistake in the call from a fault in the files.

/// A mistake in what was asked that the argument parser cannot see. A command exits 2 on it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(pub String);
