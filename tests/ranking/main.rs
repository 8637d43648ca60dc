//! Ranking: both scorers, the choice between them, and fetching the model.

#[cfg(all(unix, feature = "semantic"))]
#[path = "../support/pty.rs"]
mod pty;
#[path = "../support/mod.rs"]
mod support;

mod certainty;
mod choice;
#[cfg(feature = "semantic")]
mod fetch;
#[cfg(feature = "semantic")]
mod hub;
mod jobs;
mod lexical;
mod queue;
mod requests;
mod rivals;
#[cfg(feature = "semantic")]
mod semantic;
