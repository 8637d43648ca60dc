//! The edits to files that a new name takes, and the mentions that are left for a person.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use color_eyre::Result;
use rayon::prelude::*;
use similar::{ChangeTag, TextDiff};

use super::mentions::{Certainty, Spelling, is_in_name};
use super::moves;
use super::request::split_name;
use crate::bake;
use crate::model::{Component, Document, Place, SKILL_FILE};
use crate::ops::Workspace;
use crate::repo::tree::Tree;
use crate::repo::{Fleet, Ignore, frontmatter};
use crate::store::{Change, Plan, Relocation};
use crate::sys::git::Git;
use crate::sys::text_file::{self, TextFile};
use crate::sys::{Encoding, FileKind, limits, text};

/// How much of a line is shown to each side of a mention.
const EXCERPT_BYTES: usize = 36;

/// Why a mention is not rewritten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WhyLeft {
    Generated,
    Baked,
    Undecodable,
    Ignored,
    Doubtful,
    History,
}

#[derive(Clone, Debug)]
pub struct LeftMention {
    pub why: WhyLeft,
    /// As it is once the files have moved.
    pub place: Place,
    pub excerpt: String,
}

#[derive(Default)]
pub struct Rewriting {
    pub plan: Plan,
    pub left: Vec<LeftMention>,
    /// Folders of the old name with a `SKILL.md` of their own, which belong to no plugin.
    pub copies: Vec<PathBuf>,
}

/// Links and references lie in ignored folders too, unless those are too large to list.
pub fn whole_tree(fleet: &Fleet) -> Result<Tree> {
    Ok(Tree::walk(&Fleet { ignore: Ignore::default(), ..fleet.clone() }).or_else(|_| Tree::walk(fleet))?)
}

/// The regular files of `tree`, from the root.
pub fn files_of(fleet: &Fleet, tree: &Tree) -> BTreeSet<PathBuf> {
    let files_in = |folder: &PathBuf| {
        let entries = fleet.disk.list(&fleet.root.join(folder)).unwrap_or_default();
        let files = entries.iter().filter(|entry| entry.kind == FileKind::File && entry.name != ".git");
        files.map(|entry| folder.join(&entry.name)).collect::<Vec<_>>()
    };
    tree.folders.iter().flat_map(files_in).collect()
}

impl Rewriting {
    pub fn of(workspace: &Workspace, tree: &Tree, component: &Component, name: &str) -> Result<Rewriting> {
        let Workspace { fleet, inventory, settings, .. } = workspace;
        let source = moves::source_of(workspace, component);
        let relocation = moves::plan(workspace, tree, component, name)?;
        let [old, new] = [&component.id.name, name].map(|name| split_name(name).1);
        let field = component.file.document.fields.text("name");
        let new_field = field.as_deref().map(|field| renamed_field(field, &component.id.plugin, old, new));
        let second = field.as_deref().zip(new_field.as_deref()).filter(|(field, _)| {
            *field != old && field.chars().all(is_in_name) && !field.eq_ignore_ascii_case(old)
        });
        let spellings = [(old, new)].into_iter().chain(second).filter(|(old, new)| old != new);
        let spell = |(old, new)| Spelling::new((fleet, inventory), component, &relocation, [old, new]);
        let rewriter = Rewriter {
            workspace,
            relocation: &relocation,
            spellings: spellings.map(spell).collect(),
            own_files: component
                .copies
                .iter()
                .chain([&component.file.path])
                .filter_map(|path| moves::real(fleet, path))
                .collect(),
            source: source.and_then(|source| moves::real(fleet, &source)),
            new_field: new_field.as_deref().unwrap_or(new),
        };

        let stays = |path: &Path| relocation.destination(path) == path;
        let is_component =
            |path: &Path| fleet.components.iter().any(|one| one.file.real == fleet.root.join(path));
        let is_copy = |file: &&PathBuf| {
            file.ends_with(Path::new(old).join(SKILL_FILE))
                && component.file.path.ends_with(SKILL_FILE)
                && stays(file)
                && moves::real(fleet, file).as_ref() == Some(file)
                && !is_component(file)
        };
        let copies: Vec<PathBuf> = tree
            .skill_files
            .iter()
            .filter(is_copy)
            .filter_map(|file| file.parent().map(Path::to_owned))
            .collect();
        let ours = [&settings.store, &settings.view, &settings.pin, &settings.pairs];
        let elsewhere = outside_git(fleet, tree)?.and_paths(copies.iter().cloned());
        let is_wanted = |file: &PathBuf| {
            let is_its_own = !stays(file) && !file.iter().any(|part| part == ".git");
            (is_its_own || rewriter.own_files.contains(file) || !elsewhere.covers(file))
                && !ours.contains(&&fleet.root.join(file))
        };
        let files: Vec<PathBuf> = files_of(fleet, tree).into_iter().filter(is_wanted).collect();
        let (changes, left): (Vec<_>, Vec<_>) =
            files.par_iter().filter_map(|file| rewriter.file(file)).unzip();

        let mut left = left.concat();
        left.sort_by(|a, b| (a.why, &a.place).cmp(&(b.why, &b.place)));
        left.dedup_by(|a, b| (a.why, &a.place) == (b.why, &b.place));
        let mut plan: Plan = changes.into_iter().collect();
        plan.relocation = relocation.clone();
        Ok(Rewriting { plan, left, copies })
    }
}

/// What git ignores, and other repositories inside this one.
fn outside_git(fleet: &Fleet, tree: &Tree) -> Result<Ignore> {
    let arguments = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
    let ignored = Git::of_work_tree(&fleet.root).map(|git| git.paths(&arguments)).transpose()?;
    let is_nested = |folder: &&PathBuf| fleet.root.join(folder).join(".git").exists();
    let paths = tree.folders.iter().filter(is_nested).cloned().chain(ignored.into_iter().flatten());
    Ok(Ignore::default().and_paths(paths.filter(|path| path.file_name().is_some())))
}

/// Some plugins put their own name before each `name`, and that stays.
fn renamed_field(field: &str, plugin: &str, old: &str, new: &str) -> String {
    let prefix =
        field.strip_suffix(old).filter(|prefix| prefix.ends_with(':') || *prefix == format!("{plugin}-"));
    format!("{}{new}", prefix.unwrap_or_default())
}

struct Rewriter<'a> {
    workspace: &'a Workspace,
    relocation: &'a Relocation,
    spellings: Vec<Spelling<'a>>,
    /// The real files of the component and its copies.
    own_files: BTreeSet<PathBuf>,
    /// The file from which a generator makes them.
    source: Option<PathBuf>,
    new_field: &'a str,
}

impl Rewriter<'_> {
    /// `None` for a file that says nothing of the component, or is no text.
    fn file(&self, file: &Path) -> Option<(Change, Vec<LeftMention>)> {
        let fleet = &self.workspace.fleet;
        let bytes = text_file::read_bytes(&fleet.root.join(file), limits::TEXT_BYTES).ok()?;
        let TextFile { text, encoding } = text_file::decode(&bytes);
        let is_own = self.own_files.contains(file) || self.source.as_deref() == Some(file);
        if text.contains('\0') || !(is_own || self.spellings.iter().any(|one| text.contains(one.old))) {
            return None;
        }
        let document = frontmatter::parse(TextFile { text, encoding });
        let field = is_own.then(|| self.name_edit(&document)).flatten();
        let mut found: Vec<(Range<usize>, Certainty, String)> = Vec::new();
        found.extend(field.map(|(span, name)| (span, Certainty::Unmistakable, name)));
        for spelling in &self.spellings {
            let new = |(span, certainty)| (span, certainty, spelling.new.to_owned());
            found.extend(spelling.find(file, &document.text).into_iter().map(new));
        }
        found.sort_by_key(|(span, ..)| span.start);
        found.dedup_by(|later, earlier| later.0.start < earlier.0.end);

        let (whole_file, baked) = (self.why_left(file, &document, is_own), self.baked_spans(&document));
        let (mut edited, mut copied, mut left) = (String::new(), 0, Vec::new());
        for (span, certainty, new) in found {
            let is_baked = baked.iter().any(|part| part.contains(&span.start));
            let why = match certainty {
                // There the bare name is the built-in's.
                Certainty::Doubtful if is_baked => continue,
                Certainty::Doubtful => {
                    whole_file.filter(|&why| why == WhyLeft::History).or(Some(WhyLeft::Doubtful))
                }
                Certainty::Unmistakable => whole_file.or(is_baked.then_some(WhyLeft::Baked)),
            };
            if let Some(why) = why {
                let line = Some(document.line_at(span.start));
                let place = Place { path: self.relocation.destination(file), line };
                left.push(LeftMention { why, place, excerpt: excerpt(&document.text, span) });
            } else {
                edited.extend([&document.text[copied..span.start], &new]);
                copied = span.end;
            }
        }
        let after = text_file::encode(&(edited + &document.text[copied..]), encoding).filter(|_| copied > 0);
        let after = after.unwrap_or_else(|| bytes.clone());
        Some((Change { path: file.to_owned(), before: Some(bytes), after: Some(after) }, left))
    }

    /// Where the value of `name` is written, and what goes there.
    fn name_edit(&self, document: &Document) -> Option<(Range<usize>, String)> {
        let head = &document.text[..document.body_start];
        let (line, written) = match document.fields.field("name") {
            Some(field) => (field.line, document.fields.text("name")?),
            // Frontmatter that is not valid YAML has a name all the same.
            None => {
                let (line, value) =
                    (1..).zip(head.lines()).find_map(|(n, line)| Some((n, line.strip_prefix("name:")?)))?;
                (line, value.trim().trim_matches(['"', '\'']).to_owned())
            }
        };
        let key: usize = head.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let colon = key + head[key..].find(':')?;
        let start = colon + head[colon..].find(&written).filter(|_| !written.is_empty())?;
        let bare =
            frontmatter::parse(text_file::decode(format!("---\nname: {}\n---\n", self.new_field).as_bytes()));
        let is_text = bare.fields.get("name").is_some_and(|value| value.is_string());
        let quote = if is_text || head[colon..start].contains(['"', '\'', '|', '>']) { "" } else { "\"" };
        Some((start..start + written.len(), format!("{quote}{}{quote}", self.new_field)))
    }

    /// What keeps every mention in a file from being rewritten.
    fn why_left(&self, file: &Path, document: &Document, is_own: bool) -> Option<WhyLeft> {
        let Workspace { fleet, store, .. } = self.workspace;
        let stem = text::file_name(file).to_lowercase();
        let is_history = ["changelog", "history", "release-notes"].contains(&stem.split('.').next()?);
        let mut references = store.iter().flat_map(|store| store.rows()).filter_map(|row| {
            Some(fleet.component(&row.component)?.file.real.with_file_name(bake::reference_file(row)?))
        });
        let is_generated = match &self.source {
            Some(source) if is_own => source != file,
            _ => bake::generated_sign(&fleet.disk, &fleet.root.join(file), document).is_some(),
        };
        match document.encoding {
            Encoding::Invalid => Some(WhyLeft::Undecodable),
            _ if is_generated => Some(WhyLeft::Generated),
            _ if is_own => None,
            _ if is_history && !fleet.components.iter().any(|one| one.file.path == file) => {
                Some(WhyLeft::History)
            }
            _ if fleet.ignore.covers(file) && self.relocation.destination(file) == file => {
                Some(WhyLeft::Ignored)
            }
            _ => references.any(|baked| baked == fleet.root.join(file)).then_some(WhyLeft::Baked),
        }
    }

    /// The words that rulings put into a skill. An edit there would pass for a person's own from then on.
    fn baked_spans(&self, document: &Document) -> Vec<Range<usize>> {
        let unbaked = bake::unbaked(document);
        if self.workspace.store.is_none() || document.body_start == 0 || *unbaked == *document {
            return Vec::new();
        }
        let [written, own] = [&document.text, &unbaked.text]
            .map(|text| text.split(char::is_whitespace).filter(|word| !word.is_empty()));
        let (written, own): (Vec<&str>, Vec<&str>) = (written.collect(), own.collect());
        let [bare, own] = [&written, &own]
            .map(|words| Vec::from_iter(words.iter().map(|word| word.trim_matches(['"', '\'']))));
        let diff = TextDiff::from_slices(&bare, &own);
        let added = diff.iter_all_changes().filter(|change| change.tag() == ChangeTag::Delete);
        let span = |word: &str| {
            let start = word.as_ptr().addr() - document.text.as_ptr().addr();
            start..start + word.len()
        };
        added.filter_map(|change| Some(span(written[change.old_index()?]))).collect()
    }
}

/// The words around `span`, on one line.
fn excerpt(text: &str, span: Range<usize>) -> String {
    let line_start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[span.end..].find('\n').map_or(text.len(), |at| span.end + at);
    let start = text.floor_char_boundary(span.start.saturating_sub(EXCERPT_BYTES)).max(line_start);
    let end = text.floor_char_boundary(span.end + EXCERPT_BYTES).min(line_end);
    let [before, after] = [start > line_start, end < line_end].map(|is_cut| if is_cut { "…" } else { "" });
    format!("{before}{}{after}", text::one_line(&text[start..end]))
}
