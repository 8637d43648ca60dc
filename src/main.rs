//! skillvet finds where Claude Code skills overlap built-ins, collide or never reach users.
//!
//! Modules import one way only: `model`, `fleet`, `native`, `rank`, `store`, `bake`, `audit`,
//! `ops`, `report`, `tui`, `cli`. `reference/architecture.md` says what each is for.

mod audit;
mod bake;
mod cli;
mod fleet;
mod model;
mod native;
mod ops;
mod rank;
mod report;
mod store;
mod tui;

/// Audits make many small strings on several threads, which the system allocators do slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
