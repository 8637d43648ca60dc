//! The native inventory: catalogue, capture, imported JSON and the docs page.
