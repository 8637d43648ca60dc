//! Draws a `Doc` as Markdown in which untrusted text stays text.

use crate::model::markdown::{code, prose};
use crate::model::{Block, Doc, Finding, Phrase, Table, Tone};

pub fn draw(doc: &Doc) -> String {
    let (mut out, mut in_list) = (String::new(), false);
    for block in doc.blocks() {
        let (drawn, is_item) = match block {
            Block::Title(title) => (format!("# {}", prose(title)), false),
            Block::Heading(title) => (format!("## {}", prose(title)), false),
            Block::Subheading(title) => (format!("### {}", prose(title)), false),
            Block::Hanging(lead, text) if lead.as_str().ends_with(". ") => {
                (format!("{} {}", inline(lead), inline(text)), true)
            }
            Block::Hanging(lead, text) => (inline(&(lead.clone() + text.clone())), false),
            Block::Line(line) => (inline(line), false),
            Block::Item(head, beneath) => {
                let nested: String = draw(beneath)
                    .lines()
                    .filter(|line| !line.is_empty())
                    .map(|line| format!("\n  - {line}"))
                    .collect();
                (format!("- {}{nested}", inline(head)), true)
            }
            Block::Field(label, value) => (format!("- **{}:** {}", prose(label), lines(value, ", ")), true),
            Block::Table(table) => (grid(table), false),
            Block::Finding(finding) => (item(finding), true),
            Block::Source(source) => (source.trim_end().to_owned(), false),
            Block::Columns(left, right) => (draw(left) + "\n" + draw(right).trim_end(), false),
            Block::Gap => continue,
        };
        let gap = if out.is_empty() || (in_list && is_item) { "" } else { "\n" };
        out.extend([gap, &drawn, "\n"]);
        in_list = is_item;
    }
    out
}

fn item(finding: &Finding) -> String {
    let places: Vec<String> = finding.first_places().map(|place| code(&place)).collect();
    let places =
        if places.is_empty() { String::new() } else { format!("\n  - Where: {}", places.join(", ")) };
    let (name, detail, fix) = (code(&finding.name), prose(&finding.detail), prose(&finding.fix));
    let quotes: String = finding.quotes().iter().map(|quote| format!("\n  - {}", prose(quote))).collect();
    format!(
        "- **{}** `{}` {name}: {detail}{quotes}{places}\n  - Fix: {fix}",
        finding.severity, finding.rule.id
    )
}

fn grid(table: &Table) -> String {
    let row = |cells: &Vec<Phrase>| {
        let cells: Vec<String> = cells.iter().map(|cell| lines(cell, "<br>").replace('|', "\\|")).collect();
        format!("\n| {} |", cells.join(" | "))
    };
    let rows: String = table.rows.iter().map(row).collect();
    format!("| {} |\n|{}{rows}", table.columns.join(" | "), "---|".repeat(table.columns.len()))
}

fn lines(phrase: &Phrase, separator: &str) -> String {
    phrase.lines().map(|line| inline(&line)).collect::<Vec<_>>().join(separator)
}

/// A name is a code span and strong text is bold. Every other tone is plain prose.
fn inline(phrase: &Phrase) -> String {
    let (mut out, mut plain) = (String::new(), String::new());
    // The spaces at either end, which `prose` drops, keep neighbouring spans apart.
    let spaced = |raw: &str| {
        let space = |has: bool| if has { " " } else { "" };
        let inner = prose(raw);
        [space(raw.starts_with(' ')), &inner, space(raw.ends_with(' ') && !inner.is_empty())].concat()
    };
    for (bytes, tone) in phrase.pieces().filter(|(bytes, _)| !bytes.is_empty()) {
        let raw = &phrase.as_str()[bytes];
        match tone {
            Tone::Native | Tone::Ours => out += &(spaced(&std::mem::take(&mut plain)) + &code(raw)),
            Tone::Strong => out += &format!("{}**{}**", spaced(&std::mem::take(&mut plain)), prose(raw)),
            _ => plain += raw,
        }
    }
    (out + &spaced(&plain)).trim().to_owned()
}
