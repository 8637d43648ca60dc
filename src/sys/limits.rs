//! The most that skillvet reads. Each is far above real use, and input past one is refused at once.

const MIB: u64 = 1 << 20;

/// One skill, agent, command, config file or other text.
pub const TEXT_BYTES: u64 = 8 * MIB;
/// One store, inventory, manifest or settings file.
pub const JSON_BYTES: u64 = 64 * MIB;
pub const FRONTMATTER_BYTES: usize = 256 * 1024;
pub const YAML_DEPTH: usize = 64;
/// What one frontmatter block may grow to when its aliases are expanded.
pub const YAML_EXPANDED_BYTES: usize = 1024 * 1024;
/// No system has a file by a longer path.
pub const PATH_BYTES: usize = 4096;
/// Files and folders listed in one scan.
pub const ENTRIES: usize = 500_000;
/// All the components of one scan together.
pub const FLEET_BYTES: u64 = 1024 * MIB;
/// Folders between `skills/`, `agents/` or `commands/` and a component.
pub const FOLDER_DEPTH: usize = 8;
/// One row of a transcript. A longer one is skipped and counted.
pub const TRANSCRIPT_ROW_BYTES: u64 = 16 * MIB;
/// The requests that are kept from the newest transcripts. Uses are counted in all.
pub const PAST_REQUESTS: usize = 5_000;
