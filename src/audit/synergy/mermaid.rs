//! The pairs as a Mermaid flowchart.

use std::fmt::Write;

use super::Chain;
use super::outcome::Synergy;
use super::pair::{ChainEnd, Grade};
use crate::audit::Settled;
use crate::sys::text;

impl Synergy {
    /// The proposed and the kept pairs, with a box round each plugin.
    pub fn mermaid(&self, findings: &Settled) -> String {
        let sorted = self.sorted(findings);
        let pairs: Vec<&Chain> = sorted.proposed.iter().copied().chain(sorted.kept()).collect();
        let mut ends: Vec<&ChainEnd> = pairs.iter().flat_map(|pair| [&pair.a, &pair.b]).collect();
        let key = |end: &ChainEnd| format!("{}:{}", end.plugin, end.name);
        ends.sort_by_cached_key(|end| key(end));
        ends.dedup_by_key(|end| key(end));
        let node = |end: &ChainEnd| format!("n{}", ends.partition_point(|other| key(other) < key(end)));

        let mut out = String::from("graph LR\n");
        for line in self.states(findings) {
            let _ = writeln!(out, "  %% {}", text::one_line(&line).replace("%%", "%"));
        }
        for (index, own) in ends.chunk_by(|a, b| a.plugin == b.plugin).enumerate() {
            let _ = writeln!(out, "  subgraph p{index}[\"{}\"]", label(&own[0].plugin));
            for end in own {
                let _ = writeln!(out, "    {}[\"{}\"]", node(end), label(&end.name));
            }
            out += "  end\n";
        }
        for pair in pairs {
            let arrow = if pair.grade == Grade::Risky { "-.->" } else { "-->" };
            let _ = writeln!(out, "  {} {arrow}|\"{}\"| {}", node(&pair.a), pair.grade, node(&pair.b));
        }
        out
    }
}

/// Anything that Mermaid might act on becomes a character reference.
fn label(raw: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || " -_.:/".contains(c);
    let escaped = |c: char| if plain(c) { c.to_string() } else { format!("#{};", u32::from(c)) };
    text::one_line(raw).chars().map(escaped).collect()
}
