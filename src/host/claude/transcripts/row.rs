//! The fields of a transcript's row that skillvet reads. Confirmed on 2.1.284 and 2.1.358.

use std::fmt;
use std::ops::Deref;

use serde::de::{self, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// The types of row that say nothing of use, or only repeat what other rows say.
pub const UNNEEDED_TYPES: [&str; 24] = [
    "agent-color",
    "agent-name",
    "agent-setting",
    "ai-title",
    "api-request",
    "api-request-blob",
    "api-request-route",
    "api-request-shape",
    "atis-latch",
    "call-started",
    "content-replacement",
    "cost-state",
    "custom-title",
    "file-history-snapshot",
    "last-prompt",
    "mode",
    "permission-mode",
    "pr-link",
    "progress",
    "queue-operation",
    "summary",
    "tag",
    "tools-used",
    "worktree-state",
];

/// Enough of a string for the longest listing, and far less than a pasted log.
const STRING_BYTES: usize = 1 << 20;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TranscriptRow<'a> {
    pub uuid: Option<LossyText>,
    pub timestamp: Option<LossyText>,
    pub cwd: Option<LossyText>,
    pub prompt_id: Option<LossyText>,
    pub prompt_source: Option<IgnoredAny>,
    pub agent_id: Option<LossyText>,
    pub is_sidechain: Option<bool>,
    pub is_meta: Option<bool>,
    pub is_compact_summary: Option<bool>,
    pub origin: Option<Kinded>,
    #[serde(rename = "sourceToolUseID")]
    pub source_tool_use_id: Option<LossyText>,
    pub attribution_skill: Option<LossyText>,
    pub tool_denial_kind: Option<IgnoredAny>,
    pub command_outcome: Option<Kinded>,
    pub message: RowMessage,
    /// A system row has its text here, and no message.
    pub content: Option<ContentBlocks>,
    pub attachment: Attachment,
    /// An object whose shape depends on the tool, or a string after a failure.
    #[serde(borrow)]
    tool_use_result: Option<&'a RawValue>,
}

impl TranscriptRow<'_> {
    pub fn blocks(&self) -> &[ContentBlock] {
        self.message.content.as_ref().or(self.content.as_ref()).map_or(&[], |blocks| &blocks.0)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.blocks().iter().filter_map(|block| block.text.as_deref())
    }

    /// The subagent that ran for the call whose result this is.
    pub fn started_agent(&self) -> Option<LossyText> {
        serde_json::from_str::<TranscriptRow>(self.tool_use_result?.get()).ok()?.agent_id
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Kinded {
    pub kind: LossyText,
}

#[derive(Default, Deserialize)]
pub struct RowMessage {
    content: Option<ContentBlocks>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Attachment {
    pub r#type: LossyText,
    pub names: Vec<LossyText>,
    pub content: Option<ContentBlocks>,
    pub added_types: Vec<LossyText>,
    pub built_in_types: Vec<LossyText>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ContentBlock {
    pub text: Option<LossyText>,
    /// These three are a call's.
    pub id: Option<LossyText>,
    pub name: LossyText,
    input: Option<Box<RawValue>>,
    /// These three are a result's.
    pub tool_use_id: Option<LossyText>,
    pub is_error: Option<bool>,
    pub content: Option<ContentBlocks>,
}

impl ContentBlock {
    /// Parsed only on demand, as another tool may give these fields another shape.
    pub fn input(&self) -> Option<CallInput> {
        serde_json::from_str(self.input.as_ref()?.get()).ok()
    }
}

#[derive(Deserialize)]
pub struct CallInput {
    pub skill: Option<LossyText>,
    pub subagent_type: Option<LossyText>,
}

/// A list of blocks. A plain string stands for one block of text.
pub struct ContentBlocks(Vec<ContentBlock>);

impl ContentBlocks {
    pub fn text(&self) -> &str {
        self.0.iter().find_map(|block| block.text.as_deref()).unwrap_or_default()
    }
}

/// A string that may hold half of a surrogate pair, as JavaScript writes when it cuts an emoji in two.
#[derive(Default, PartialEq)]
pub struct LossyText(String);

impl Deref for LossyText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'de> Deserialize<'de> for LossyText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<LossyText, D::Error> {
        deserializer.deserialize_bytes(TextVisitor)
    }
}

impl<'de> Deserialize<'de> for ContentBlocks {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<ContentBlocks, D::Error> {
        // Asked for bytes, `serde_json` takes any string, and also a list.
        deserializer.deserialize_bytes(BlocksVisitor)
    }
}

struct TextVisitor;

impl Visitor<'_> for TextVisitor {
    type Value = LossyText;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<LossyText, E> {
        let kept = &bytes[..bytes.len().min(STRING_BYTES)];
        Ok(LossyText(encoding_rs::UTF_8.decode_without_bom_handling(kept).0.into_owned()))
    }
}

struct BlocksVisitor;

impl<'de> Visitor<'de> for BlocksVisitor {
    type Value = ContentBlocks;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string or a list of blocks")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<ContentBlocks, E> {
        let text = Some(TextVisitor.visit_bytes(bytes)?);
        Ok(ContentBlocks(vec![ContentBlock { text, ..ContentBlock::default() }]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, blocks: A) -> Result<ContentBlocks, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(blocks)).map(ContentBlocks)
    }
}
