//! The files that each component says it writes or reads, and who hands one to whom.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::pair::{Basis, Evidence, Grade, Link};
use super::pool::{Member, Pool};
use super::prose::{Excerpt, Token, Zone};
use super::words::{self, NEGATION, Words};
use crate::audit::grouping::group;

/// How many words before a path its verb may stand.
const CUE_REACH: usize = 12;
/// A place that more plugins than this touch is a convention, as `README.md` is.
const MOST_PLUGINS: usize = 8;
/// A hidden folder that is named this often is where a component works.
const PRIVATE_MENTIONS: usize = 3;
/// The most writers, and the most readers, that are paired at one place.
pub const MOST_AT_A_PLACE: usize = 12;

static WRITE: Words = Words::exactly(
    "write writes written save saves saved create creates generate generates emit emits produce produces \
     overwrite overwrites persist persists store stores export exports",
);
static UPDATE: Words = Words::exactly("append appends appended update updates add adds record records");
static READ: Words =
    Words::exactly("read reads load loads parse parses consume consumes check checks look looks consult");
/// Beside one of these, writing spares what is there: "if it does not exist", "at the end of".
static SPARING: Words =
    Words::exactly("exist exists existing missing absent end entry row keeping preserving");
static REMOVE: Words = Words::exactly("remove removes delete deletes");
/// After these a word is a verb. After others it may be a noun, as in "the last update".
static BEFORE_VERB: Words = Words::exactly(
    "to will must should always also first then now it which that is are be you skill agent command",
);
/// A path after one of these is where something is explained, or what is left alone.
static POINTS: Words = Words::exactly("see per defined described documented outside except");
static EXTENSION: Words = Words::exactly(
    "md mdx txt json jsonl yaml yml toml csv tsv xml html sarif sql log lock pdf png svg patch diff \
     proto graphql tf parquet ipynb pptx docx xlsx db sqlite",
);
/// Files that every project has, by their name up to the first dot.
static EVERYDAY_FILE: Words = Words::exactly(
    "readme claude agents gemini changelog contributing license security package package-lock tsconfig \
     cargo pyproject go docker-compose compose pom composer settings plugin marketplace hooks mcp yarn \
     pnpm-lock poetry uv memory ci openapi",
);
/// Names that say nothing without a folder of their own.
static VAGUE_FILE: Words = Words::any_form(
    "state metadata config index data output input result file example manifest response request value \
     test temp tmp log out report summary analysis finding context note schema",
);
static EVERYDAY_FOLDER: Words = Words::exactly(
    "src lib app apps docs doc test tests spec dist build out output target bin tmp temp var etc usr public \
     static config packages components node_modules vendor .git .github workflows .claude .claude-plugin \
     .vscode skills agents commands hooks plugins rules ~ api",
);
/// Folders and files that ship inside a skill, so the same path in two skills is two files.
static BUNDLED: Words =
    Words::exactly("references reference resources assets scripts templates examples .. path");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum Access {
    /// Whatever was there is lost.
    #[strum(to_string = "writes")]
    Write,
    #[strum(to_string = "updates")]
    Update,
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

impl Touch {
    pub fn cite(&self, member: &Member, basis: Basis) -> Evidence {
        let claim = format!("{} {} `{}`", member.name, self.access, self.place);
        member.cite(basis, claim, self.line, self.quote.clone())
    }
}

/// What one member's text says about files.
#[derive(Default)]
pub struct Touches {
    /// The first access of each kind to each place.
    pub all: Vec<Touch>,
    /// The names of the files that it gives with a folder.
    in_folders: FxHashSet<String>,
}

impl Touches {
    pub fn of(excerpts: &[Excerpt]) -> Touches {
        let is_shell = |zone| matches!(zone, Zone::Code("bash" | "sh" | "shell" | "zsh"));
        let likely = excerpts.iter().filter(|excerpt| excerpt.zone.is_english() || is_shell(excerpt.zone));
        let (mut touches, mut seen) = (Touches::default(), FxHashSet::default());
        for token in likely.flat_map(Excerpt::tokens).filter(|token| token.text.contains(['.', '/'])) {
            let written = token.text.trim_start_matches(['@', '>']).trim_start_matches("./");
            touches.in_folders.extend(written.rsplit_once('/').map(|(_, name)| name.to_owned()));
            let Some(place) = place_of(written).filter(|_| !token.is_aside()) else { continue };
            if let Some(access) = access(&token).filter(|&access| seen.insert((place.clone(), access))) {
                touches.all.push(Touch { place, access, line: token.line, quote: token.quote() });
            }
        }
        touches
    }
}

/// Whether its text keeps coming back to a hidden folder that only its own plugin knows, such as `.pantry/`.
pub fn has_private_folder(member: &Member) -> bool {
    let words = member.document.body().split(|c: char| c.is_whitespace() || "`\"'(".contains(c));
    let is_private = |folder: &&str| {
        folder.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_alphabetic))
            && !EVERYDAY_FOLDER.has(folder)
    };
    words.filter_map(|word| Some(word.split_once('/')?.0)).filter(is_private).count() >= PRIVATE_MENTIONS
}

fn place_of(written: &str) -> Option<String> {
    let varies =
        |part: &&str| part.contains(['<', '{', '$', '*']) || part.contains("YYYY") || part.contains("NNN");
    let parts: Vec<&str> = written.split('/').collect();
    let (fixed, name) = (parts.iter().take_while(|part| !varies(part)).count(), *parts.last()?);
    let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
    let stem = stem.split('.').next().unwrap_or_default().to_lowercase();
    let everyday = |part: &&str| part.is_empty() || EVERYDAY_FOLDER.has(part);
    match &parts[..fixed] {
        // Under a variable, a path may be anywhere. A slash in front is what is left of `$(pwd)/` or `[dir]/`.
        [] | ["", ..] => None,
        [first, ..] if BUNDLED.has(first) || written.contains(':') || name.starts_with("SKILL") => None,
        [folders @ .., _] if fixed == parts.len() && EXTENSION.has(extension) => {
            // With no stem it is a bare extension, or some tool's settings.
            let is_common = stem.is_empty()
                || EVERYDAY_FILE.has(&stem)
                || VAGUE_FILE.has(&stem)
                || BUNDLED.has(&stem)
                || name == "requirements.txt";
            (!(is_common && folders.iter().all(everyday))).then(|| written.to_owned())
        }
        _ if fixed == parts.len() && !name.is_empty() => None,
        folders => {
            let folders = folders.strip_suffix(&[""]).unwrap_or(folders);
            // Any two tools may have a `results/`.
            let is_particular = folders.len() > 1 || folders[0].starts_with('.');
            (is_particular && !folders.iter().all(everyday)).then(|| folders.join("/") + "/")
        }
    }
}

fn access(token: &Token) -> Option<Access> {
    let excerpt = token.excerpt;
    // A command line shows how a program is used, and its file names are stand-ins unless they have a folder.
    if matches!(excerpt.zone, Zone::Code(_)) || token.is_argument() {
        let lead = token.text_before().trim_end_matches([' ', '"', '\'']);
        let uses = [(">>", Access::Update), (">", Access::Write), ("cat", Access::Read)];
        let access = uses.into_iter().find(|(end, _)| lead.ends_with(end)).map(|(_, access)| access);
        return access.filter(|_| token.text.trim_start_matches("./").contains('/'));
    }
    let passive = || match &token.after()[..] {
        [is, verb, ..] if is == "is" || is == "are" => of_verb(verb),
        _ => None,
    };
    let introduced = || governing(excerpt.lead_in).flatten().filter(|_| token.before().len() <= 1);
    let access = governing(token.text_before()).unwrap_or_else(|| passive().or_else(introduced));
    let is_careful = || SPARING.among(token.before().iter().chain(&words::lowered(token.text_after())));
    access.map(|access| if access == Access::Write && is_careful() { Access::Update } else { access })
}

fn of_verb(word: &str) -> Option<Access> {
    let verbs = [
        (&WRITE, Access::Write),
        (&UPDATE, Access::Update),
        (&READ, Access::Read),
        (&REMOVE, Access::Remove),
    ];
    verbs.into_iter().find(|(verbs, _)| verbs.has(word)).map(|(_, access)| access)
}

/// What `lead` says to do with the path that follows it. `Some(None)` where it says to do nothing.
fn governing(lead: &str) -> Option<Option<Access>> {
    let step = lead.rsplit([';', '|', '—']).next()?.rsplit(" then ").next()?;
    let words = words::lowered(&step.replace([',', ':'], " and "));
    let said: Vec<&str> = words.iter().map(String::as_str).filter(|word| *word != "and").collect();
    if matches!(said[..], ["outputs"] | [.., "output" | "outputs", "to"]) && !NEGATION.among(&said) {
        return Some(Some(Access::Update));
    }
    let nearest = || said.iter().rev().take(2);
    if POINTS.among(nearest()) || NEGATION.among(nearest()) {
        return Some(None);
    }
    let mut clauses = words.rsplit(|word| word == "and").scan(0, |distance, clause| {
        *distance += clause.len();
        Some((clause, *distance))
    });
    let (distance, access) = clauses.find_map(|(clause, distance)| {
        let opening = clause.iter().position(|word| word.contains(char::is_alphabetic))?;
        let is_verb =
            |&at: &usize| at == opening || BEFORE_VERB.has(&clause[at - 1]) || NEGATION.has(&clause[at - 1]);
        let mut verbs = (opening..clause.len()).rev().filter(is_verb);
        verbs.find_map(|at| Some((distance - at, of_verb(&clause[at])?)))
    })?;
    let is_denied = NEGATION.among(said.iter().rev().take(distance + 3));
    let is_source = nearest().any(|word| matches!(*word, "from" | "using" | "against" | "on"));
    Some((distance <= CUE_REACH && !is_denied).then_some(if is_source { Access::Read } else { access }))
}

/// Drops each bare name that its plugin also gives with a folder: it means that file, not one at the root.
pub fn without_shorthand(pool: &Pool, touches: Vec<Touches>) -> Vec<Vec<Touch>> {
    let own = || pool.members.iter().map(|member| member.plugin.as_str()).zip(&touches);
    let in_folders: FxHashSet<(&str, &String)> = own()
        .flat_map(|(plugin, touches)| touches.in_folders.iter().map(move |name| (plugin, name)))
        .collect();
    let kept = |(plugin, touches): (&str, &Touches)| {
        touches.all.iter().filter(|touch| !in_folders.contains(&(plugin, &touch.place))).cloned().collect()
    };
    own().map(kept).collect()
}

/// Who touches each place, less the places that are conventions.
pub fn by_place<'a>(pool: &Pool, touches: &'a [Vec<Touch>]) -> Places<'a> {
    let all = touches.iter().enumerate().flat_map(|(index, own)| own.iter().map(move |touch| (index, touch)));
    let mut places = group(all, |&(_, touch)| Some(touch.place.as_str()));
    places.retain(|_, here| {
        FxHashSet::from_iter(here.iter().map(|&(index, _)| &pool.members[index].plugin)).len() <= MOST_PLUGINS
    });
    places
}

pub type Places<'a> = BTreeMap<&'a str, Vec<(usize, &'a Touch)>>;

/// Who feeds whom through a file.
pub fn links(pool: &Pool, places: &Places) -> Vec<Link> {
    let fills = |(_, touch): &&(usize, &Touch)| matches!(touch.access, Access::Write | Access::Update);
    let mut links = Vec::new();
    for (&place, here) in places {
        let folder = place.rfind('/').map(|slash| &place[..=slash]).filter(|&folder| folder != place);
        let around = folder.and_then(|folder| places.get(folder)).into_iter().flatten();
        let supplied: FxHashSet<&String> =
            here.iter().filter(fills).map(|&(index, _)| &pool.members[index].plugin).collect();
        // A plugin that writes the file itself has no need of another's.
        let needs = |&&(index, touch): &&(usize, &Touch)| {
            touch.access == Access::Read && !supplied.contains(&pool.members[index].plugin)
        };
        for &(to, read) in here.iter().chain(around).filter(needs).take(MOST_AT_A_PLACE) {
            // Of each plugin, the one that makes the file stands for those that add to it.
            let writers = here.iter().filter(fills).filter(|&&(from, _)| pool.may_infer(from, to));
            for writers in group(writers, |&&(from, _)| Some(&pool.members[from].plugin)).into_values() {
                let maker = writers.iter().find(|(_, touch)| touch.access == Access::Write);
                let &&(from, write) = maker.unwrap_or(&writers[0]);
                let (writer, reader) = (&pool.members[from], &pool.members[to]);
                links.push(Link {
                    from,
                    to,
                    basis: Basis::File,
                    grade: Grade::Three,
                    weight: if read.place == place { 1.0 } else { 0.5 },
                    summary: format!(
                        "{} {} `{place}`, which {} reads",
                        writer.name, write.access, reader.name
                    ),
                    evidence: vec![write.cite(writer, Basis::File), read.cite(reader, Basis::File)],
                });
            }
        }
    }
    links
}
