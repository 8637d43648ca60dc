//! Runs the `console` blocks of the walk-throughs in a terminal, and compares what they print with the page.

use std::collections::VecDeque;
use std::path::Path;

use fancy_regex::Regex;
use portable_pty::CommandBuilder;

use crate::build::Build;
use crate::pty::{CTRL_S, Screen, TAB};
use crate::support::{BINARY, Tree};
use crate::transcript::Transcript;
use crate::{files, project, read};

const MAINTAINING: &str = "reference/maintaining.md";
const USING: &str = "reference/using.md";

/// A `$` line and the output under it. The line ends in `# exits N` unless the command succeeds.
struct Example {
    line: String,
    shown: String,
}

impl Example {
    fn all_in(page: &str) -> VecDeque<Example> {
        let blocks = page.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        let text = format!("\n{}", String::from_iter(blocks)).replace("\\\n", "");
        let example = |text: &str| {
            let (line, shown) = text.split_once('\n').unwrap_or((text, ""));
            Example { line: line.into(), shown: shown.into() }
        };
        text.split("\n$ ").skip(1).map(example).collect()
    }

    fn start(&self, tree: &Tree, columns: u16, rows: u16) -> Screen {
        let words = shell_words::split(&self.line).unwrap();
        let mut command = CommandBuilder::new(if words[0] == "skillvet" { BINARY } else { &words[0] });
        command.args(&words[1..]);
        let mut command = Screen::within(tree, command);
        command.env("GIT_PAGER", "");
        Screen::start(command, columns, rows)
    }

    fn exit_code(&self) -> u32 {
        self.line.split_once("# exits ").map_or(0, |(_, code)| code.parse().unwrap())
    }

    /// `...` stands for any text. Spacing is ignored, so that the page may wrap a long line.
    fn shows(&self, output: &str) -> bool {
        let unspaced = |text: &str| String::from_iter(text.split_whitespace());
        let parts = self.shown.split("...").map(|part| fancy_regex::escape(&unspaced(part)).into_owned());
        let pattern = format!("^{}$", Vec::from_iter(parts).join(".*"));
        Regex::new(&pattern).unwrap().is_match(&unspaced(output)).unwrap()
    }
}

/// The examples of a page that have yet to run, and the tree that they run in.
struct Story<'a> {
    examples: VecDeque<Example>,
    tree: &'a Tree,
}

impl Story<'_> {
    fn of<'a>(page: &str, tree: &'a Tree) -> Story<'a> {
        Story { examples: Example::all_in(&read(project(page))), tree }
    }

    fn run_next(&mut self) {
        let example = self.examples.pop_front().expect("the page has another example");
        let mut terminal = example.start(self.tree, 200, 300);
        let code = terminal.ends().exit_code();
        let output = terminal.text();
        let output = output.trim_end();
        assert!(example.shows(output), "$ {}\n{output}\n--- the page shows\n{}", example.line, example.shown);
        assert_eq!(code, example.exit_code(), "$ {}\n{output}", example.line);
    }

    fn run_up_to(&mut self, command: &str) {
        while !self.examples.front().is_some_and(|next| next.line.starts_with(command)) {
            self.run_next();
        }
    }

    /// Starts the next example, which opens the screen, and waits until that looks as the page shows it.
    fn open_screen(&mut self) -> Screen {
        let example = self.examples.pop_front().expect("the page has another example");
        let mut screen = example.start(self.tree, 80, 24);
        screen.until(&example.shown, |screen| example.shows(&screen.text()));
        screen
    }

    fn run_the_rest(mut self) {
        while !self.examples.is_empty() {
            self.run_next();
        }
    }
}

fn copy(folder: &str, tree: &Tree, to: &Path) {
    let from = project(folder);
    let entries = walkdir::WalkDir::new(&from).into_iter().map(Result::unwrap);
    for file in entries.filter(|entry| entry.file_type().is_file()) {
        tree.write(to.join(file.path().strip_prefix(&from).unwrap()), read(file.path()));
    }
}

#[test]
fn the_maintainers_story_goes_as_the_page_tells_it() {
    let tree = Tree::new();
    copy("assets/demo", &tree, &tree.repo);
    tree.commit();
    Build::new("2.1.358").skill("simplify", "Clean up the code that you just changed.").install(&tree);
    let mut story = Story::of(MAINTAINING, &tree);

    story.run_up_to("skillvet review");
    let mut screen = story.open_screen();
    screen.press("3").sees("Reason").press("Theirs tidies one change; ours a branch.");
    screen.press(TAB).press("the change in hand").press(TAB).press("a whole branch");
    screen.press(CTRL_S).sees("Write this?").press("y").sees("u undoes it").quit();

    story.run_up_to("skillvet inventory");
    let reworded = "Clean up the code that you just changed, or a whole branch.";
    Build::new("2.1.400").skill("simplify", reworded).install(&tree);
    // The page says that a release fails nothing until it is pinned.
    tree.run(&["check"]).exits(0);
    story.run_the_rest();
}

#[test]
fn the_users_story_goes_as_the_page_tells_it() {
    let tree = Tree::new();
    let skills = tree.home.join(".claude/skills");
    copy("assets/demo-home", &tree, &skills);
    copy("assets/demo", &tree, &tree.top.join("harbour"));
    let my_review = skills.join("my-review");
    for (request, skill, folder) in [
        ("review my changes", "my-review", Some(my_review.as_path())),
        ("review this branch before I merge it", "my-review", Some(my_review.as_path())),
        ("review the diff", "code-review", None),
    ] {
        let asked = Transcript::new(&tree.repo).request(request).listing(&["my-review", "code-review"], &[]);
        asked.call(skill, folder).save(&tree);
    }
    let mut story = Story::of(USING, &tree);
    story.open_screen().quit();
    story.run_the_rest();
}

#[test]
fn no_other_page_has_an_example_that_nothing_runs() {
    let run = [MAINTAINING, USING].map(project);
    for page in files("reference", "md").into_iter().chain([project("README.md")]) {
        assert_eq!(Example::all_in(&read(&page)).is_empty(), !run.contains(&page), "{}", page.display());
    }
}

#[test]
fn only_the_dots_stand_for_output_that_is_left_out() {
    let example = Example { line: String::new(), shown: "one\n...\nthree (3)\n".into() };
    assert!(example.shows("one\ntwo\nthree  (3)"));
    for output in ["zero one three (3)", "one three (3) four", "three (3) one", "one three 3"] {
        assert!(!example.shows(output), "{output}");
    }
}
