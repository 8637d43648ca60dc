//! Text in, scored pairs out. Knows nothing of repositories.
