//! The store, its view, the self-check, the merge driver, and writing under faults.

#[path = "../support/mod.rs"]
mod support;

mod currency;
mod damaged;
mod editing;
mod evidence;
mod faults;
mod fixture;
mod forge;
mod gate;
mod merging;
mod output;
mod parity;
mod round_trip;
mod store_rules;
mod view;
