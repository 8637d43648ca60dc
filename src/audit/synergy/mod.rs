//! The synergy audit.
