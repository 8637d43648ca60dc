//! The files that each component says it writes or reads, and who meets whom at one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pair::{Basis, Evidence, Grade, Link};
use super::pool::{Member, Pool};
use super::prose::{Excerpt, Token, Zone};
use super::words::{self, NEGATION, Words};
use crate::audit::grouping::group;

/// How many words before a path its verb may stand.
const CUE_REACH: usize = 16;
/// A place that more plugins than this touch is a convention, as `README.md` is.
const MOST_PLUGINS: usize = 8;
/// The most writers, and the most readers, that are paired at one place.
const MOST_AT_A_PLACE: usize = 12;

static WRITE: Words = Words::any_form(
    "write written wrote save create generate emit output produce append store record update overwrite \
     export persist dump put add tee mkdir",
);
static READ: Words = Words::any_form(
    "read load parse consume open check inspect review follow look find take input import execute \
     validate verify scan consult cat",
);
static REMOVE: Words = Words::any_form("remove delete clean prune wipe");
static DETERMINER: Words = Words::exactly("the a an its their your each every any");
static EXTENSION: Words = Words::exactly(
    "md mdx txt json jsonl yaml yml toml csv tsv xml html sarif sql log lock pdf png svg patch diff \
     proto graphql cedar tf tfplan parquet ipynb pptx docx xlsx db sqlite har env out",
);
/// Files that every project has, by their name up to the first dot.
static EVERYDAY_FILE: Words = Words::exactly(
    "readme claude agents gemini skill changelog contributing license package package-lock tsconfig \
     cargo pyproject requirements go gemfile makefile dockerfile docker-compose compose pom composer \
     settings plugin marketplace hooks mcp env gitignore yarn pnpm-lock poetry uv memory",
);
/// Names that say nothing without a folder.
static VAGUE_FILE: Words = Words::exactly(
    "state metadata config index data output input result results file example manifest response \
     request values test temp tmp log out",
);
static EVERYDAY_FOLDER: Words = Words::exactly(
    "src lib app apps docs doc test tests spec dist build out target bin tmp temp var etc usr public \
     static config packages components node_modules vendor .git .github workflows .claude .vscode \
     skills agents commands hooks plugins ~ api",
);
/// Folders and files that ship inside a skill, so the same path in two skills is two files.
static BUNDLED: Words = Words::exactly("references reference resources assets scripts templates examples ..");

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Access {
    #[strum(to_string = "writes")]
    Write,
    #[strum(to_string = "reads")]
    Read,
    #[strum(to_string = "removes")]
    Remove,
}

#[derive(Clone, Debug)]
pub struct Touch {
    /// A file, or with a final slash a folder: the path up to its first placeholder.
    pub place: String,
    pub access: Access,
    pub line: usize,
    pub quote: String,
}

/// Two members that change one place: the first writes it, and the second writes or removes it.
pub struct SharedWrite {
    pub members: (usize, usize),
    pub place: String,
    pub evidence: Vec<Evidence>,
}

/// The first write and the first read of each place.
pub fn touches(excerpts: &[Excerpt]) -> Vec<Touch> {
    let is_shell = |zone| matches!(zone, Zone::Code("bash" | "sh" | "shell" | "zsh"));
    let likely = excerpts.iter().filter(|excerpt| excerpt.zone.is_english() || is_shell(excerpt.zone));
    let tokens = likely.flat_map(Excerpt::tokens);
    let placed: Vec<(Token, String)> =
        tokens.filter_map(|token| Some((token, place_of(token.text)?))).collect();
    // A bare name that the text also gives with a folder is that file, not one at the root.
    let in_folders: FxHashMap<&str, &String> = placed
        .iter()
        .filter_map(|(token, place)| Some((token.text.trim_start_matches("./").rsplit_once('/')?.1, place)))
        .collect();
    let mut seen = FxHashSet::default();
    let mut touches = Vec::new();
    for (token, place) in &placed {
        let place = in_folders.get(token.text).copied().unwrap_or(place);
        if let Some(access) = access(token).filter(|&access| seen.insert((place, access as u8))) {
            touches.push(Touch { place: place.clone(), access, line: token.line, quote: token.quote() });
        }
    }
    touches
}

fn place_of(written: &str) -> Option<String> {
    if !written.contains(['.', '/']) || written.contains(':') {
        return None;
    }
    let varies =
        |part: &str| part.contains(['<', '{', '$', '*']) || part.contains("YYYY") || part.contains("NNN");
    let mut parts: Vec<&str> =
        written.trim_start_matches(['@', '>']).split('/').filter(|&part| part != ".").collect();
    let name = *parts.last()?;
    let is_file = name.rsplit_once('.').is_some_and(|(_, extension)| EXTENSION.has(extension));
    let in_dot_folder = parts.len() > 1 && parts[0].starts_with('.');
    if !(is_file || name.is_empty() || varies(name) || in_dot_folder) {
        return None;
    }
    // A placeholder in front stands for the project, unless it says that it is the plugin's own folder.
    if parts.len() > 1 && varies(parts[0]) {
        let root = parts.remove(0).to_lowercase();
        if ["plugin", "skill"].iter().any(|own| root.contains(own)) {
            return None;
        }
    }
    let fixed = parts.iter().take_while(|part| !varies(part)).count();
    let place = parts[..fixed].join("/");
    let everyday = |part: &&str| part.is_empty() || EVERYDAY_FOLDER.has(part);
    let stem = name.trim_start_matches('.').split('.').next().unwrap_or_default().to_lowercase();
    match &parts[..fixed] {
        [first, ..] if BUNDLED.has(first) => None,
        [_] if is_file && (BUNDLED.has(&stem) || name.starts_with("SKILL")) => None,
        [folders @ .., _] if is_file && fixed == parts.len() => {
            let common = EVERYDAY_FILE.has(&stem) && folders.iter().all(everyday);
            let is_document = name == "requirements.md";
            (is_document || !(common || folders.is_empty() && VAGUE_FILE.has(&stem))).then_some(place)
        }
        folders => (!folders.iter().all(everyday)).then(|| format!("{}/", place.trim_end_matches('/'))),
    }
}

fn access(token: &Token) -> Option<Access> {
    let excerpt = token.excerpt;
    if matches!(excerpt.zone, Zone::Code(_)) {
        let lead = token.text_before().trim_end_matches([' ', '"', '\'']);
        let redirected = token.text.starts_with('>')
            || [">", " -o", "--output", "tee"].iter().any(|end| lead.ends_with(end));
        return if redirected { Some(Access::Write) } else { lead.ends_with("cat").then_some(Access::Read) };
    }
    let passive = || match &token.after()[..] {
        [is, verb, ..] if is == "is" || is == "are" => of_verb(verb),
        _ => None,
    };
    let introduced = || governing(excerpt.lead_in).flatten().filter(|_| token.before().len() <= 1);
    governing(token.text_before()).unwrap_or_else(|| passive().or_else(introduced))
}

fn of_verb(word: &str) -> Option<Access> {
    let verbs = [(&WRITE, Access::Write), (&READ, Access::Read), (&REMOVE, Access::Remove)];
    verbs.into_iter().find(|(verbs, _)| verbs.has(word)).map(|(_, access)| access)
}

/// What `lead` says to do with the path that follows it. `Some(None)` where it says not to.
fn governing(lead: &str) -> Option<Option<Access>> {
    let step = lead.rsplit([';', '|', '—']).next()?.rsplit(" then ").next()?;
    let words = words::lowered(&step.replace(',', " and "));
    let words = &words[words.len().saturating_sub(CUE_REACH)..];
    let (clause, at, access) = words.rsplit(|word| word == "and").find_map(|clause| {
        // "The saved plan" and "the review" are things, not what is done to the file.
        let is_verb = |&at: &usize| at == 0 || !DETERMINER.has(&clause[at - 1]);
        // An order opens with its verb: "load generated reports". Elsewhere the nearest one counts.
        let mut places = (0..clause.len().min(2)).chain((0..clause.len()).rev()).filter(is_verb);
        places.find_map(|at| Some((clause, at, of_verb(&clause[at])?)))
    })?;
    let from = words.iter().rev().take(2).any(|word| word == "from");
    let excluded = words.iter().rev().take(2).any(|word| NEGATION.has(word) || word == "outside");
    (!excluded && !NEGATION.among(&clause[..at])).then_some(if from { Access::Read } else { access }).into()
}

/// Who feeds whom through a file, and who would overwrite whom.
pub fn meetings(pool: &Pool, touches: &[Vec<Touch>]) -> (Vec<Link>, Vec<SharedWrite>) {
    let all = touches.iter().enumerate().flat_map(|(index, own)| own.iter().map(move |touch| (index, touch)));
    let places = group(all, |&(_, touch)| Some(touch.place.as_str()));
    let (mut links, mut shared) = (Vec::new(), Vec::new());
    // Two members can meet at any number of places, and their texts are compared only at the first.
    let mut are_copies = FxHashMap::default();
    for (&place, here) in &places {
        let plugins: FxHashSet<&str> =
            here.iter().map(|&(index, _)| pool.members[index].plugin.as_str()).collect();
        if plugins.len() > MOST_PLUGINS {
            continue;
        }
        let folder = place.rfind('/').map(|slash| &place[..=slash]).filter(|&folder| folder != place);
        let around = folder.and_then(|folder| places.get(folder)).map_or(&[][..], Vec::as_slice);
        let (writers, removers) = (with(Access::Write, here), with(Access::Remove, here));
        let readers = [with(Access::Read, here), with(Access::Read, around)].concat();
        for (position, &(from, write)) in writers.iter().enumerate() {
            let writer = &pool.members[from];
            let mut is_other = |index: usize| {
                let other = &pool.members[index];
                other.plugin != writer.plugin
                    && !*are_copies.entry((from, index)).or_insert_with(|| other.is_identical_to(writer))
            };
            let rivals = writers[position + 1..].iter().chain(&removers);
            for &(to, also) in rivals.filter(|(index, _)| is_other(*index)) {
                let sides = [(writer, write), (&pool.members[to], also)];
                let evidence = sides.map(|(member, touch)| cite(member, Basis::SharedWrite, touch)).into();
                shared.push(SharedWrite { members: (from, to), place: place.to_owned(), evidence });
            }
            for &(to, read) in readers.iter().filter(|(index, _)| is_other(*index)) {
                let reader = &pool.members[to];
                if reader.model_invocable {
                    links.push(Link {
                        from,
                        to,
                        basis: Basis::File,
                        grade: Grade::Three,
                        weight: if read.place == place { 1.0 } else { 0.5 },
                        summary: format!("{} writes `{place}`, which {} reads", writer.name, reader.name),
                        evidence: vec![cite(writer, Basis::File, write), cite(reader, Basis::File, read)],
                    });
                }
            }
        }
    }
    (links, shared)
}

fn with<'a>(access: Access, touches: &[(usize, &'a Touch)]) -> Vec<(usize, &'a Touch)> {
    touches.iter().copied().filter(|(_, touch)| touch.access == access).take(MOST_AT_A_PLACE).collect()
}

fn cite(member: &Member, basis: Basis, touch: &Touch) -> Evidence {
    let claim = format!("{} {} `{}`", member.name, touch.access, touch.place);
    member.cite(basis, claim, touch.line, touch.quote.clone())
}
