//! The native side: catalogue, capture, imported inventories, the pin, releases and the docs.

#[path = "../support/mod.rs"]
mod support;

#[cfg(unix)]
mod build;
#[cfg(unix)]
mod capture;
mod catalogue;
mod docs;
mod imported;
#[cfg(unix)]
mod pin;
mod proxies;
mod release;
mod server;
#[cfg(unix)]
mod shims;
mod upstream;
