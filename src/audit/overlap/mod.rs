//! The overlap audit.
