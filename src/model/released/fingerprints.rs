//! The texts that 0.1.0 hashed into an acceptance's fingerprint, made again from a finding's facts.

use std::collections::BTreeMap;

use crate::model::Finding;

const FRONTMATTER_LIMITS: [&str; 3] =
    ["it is over 256 KiB", "its aliases expand to over 1024 KiB", "it nests more than 64 deep"];
/// A field has one of these shapes, so its key is fact enough.
const FIELD_SHAPES: [&str; 12] = [
    "a name with no spaces",
    "a string",
    "a list of strings",
    "a list",
    "an object",
    "true or false",
    "an object with a `name`",
    "a URL",
    "a path that starts with `./`, or a list of such",
    "a path that starts with `./` and ends in `.md`, or a list of such",
    "an object, or a path that starts with `./` and ends in `.json`",
    "a path inside the marketplace that starts with `./`",
];

/// Every text that 0.1.0 may have hashed for this finding. None where it hashed the facts themselves.
pub fn hashed_texts(finding: &Finding) -> Vec<String> {
    let facts: Vec<&str> = finding.facts.stated().collect();
    let (name, incidental) = (finding.subject.as_str(), finding.facts.incidental());
    let one = |text: &str| vec![text.to_owned()];
    match (finding.rule.id, &facts[..]) {
        ("unreadable-file", facts) => unreadable_file(facts, incidental),
        ("outside-repository", facts) => {
            let how = match facts {
                ["path", written] => format!("names `{written}`, which is outside the repository"),
                ["source", written] => {
                    format!("names the source `{written}`, which is outside the repository")
                }
                _ => "is a link that leads out of the repository".to_owned(),
            };
            vec![format!("{name} {how}, so it was not read and a clone will not have it.")]
        }
        ("file-encoding", ["utf-16"]) => {
            one("It is saved as UTF-16: Claude Code loads it as garbage, and the installer skips it.")
        }
        ("file-encoding", ["not-utf-8"]) => {
            one("It holds bytes that are not UTF-8, which reach the model as replacement marks.")
        }
        ("file-encoding", ["bare-cr"]) => one(
            "Its lines end in a bare carriage return, so neither Claude Code nor the installer finds its frontmatter.",
        ),

        ("not-loaded", [why, names @ ..]) => vec![format!("{}\n{}", names.join("\n"), misplacement(why))],
        ("plugin-missing", ["off"]) => {
            vec![format!(
                "`{name}` is off, and its install path is missing, so enabling it would load nothing."
            )]
        }
        ("plugin-drift", ["outdated", offered]) => {
            vec![format!("DRIFTED: its marketplace has moved on to {offered}.")]
        }
        ("plugin-drift", ["other-commit", pinned]) => vec![format!(
            "DRIFTED: its marketplace pins commit {pinned}, not the recorded one, which may itself be stale."
        )],
        ("working-folders", facts) => vec![working_folders(facts)],
        ("hook-overlap" | "hook-rewrite", [hooks @ .., scripts]) => {
            vec![hooks.chunks(3).map(hook).collect::<String>() + scripts]
        }

        ("marketplace-refused", facts) => each(marketplace_fault(facts, incidental), |cause| {
            format!("`claude plugin marketplace add` fails, so nobody can install its plugins: {cause}.")
        }),
        ("plugin-refused" | "manifest-path", ["plugins", names, facts @ ..]) => {
            let (count, names) = (names.lines().count(), quoted(names.lines()));
            each(refusal(facts, incidental), |cause| {
                format!("Claude Code loads nothing from {count} plugins, as for each {cause}: {names}.")
            })
        }
        ("plugin-refused", facts) => each(refusal(facts, incidental), |cause| {
            format!("Claude Code loads nothing from the plugin `{name}`, as {cause}.")
        }),
        ("manifest-path", ["no-folder", source]) => vec![format!(
            "The plugin `{name}` cannot be installed: its source `{source}` is no folder of this repository."
        )],
        ("manifest-path", paths) => vec![bad_paths(name, paths)],
        ("misnamed-file", paths) => vec![format!(
            "On Linux neither `npx skills add` nor Claude Code finds {}, as the letter case is wrong.",
            quoted(paths.iter().copied())
        )],
        ("rejected-frontmatter", facts) => rejection(facts, incidental),
        ("lost-fields", [fault]) => one(frontmatter_fix(fault)),
        ("prediction-differs", facts) => {
            vec![facts.chunks(3).map(|facts| difference(facts, incidental)).collect::<Vec<_>>().join(" ")]
        }

        ("disabled-call", _) => one("which is installed but disabled"),
        ("user-only-call", _) => one("which only a person can start"),
        ("missing-call", ["no-component"]) => one("which is missing from that plugin"),
        ("missing-call", _) => {
            each(["is not installed", "is not in this repository"], |how| format!("whose plugin {how}"))
        }
        ("pair-shared-write", _) => {
            let places = each(incidental, |place| format!("`{place}`")).join(", ");
            vec![format!("Both change {places}, so one may overwrite or remove the other's work.")]
        }
        ("pair-collision", [shared]) => {
            let how = if *shared == "name" { "have the same name" } else { "describe the same job" };
            vec![format!("They {how}, so a request meant for one may start the other.")]
        }
        ("pair-working-folder", [a, b]) => each([(a, b), (b, a)], |(first, second)| {
            format!("One works in `{first}` and the other in `{second}`, so neither sees the other's files.")
        }),
        // The digests of files with their line ends and their baked text, which the audit works out.
        _ => incidental.to_vec(),
    }
}

fn each<T>(items: impl IntoIterator<Item = T>, sentence: impl Fn(T) -> String) -> Vec<String> {
    items.into_iter().map(sentence).collect()
}

fn read_error(facts: &[&str], incidental: &[String]) -> Vec<String> {
    let said = incidental.first().map_or("", String::as_str);
    match facts {
        ["missing"] => vec!["no such file; check the path".to_owned()],
        ["not-a-file"] => vec!["not a regular file; replace it with one".to_owned()],
        ["too-large"] => {
            each([1, 8, 64], |mib| format!("larger than the limit of {mib} MiB; split it or remove it"))
        }
        ["io"] => vec![format!("cannot be read: {said}")],
        ["undecodable"] => vec!["not valid UTF-8 or UTF-16; save it as UTF-8".to_owned()],
        ["conflict"] => {
            vec![format!("unresolved merge-conflict markers at line {said}; finish the merge first")]
        }
        ["syntax", format] => each([said, "the file is empty"], |cause| {
            format!("not valid {format}: {cause}; correct it, or restore the file from git")
        }),
        ["shape"] => vec![said.to_owned(), "its name is not UTF-8".to_owned()],
        _ => Vec::new(),
    }
}

fn unreadable_file(facts: &[&str], incidental: &[String]) -> Vec<String> {
    match facts {
        ["past-limit"] => each(FRONTMATTER_LIMITS, |limit| {
            format!("Its fields were not read, as the frontmatter is past a limit: {limit}.")
        }),
        ["in-plugin", skill, facts @ ..] => each(read_error(facts, incidental), |cause| {
            format!("Claude Code leaves `{skill}` out of its plugin, as the file is {cause}.")
        }),
        _ => {
            let worded = |cause: String| {
                let mut letters = cause.chars();
                let capital: String =
                    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
                [
                    format!("{cause}. Whatever it holds is missing from this run."),
                    format!("{capital}. Whatever it holds is missing from this run."),
                    format!("It was left out of the scan: {cause}."),
                ]
            };
            read_error(facts, incidental).into_iter().flat_map(worded).collect()
        }
    }
}

fn misplacement(why: &str) -> &'static str {
    match why {
        "nested" => "it reads only one folder below `skills/`",
        "loose-file" => "a skill has to be a folder that holds a SKILL.md",
        "file-name" => "the file has to be named SKILL.md, in capitals",
        "dangling-link" => "the link leads nowhere",
        _ => "it never reads `.agents/skills`",
    }
}

/// `facts` are each folder, then the components that work in it, one a line.
fn working_folders(facts: &[&str]) -> String {
    let folders = each(facts.chunks_exact(2), |tied| {
        let shown = if tied[1].lines().count() > 8 { 7 } else { 8 };
        format!("{} in {}", first_quoted(tied[1].lines(), shown), tied[0])
    });
    format!(
        "These work in different folders, so one will not find what another leaves: {}.",
        folders.join("; ")
    )
}

fn hook(facts: &[&str]) -> String {
    match facts {
        ["settings", scope, handler] => format!("the {scope} settings {handler}\n"),
        _ => facts.join(" ") + "\n",
    }
}

fn marketplace_fault(facts: &[&str], incidental: &[String]) -> Vec<String> {
    match facts {
        ["needs", "name"] => vec!["it needs a `name` with no spaces".to_owned()],
        ["needs", "owner"] => vec!["it needs an `owner`, an object with a `name`".to_owned()],
        ["needs", "plugins"] => vec!["it needs a list of `plugins`".to_owned()],
        _ => read_error(facts, incidental),
    }
}

fn refusal(facts: &[&str], incidental: &[String]) -> Vec<String> {
    match facts {
        ["no-folder"] => vec!["its folder does not exist".to_owned()],
        ["unreadable", facts @ ..] => {
            each(read_error(facts, incidental), |cause| format!("its plugin.json is unusable: {cause}"))
        }
        ["field", origin, key] => {
            let file = if *origin == "entry" { "marketplace entry" } else { "plugin.json" };
            each(FIELD_SHAPES, |shape| format!("`{key}` in its {file} must be {shape}"))
        }
        ["strict"] => vec![
            "its marketplace entry has `strict: false` and lists components, although it has a plugin.json"
                .to_owned(),
        ],
        ["dependency", name] => vec![format!("it depends on `{name}`, which the marketplace does not list")],
        _ => Vec::new(),
    }
}

/// `facts` are each path's fault, then the path.
fn bad_paths(plugin: &str, facts: &[&str]) -> String {
    let mut by_fault: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for path in facts.chunks_exact(2) {
        let fault = match path[0] {
            "missing" => "does not exist",
            "escapes" => "leads out of the plugin's folder",
            "not-a-folder" => "is a file, where a folder is needed",
            _ => "holds no SKILL.md, in itself or one folder down",
        };
        by_fault.entry(fault).or_default().push(path[1]);
    }
    let clauses = each(by_fault, |(fault, paths)| {
        format!("{}{} {fault}", if paths.len() > 1 { "each of " } else { "" }, quoted(paths))
    });
    let count = counted(facts.len() / 2, "listed path");
    format!("The plugin `{plugin}` installs without what {count} should add: {}.", clauses.join("; "))
}

fn rejection(facts: &[&str], incidental: &[String]) -> Vec<String> {
    match facts {
        ["missing", key] => vec![format!("the frontmatter has no `{key}`")],
        ["not-text", key] => vec![format!("`{key}` is not a string")],
        ["utf-16"] => vec!["the file is saved as UTF-16".to_owned()],
        ["no-opening-fence"] => vec!["the first line is not exactly `---`".to_owned()],
        ["no-closing-fence"] => vec!["the frontmatter has no closing `---`".to_owned()],
        ["past-limit"] => {
            each(FRONTMATTER_LIMITS, |limit| format!("the frontmatter is past a limit: {limit}"))
        }
        // The YAML parser's own words.
        _ => incidental.to_vec(),
    }
}

fn frontmatter_fix(fault: &str) -> &'static str {
    match fault {
        "utf-16" => "Save the file as UTF-8.",
        "no-opening-fence" => "Start the file with a line of exactly `---`, then `name` and `description`.",
        "no-closing-fence" => "End the frontmatter with a line of `---`.",
        "cut-short" => "Write that `---` another way.",
        _ => "Quote the value, or correct the YAML.",
    }
}

/// `facts` are the question, how the answer differs, and the names, one a line.
fn difference(facts: &[&str], incidental: &[String]) -> String {
    match facts {
        ["validate", "passes", _] => {
            "`claude plugin validate` passes a marketplace predicted to fail.".to_owned()
        }
        ["validate", ..] => format!(
            "`claude plugin validate` fails, which was not predicted: {}.",
            quoted(incidental.iter().map(String::as_str))
        ),
        [question, how, names] => {
            let does = match *question {
                "load" => "Claude Code loads".to_owned(),
                flags => format!("`skills add {flags}` offers"),
            };
            let (count, names) = (counted(names.lines().count(), "name"), quoted(names.lines()));
            match *how {
                "unexpected" => format!("{does} {count} not predicted: {names}."),
                _ => format!("{does} none of {count} predicted: {names}."),
            }
        }
        _ => String::new(),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    first_quoted(names, 8)
}

fn first_quoted<'a>(names: impl IntoIterator<Item = &'a str>, most: usize) -> String {
    let mut names = names.into_iter();
    let mut shown = each(names.by_ref().take(most), |name| format!("`{name}`"));
    shown.extend(Some(names.count()).filter(|&more| more > 0).map(|more| format!("{more} more")));
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}
