//! What Claude Code loads from one plugin.
