//! self_check
