//! Edits to components, planned as data.
