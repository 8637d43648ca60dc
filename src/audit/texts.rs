//! Surfaces and components as the texts that are ranked.
