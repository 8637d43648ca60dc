//! The README's picture, drawn from the cells of the real screen.

use std::fmt::Write;

use vt100::{Cell, Color};

use crate::pty::Screen;
use crate::support::Tree;

const CELL: (f32, f32) = (8.4, 18.0);
const MARGIN: f32 = 14.0;
const INK: &str = "#d5d9e0";
const PAPER: &str = "#1b1e25";
const FAINT: &str = "#858d9c";
const PALETTE: [&str; 8] = [PAPER, "#ef7a85", "#9ad17f", "#f0c674", "#6fb3f2", "#cf94ec", "#62c6d4", INK];

/// Fonts disagree on the size of these, which would leave gaps in the borders, so they are paths.
fn stroke(symbol: &str) -> Option<&'static str> {
    Some(match symbol {
        "─" => "m0 9h8.4",
        "│" => "m4.2 0v18",
        "┃" => "m3.2 0v18m1 0v-18m1 0v18",
        "├" => "m4.2 0v18m0-9h4.2",
        "┤" => "m4.2 0v18m0-9h-4.2",
        "╭" => "m8.4 9q-4.2 0-4.2 4.2v4.8",
        "╮" => "m0 9q4.2 0 4.2 4.2v4.8",
        "╰" => "m8.4 9q-4.2 0-4.2-4.2v-4.8",
        "╯" => "m0 9q4.2 0 4.2-4.2v-4.8",
        _ => return None,
    })
}

fn colour(colour: Color) -> Option<&'static str> {
    match colour {
        Color::Idx(8) => Some(FAINT),
        Color::Idx(238) => Some("#3a404d"),
        Color::Idx(index) => Some(PALETTE[usize::from(index % 8)]),
        _ => None,
    }
}

fn look(cell: &Cell) -> (Color, Color, bool, bool, Option<&'static str>) {
    (cell.fgcolor(), cell.bgcolor(), cell.bold(), cell.underline(), stroke(&cell.contents()))
}

fn svg(screen: &vt100::Screen) -> String {
    let (rows, columns) = screen.size();
    let (width, height) =
        (f32::from(columns) * CELL.0 + 2.0 * MARGIN, f32::from(rows) * CELL.1 + 2.0 * MARGIN);
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width:.0} {height:.0}\" font-size=\"14\" \
         font-family=\"ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace\">\n\
         <title>The review screen of skillvet</title>\n\
         <rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"{PAPER}\"/>\n"
    );
    for row in 0..rows {
        let cells: Vec<&Cell> = (0..columns).filter_map(|column| screen.cell(row, column)).collect();
        let mut x = MARGIN;
        for run in cells.chunk_by(|a, b| look(a) == look(b)) {
            draw_run(&mut out, run, x, MARGIN + f32::from(row) * CELL.1);
            x += run.len() as f32 * CELL.0;
        }
    }
    out + "</svg>\n"
}

/// Neighbouring cells of one look.
fn draw_run(out: &mut String, run: &[&Cell], x: f32, y: f32) {
    let (ink, paper, bold, underlined, stroke) = look(run[0]);
    let (ink, left) = (colour(ink).unwrap_or(INK), |index: usize| x + index as f32 * CELL.0);
    if let Some(paper) = colour(paper) {
        let (width, height) = (run.len() as f32 * CELL.0, CELL.1);
        writeln!(out, r#"<rect x="{x:.1}" y="{y}" width="{width:.1}" height="{height}" fill="{paper}"/>"#)
            .unwrap();
    }
    if let Some(stroke) = stroke {
        let path: String = (0..run.len()).map(|index| format!("M{:.1} {y}{stroke}", left(index))).collect();
        return writeln!(out, r#"<path d="{path}" fill="none" stroke="{ink}"/>"#).unwrap();
    }
    let weight = if bold { r#" font-weight="bold""# } else { "" };
    let line = if underlined { r#" text-decoration="underline""# } else { "" };
    // Every word has its own place and length, so the picture lines up in any font.
    let blank = |cell: &Cell| cell.contents().trim().is_empty();
    let mut start = 0;
    for word in run.chunk_by(|a, b| blank(a) == blank(b)) {
        if !blank(word[0]) {
            let text = word
                .iter()
                .map(|cell| cell.contents())
                .collect::<String>()
                .replace('&', "&amp;")
                .replace('<', "&lt;");
            let (x, y, length) = (left(start), y + 13.5, word.len() as f32 * CELL.0);
            writeln!(out, r#"<text x="{x:.1}" y="{y}" textLength="{length:.1}" fill="{ink}"{weight}{line}>{text}</text>"#).unwrap();
        }
        start += word.len();
    }
}

fn demo_picture() -> String {
    let tree = Tree::new();
    // The terminal emulator here has no faint attribute, so grey stands in for it.
    tree.configure("[theme]\ndim = 'darkgray'\nborder = 'darkgray'\n");
    let mut screen =
        Screen::start(Screen::command(&tree, &["review", "--demo", "--scorer", "lexical"]), 136, 34);
    screen.sees("How it begins").press("/review-diff\r").press(crate::pty::ESC);
    screen.sees("review-diff/SKILL.md").lacks("hidden").lacks("keep  esc").sees("q quit").is_idle();
    // A resize cuts off the last line, which is also the last to be drawn again.
    screen.resize(136, 33).sees("q quit");
    let picture = svg(screen.cells());
    screen.quit();
    picture
}

#[test]
fn the_demo_can_be_drawn_as_a_picture() {
    let picture = demo_picture();
    assert!(picture.contains(">review-diff</text>") && picture.contains("underline"), "{picture}");
}

#[test]
#[ignore = "writes assets/review.svg"]
fn draw_the_readme_picture() {
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/review.svg"), demo_picture()).unwrap();
}
