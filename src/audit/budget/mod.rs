//! The budget audit.
