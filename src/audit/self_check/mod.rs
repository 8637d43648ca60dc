//! The self_check audit.
