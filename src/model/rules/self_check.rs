use crate::model::Rule;

pub const ALL: &[&Rule] = &[];
