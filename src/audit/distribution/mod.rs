//! The distribution audit.
