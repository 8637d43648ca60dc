use std::fmt::Write;

use super::Report;
use crate::audit::synergy::{Grade, Pair};
use crate::sys::text;

/// The proposed and the kept pairs as a flowchart, with a box round each plugin.
pub fn mermaid(report: &Report) -> String {
    let pairs: Vec<&Pair> = report.shown().iter().copied().chain(report.kept()).collect();
    let mut names: Vec<&str> = pairs.iter().flat_map(|pair| [pair.a.name.as_str(), &pair.b.name]).collect();
    names.sort_unstable();
    names.dedup();
    let node = |name: &str| format!("n{}", names.partition_point(|&other| other < name));

    let mut out = String::from("graph LR\n");
    for line in report.states() {
        let _ = writeln!(out, "  %% {}", text::one_line(&line).replace("%%", "%"));
    }
    for (index, own) in names.chunk_by(|a, b| plugin(a) == plugin(b)).enumerate() {
        let _ = writeln!(out, "  subgraph p{index}[\"{}\"]", label(plugin(own[0])));
        for name in own {
            let _ = writeln!(out, "    {}[\"{}\"]", node(name), label(name));
        }
        out += "  end\n";
    }
    for pair in pairs {
        let arrow = if pair.grade == Grade::Risky { "-.->" } else { "-->" };
        let _ = writeln!(out, "  {} {arrow}|\"{}\"| {}", node(&pair.a.name), pair.grade, node(&pair.b.name));
    }
    out
}

fn plugin(name: &str) -> &str {
    name.split(':').next().unwrap_or(name)
}

/// Anything that Mermaid might act on becomes a character reference.
fn label(raw: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || " -_.:/".contains(c);
    text::one_line(raw)
        .chars()
        .map(|c| if plain(c) { c.to_string() } else { format!("#{};", u32::from(c)) })
        .collect()
}
