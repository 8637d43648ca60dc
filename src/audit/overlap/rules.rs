//! The rules of the overlap gate.

use crate::model::{Rule, Severity};

pub const ALL: &[&Rule] =
    &[&NEW_OVERLAP, &RESURFACED_DISMISSAL, &RECHECK_DUE, &ORPHANED_DISMISSAL, &ORPHANED_SEED];

pub const NEW_OVERLAP: Rule = Rule {
    id: "new-overlap",
    severity: Severity::Error,
    summary: "A skill, agent or command of yours may do the job of a built-in, and nobody has ruled on it",
    cause: "The pair is seeded, shares a name, or scores at or over the threshold. The model picks between the two by their descriptions alone, so either may run. Under `fail_threshold`, a pair that only scores is a note.",
    fix: "Rule on the pair or dismiss it in `skillvet review`. To start from today's state, run `skillvet init --backlog`.",
    ..Rule::TO_FIX
};

pub const RESURFACED_DISMISSAL: Rule = Rule {
    id: "resurfaced-dismissal",
    severity: Severity::Error,
    summary: "A dismissed pair has been reworded",
    cause: "A dismissal holds for the two texts that it was made on, and one of them has changed by more than case, punctuation or filler words.",
    fix: "Dismiss the pair again or rule on it in `skillvet review`.",
    ..Rule::TO_FIX
};

pub const RECHECK_DUE: Rule = Rule {
    id: "recheck-due",
    severity: Severity::Error,
    summary: "A ruling rests on something that has changed",
    cause: "The built-in or your component was removed, renamed, reclassified or reworded, or its markers or invocability changed. Whether the ruling still holds is your call.",
    fix: "Re-verify, change, re-point, retire or delete the ruling in `skillvet review`.",
    ..Rule::TO_FIX
};

pub const ORPHANED_DISMISSAL: Rule = Rule {
    id: "orphaned-dismissal",
    severity: Severity::Note,
    summary: "A dismissal names something that is gone",
    cause: "Its built-in is not in the inventory, or its component is not in the repository. It hides nothing.",
    fix: "Delete or re-point it on the Rulings tab of `skillvet review`.",
    ..Rule::TO_FIX
};

pub const ORPHANED_SEED: Rule = Rule {
    id: "orphaned-seed",
    severity: Severity::Note,
    summary: "A seeded pair names a component that the repository does not hold",
    cause: "The component was renamed or removed, or the pair has a typing mistake. Nobody can rule on it.",
    fix: "Correct the pair in the pairs file, or remove it.",
    ..Rule::TO_FIX
};
