use crate::support::Tree;
use crate::{project, read};

/// Each `$ skillvet` line of a `console` block, with the lines that follow it.
fn examples(page: &str) -> Vec<(Vec<String>, Vec<String>)> {
    let blocks =
        page.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap().replace("\\\n", ""));
    let example = |text: &str| {
        let mut lines = text.lines();
        (shell_words::split(lines.next().unwrap()).unwrap(), lines.map(str::to_owned).collect())
    };
    blocks.flat_map(|block| block.split("$ skillvet ").skip(1).map(example).collect::<Vec<_>>()).collect()
}

#[test]
fn the_examples_run_on_the_demo_fleet_and_print_what_is_shown() {
    let tree = Tree::new();
    let demo = project("assets/demo");
    for file in walkdir::WalkDir::new(&demo)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        tree.write(file.path().strip_prefix(&demo).unwrap(), read(file.path()));
    }
    let examples = examples(&read(project("README.md")));
    assert!(examples.len() >= 3);
    for (words, shown) in examples {
        let run = tree.run(&words.iter().map(String::as_str).collect::<Vec<_>>()).exits(0);
        shown.iter().filter(|line| *line != "...").fold(run, |run, line| run.prints(line));
    }
}
