//! Follows the rows of one file, and joins each use to its request, its result and its skill's text.

use rustc_hash::FxHashMap;

use super::markup::{self, TaggedCommand};
use super::record::{
    FailureCause, FileDigest, HashKey, Interned, Invoked, ListingShown, OriginHint, RecordedRequest,
    RecordedUse, UseShape, intern,
};
use super::row::{ContentBlock, ContentBlocks, TranscriptRow};
use crate::model::Kind;
use crate::sys::limits;

/// What an `Agent` call with no `subagent_type` starts.
const DEFAULT_AGENT: &str = "general-purpose";
/// Each tool result is searched for the ids of this many calls at most.
const MOST_UNANSWERED: usize = 64;

/// Each `usize` is an index into `uses`.
#[derive(Default)]
pub struct EventReader {
    pub digest: FileDigest,
    interned: Interned,
    uses: Vec<(RecordedUse, Invoked)>,
    /// The calls so far, by their tool ids.
    calls: FxHashMap<HashKey, usize>,
    /// The tool ids of the latest calls that have no result yet.
    pub unanswered: Vec<String>,
    /// The skill call that the next reply may give a canonical name.
    pub unattributed: Option<usize>,
    /// The command whose text or outcome may follow.
    last_typed: Option<usize>,
    /// A request `/NAME` with no tags. It ran a forking skill if a command's output follows.
    untagged: Option<(RecordedUse, Invoked)>,
    /// The newest listing of skills, and of agents.
    offered: FxHashMap<Kind, HashKey>,
    prompt: Option<HashKey>,
    /// These four describe the row in hand. One that lacks a time or a folder has that of the row before.
    row: HashKey,
    time: i64,
    working_folder: String,
    in_subagent: bool,
}

impl EventReader {
    /// `time` stands in until a row has one.
    pub fn new(time: i64) -> EventReader {
        EventReader { time, ..EventReader::default() }
    }

    /// Takes what every row has. `id` is the same in each copy of the row.
    pub fn enter(&mut self, row: &TranscriptRow, id: HashKey, in_subagent_file: bool) {
        self.row = id;
        self.in_subagent = in_subagent_file || row.is_sidechain == Some(true);
        let time = row.timestamp.as_deref().and_then(|time| time.parse::<jiff::Timestamp>().ok());
        self.time = time.map_or(self.time, |time| time.as_millisecond());
        self.digest.since = Some(self.digest.since.map_or(self.time, |since| since.min(self.time)));
        if let Some(folder) = row.cwd.as_deref().filter(|folder| folder.len() <= limits::PATH_BYTES) {
            folder.clone_into(&mut self.working_folder);
        }
        self.prompt = row.prompt_id.as_deref().map(HashKey::of).or(self.prompt);
        if !self.in_subagent {
            self.digest.conversation.get_or_insert(id);
        } else if self.digest.conversation.is_none() && self.digest.agent.is_none() {
            self.digest.agent = Some(row.agent_id.as_deref().map_or(id, HashKey::of));
            // An agent's file opens with its task, and a forking skill's with the skill's text.
            let body = row.texts().next().filter(|_| row.is_meta == Some(true));
            let body = body.filter(|text| TaggedCommand::parse(text).is_none());
            self.digest.forked = body.map(|body| (self.prompt, markup::origin_of(body)));
        }
    }

    pub fn assistant(&mut self, row: &TranscriptRow) {
        if let Some(((_, invoked), name)) =
            self.unattributed.take().map(|index| &mut self.uses[index]).zip(row.attribution_skill.as_deref())
            && (name == invoked.name || invoked.is_short_for(name))
        {
            (invoked.name, invoked.is_canonical) = (markup::excerpt(name), true);
        }
        for block in row.blocks() {
            let (kind, spelling) = match &*block.name {
                "Skill" => (Kind::Skill, block.input().and_then(|input| input.skill)),
                "Agent" | "Task" => (Kind::Agent, block.input().and_then(|input| input.subagent_type)),
                _ => continue,
            };
            let spelling = spelling.as_deref().or((kind == Kind::Agent).then_some(DEFAULT_AGENT));
            let Some((spelling, id)) = spelling.zip(block.id.as_deref()) else { continue };
            let (mut call, invoked) = self.new_use(UseShape::Called, kind, spelling);
            call.id = HashKey::of((self.row, id));
            self.calls.insert(HashKey::of(id), self.uses.len());
            self.uses.push((call, invoked));
            self.unanswered.push(id.to_owned());
            self.unanswered.drain(..self.unanswered.len().saturating_sub(MOST_UNANSWERED));
        }
    }

    pub fn user(&mut self, row: &TranscriptRow) {
        if row.blocks().iter().any(|block| block.tool_use_id.is_some()) {
            return row.blocks().iter().for_each(|block| self.result(row, block));
        }
        if row.is_meta == Some(true) {
            return self.skill_text(row);
        }
        let is_human = row.origin.as_ref().is_none_or(|origin| &*origin.kind == "human");
        if self.in_subagent || !is_human || row.is_compact_summary == Some(true) {
            return;
        }
        let Some(text) = row.texts().find(|text| markup::is_typed(text)) else { return };
        if let Some(command) = TaggedCommand::parse(text) {
            return self.command(row, &command);
        }
        self.request(row, text);
        let name = text.split_whitespace().next().filter(|word| word.starts_with('/'));
        let name = name.filter(|_| row.prompt_source.is_none());
        self.untagged = name.map(|name| self.new_use(UseShape::Typed, Kind::Skill, name));
    }

    /// A `local_command` row, which holds a command or its output.
    pub fn system(&mut self, row: &TranscriptRow) {
        if let Some(command) = row.texts().next().and_then(TaggedCommand::parse) {
            return self.command(row, &command);
        }
        self.uses.extend(self.untagged.take());
        if let Some(index) = self.last_typed.take()
            && row.command_outcome.as_ref().is_some_and(|outcome| &*outcome.kind == "disabled")
        {
            let (typed, invoked) = &mut self.uses[index];
            (typed.shape, invoked.hint) = (UseShape::Failed(FailureCause::SwitchedOff), OriginHint::Unseen);
        }
    }

    pub fn attachment(&mut self, row: &TranscriptRow) {
        let Some(listing) = markup::listing(&row.attachment) else { return };
        let (kind, listing) = (listing.kind, intern(&mut self.interned.listings, listing));
        self.offered.insert(kind, listing);
        if !self.in_subagent {
            let working_folder = self.working_folder.clone();
            self.digest.listings.push(ListingShown { id: self.row, listing, working_folder });
        }
    }

    pub fn finish(mut self) -> (FileDigest, Interned) {
        for (one, invoked) in self.uses {
            let invoked = intern(&mut self.interned.invoked, invoked);
            self.digest.uses.push(RecordedUse { invoked, ..one });
        }
        (self.digest, self.interned)
    }

    fn new_use(&self, shape: UseShape, kind: Kind, name: &str) -> (RecordedUse, Invoked) {
        let (id, time, prompt) = (self.row, self.time, self.prompt);
        let invoked = Invoked {
            kind,
            name: markup::excerpt(name.trim_start().trim_start_matches('/')),
            is_canonical: shape != UseShape::Called,
            listed_as: None,
            hint: OriginHint::Unseen,
            working_folder: self.working_folder.clone(),
        };
        (RecordedUse { id, invoked: HashKey::default(), shape, time, prompt, started: None }, invoked)
    }

    fn request(&mut self, row: &TranscriptRow, text: &str) {
        let prompt = row.prompt_id.as_deref().map_or(self.row, HashKey::of);
        (self.prompt, self.last_typed, self.untagged) = (Some(prompt), None, None);
        let requests = &mut self.digest.requests;
        if requests.len() == limits::PAST_REQUESTS {
            requests.pop_front();
        }
        requests.push_back(RecordedRequest {
            id: self.row,
            prompt,
            time: self.time,
            text: markup::excerpt(text),
        });
    }

    fn command(&mut self, row: &TranscriptRow, command: &TaggedCommand) {
        self.request(row, &format!("/{} {}", command.name.trim_start_matches('/'), command.arguments));
        let (typed, mut invoked) = self.new_use(UseShape::Typed, Kind::Skill, command.name);
        if command.is_local {
            invoked.hint = OriginHint::NoFolder;
        }
        self.last_typed = Some(self.uses.len());
        self.uses.push((typed, invoked));
    }

    /// An `isMeta` row, which may be the text of a skill that was called, typed or preloaded.
    fn skill_text(&mut self, row: &TranscriptRow) {
        let mut texts = row.texts();
        let Some(first) = texts.next() else { return };
        if let Some(command) = TaggedCommand::parse(first).filter(|command| command.is_preload) {
            let (preload, invoked) = self.new_use(UseShape::Preloaded, Kind::Skill, command.name);
            let hint = texts.next().map_or(OriginHint::Unseen, markup::origin_of);
            return self.uses.push((preload, Invoked { hint, ..invoked }));
        }
        let index = match row.source_tool_use_id.as_deref() {
            Some(id) => self.calls.get(&HashKey::of(id)).copied(),
            None => self.last_typed.filter(|&index| self.uses[index].0.prompt == self.prompt),
        };
        // A reminder or a note on a repeated call can come before the text, or after it.
        if let Some((_, invoked)) = index.map(|index| &mut self.uses[index])
            && matches!(invoked.hint, OriginHint::Unseen | OriginHint::NoFolder)
            && markup::is_typed(first)
            && !first.starts_with("(Re-invocation")
        {
            invoked.hint = markup::origin_of(first);
        }
    }

    fn result(&mut self, row: &TranscriptRow, block: &ContentBlock) {
        let Some(id) = block.tool_use_id.as_deref() else { return };
        let Some(&index) = self.calls.get(&HashKey::of(id)) else { return };
        self.unanswered.retain(|other| other != id);
        let (call, invoked) = &mut self.uses[index];
        call.prompt = self.prompt;
        if block.is_error == Some(true) {
            let error = block.content.as_ref().map_or("", ContentBlocks::text);
            let refused = row.tool_denial_kind.map(|_| FailureCause::Refused);
            call.shape = UseShape::Failed(refused.unwrap_or_else(|| markup::failure_cause(error)));
            return;
        }
        call.started = row.started_agent().as_deref().map(HashKey::of);
        if let Some(listing) = self.offered.get(&invoked.kind).map(|key| &self.interned.listings[key]) {
            listing.identify(invoked);
        }
        if invoked.kind == Kind::Skill && !invoked.is_canonical {
            self.unattributed = Some(index);
        }
    }
}
