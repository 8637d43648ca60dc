//! Whether a component only works from one folder.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::Document;

const KEYS: [&str; 5] = ["cwd", "requires_cwd", "requires-cwd", "working-directory", "working_directory"];
/// Folders that every machine has, and the stand-ins that authors write in examples.
const NOT_A_PROJECT: [&str; 12] =
    ["/tmp", "/var", "/usr", "/etc", "/dev", "/path", "~/path", "~/.", "your", "my-", "example", "..."];

/// A `cd` to a fixed folder, as a command of its own or in a code span.
static CHANGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)(?:^[ \t]*(?:\$ )?|`)cd[ \t]+["']?((?:~|\$HOME|\$\{HOME\})?/[\w./-]+)(?:["'`\s;&]|$)"#)
        .expect("the pattern is fixed")
});

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkingFolder {
    /// As written, with `~` for the home folder and no final slash.
    pub folder: String,
    pub line: usize,
}

/// The folder that the frontmatter names, else the first fixed one that the body changes to.
pub fn working_folder(document: &Document) -> Option<WorkingFolder> {
    let declared = KEYS.into_iter().find_map(|key| {
        let field = document.fields.field(key)?;
        Some(WorkingFolder { folder: tidy(field.value.as_str()?), line: field.line })
    });
    declared.filter(|declared| !matches!(declared.folder.as_str(), "" | ".")).or_else(|| {
        let body = Some(document.body()).filter(|body| body.contains("cd "))?;
        CHANGE.captures_iter(body).filter_map(|found| found.get(1)).find_map(|written| {
            let folder = tidy(written.as_str());
            let is_example = NOT_A_PROJECT.iter().any(|mark| {
                if mark.starts_with(['/', '~']) { folder.starts_with(mark) } else { folder.contains(mark) }
            });
            let line = || document.line_at(document.body_start + written.start());
            (!is_example).then(|| WorkingFolder { folder, line: line() })
        })
    })
}

fn tidy(written: &str) -> String {
    written.trim().replace("${HOME}", "~").replace("$HOME", "~").trim_end_matches('/').to_owned()
}
