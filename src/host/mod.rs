//! What a program loads from a disk.

pub mod claude;
pub mod loaded;
