//! `disable` and `enable`, on a home and a project.

#[path = "../support/mod.rs"]
mod support;

// The tests of `collisions` use the rest of it.
#[allow(dead_code)]
#[path = "../collisions/machine.rs"]
mod machine;

mod bytes;
mod fixture;
mod levels;
mod names;
mod plugins;
mod refusals;
mod skills;
