//! skillvet finds where Claude Code skills overlap built-ins, collide or never reach users.
//!
//! Modules import one way only. `reference/architecture.md` gives their order, and what each is for.

mod audit;
mod bake;
mod cli;
mod host;
mod model;
mod native;
mod ops;
mod rank;
mod repo;
mod report;
mod store;
mod sys;
mod tui;

/// Audits make many small strings on several threads, which the system allocators do slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
