//! Measures skillvet beside its peers in one run, for `reference/performance.md`.
//!
//! `.ci/run install bench` sets up the peers and runs this. It needs Linux and GNU time.
//! `cargo bench --bench speed -- growth` runs only the rows on growth, `-- transcripts` those on
//! transcripts, and `-- screen` those on the screen. None of them needs a peer.

#[path = "../support/mod.rs"]
mod support;

// The benchmarks use the conformance suite's programs and data, and only some of its helpers.
#[allow(dead_code)]
#[path = "../collisions/machine.rs"]
mod machine;
#[allow(dead_code)]
#[path = "../conformance/outside.rs"]
mod outside;
#[path = "../support/pty.rs"]
mod pty;
#[path = "../support/transcript.rs"]
mod transcript;

mod bulk;
mod commands;
mod generated;
mod growth;
mod screen;
mod stopwatch;
mod tour;
mod transcripts;

/// One line of the table.
fn row(work: &str, measured: &str) {
    println!("| {work} | {measured} |");
}

/// The value that this share of `samples` does not exceed.
fn percentile(mut samples: Vec<f64>, share: f64) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[((samples.len() - 1) as f64 * share).round() as usize]
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = std::time::Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

fn main() {
    // Cargo adds `--bench`.
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    assert!(
        matches!(filter.as_deref(), None | Some("growth" | "hosts" | "screen" | "transcripts")),
        "the filters are `growth`, `hosts`, `screen` and `transcripts`"
    );

    println!("| Work | Measured |\n|---|---|");
    match filter.as_deref() {
        Some("transcripts") => return transcripts::rows(),
        Some("hosts") => return commands::other_hosts(),
        _ => {}
    }
    let writer = generated::Writer::from_fleets();
    if filter.as_deref() == Some("screen") {
        screen::rows(&writer.fleet(1_000));
        return screen::at_scale(&writer.fleet(10_000));
    }
    if filter.is_none() {
        let real = outside::fleet("wshobson-agents");
        real.write(".skillvet.toml", r#"hosts = ["codex", "copilot", "gemini", "opencode"]"#);
        real.run(&["init", "--backlog"]).exits(0);
        real.commit();
        commands::against_peers(&real);
        commands::other_hosts();

        let [small, large] = [1_000, 10_000].map(|components| writer.fleet(components));
        commands::at_scale(&small, &large);
        commands::installed(&writer.home(5_000));
        screen::rows(&small);
        screen::at_scale(&large);
        transcripts::rows();
    }
    growth::rows(&writer);
}
