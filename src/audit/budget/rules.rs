//! The rules of the listing budget.

use crate::model::{Rule, Severity};

pub const ALL: &[&Rule] = &[&LISTING_OVER_BUDGET, &SMALL_WINDOW, &ENTRY_OVER_CAP, &STALE_BUDGET_CAVEAT];

pub const LISTING_OVER_BUDGET: Rule = Rule {
    id: "listing-over-budget",
    severity: Severity::Warning,
    summary: "The skill listing does not fit its share of the context window",
    cause: "Claude Code keeps every name and drops whole descriptions. It grants them to the most used skills first, wherever one still fits. A skill listed by name only is rarely picked by the model. In a repository each plugin is measured alone, and has a finding only where its entries outweigh the built-ins.",
    fix: "Shorten the largest descriptions, set `disable-model-invocation: true` on skills that only people run, or raise `skillListingBudgetFraction`.",
    confirmed_on: Some("Claude Code 2.1.358"),
    ..Rule::TO_FIX
};

pub const SMALL_WINDOW: Rule = Rule {
    id: "small-window",
    severity: Severity::Note,
    summary: "The skill listing fits, and would not on a model with a 200k-token window",
    cause: "The budget is a share of the model's window. Claude 3 to 4.6 have 8,000 characters, and Claude Code's own skills take most of those.",
    fix: "Nothing, unless such a model is in use. `skillvet budget --window 200k` shows its listing.",
    confirmed_on: Some("Claude Code 2.1.358"),
    ..Rule::TO_FIX
};

pub const ENTRY_OVER_CAP: Rule = Rule {
    id: "entry-over-cap",
    severity: Severity::Warning,
    summary: "A description is cut in the skill listing",
    cause: "Claude Code joins `description` and `when_to_use` and cuts the result at `skillListingMaxDescChars`, 1,536 by default. The model never sees the rest, and no phrase can be baked into it.",
    fix: "Shorten `description` and `when_to_use`, and move the detail into the body.",
    confirmed_on: Some("Claude Code 2.1.358"),
    ..Rule::TO_FIX
};

pub const STALE_BUDGET_CAVEAT: Rule = Rule {
    id: "stale-budget-caveat",
    severity: Severity::Note,
    summary: "A ruling's `budget_caveat` no longer matches the listing",
    cause: "The flag tells a reader that a baked phrase may never reach the model. `apply` sets it from the listing of the ruling's plugin, installed alone under the default limits, and the listing has since crossed the budget one way or the other. skillvet 0.1.0 set it by too small a budget.",
    fix: "Run `skillvet apply --caveats`, which changes no skill.",
    ..Rule::TO_FIX
};
