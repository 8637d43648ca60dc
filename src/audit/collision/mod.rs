//! The collision audit.
