//! Everything that a key can mean. An action's comment is its line in the help and in the manual.

use strum::{Display, EnumMessage, EnumString, VariantArray};

use crate::model::Verdict;
use crate::ops::Workspace;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, EnumMessage, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Action {
    /// Show the keys that work here, and then the glossary
    Help,
    /// Quit, with a summary of what you changed
    Quit,
    /// Go to the next tab
    NextTab,
    /// Go to the previous tab
    PreviousTab,
    /// Undo the last change, in every file that it touched
    Undo,
    /// Redo what was undone
    Redo,
    /// Make a git commit of the files that you changed here
    #[strum(message = "commit")]
    GitCommit,
    /// Show what `skillvet check` would fail on
    Check,
    /// Ask why a skill ran: list the contenders for a request
    #[strum(message = "why did that run?")]
    Why,
    /// Switch between this repository and what is installed
    #[strum(message = "repo/installed")]
    Source,
    /// See what the installed Claude Code changed, and save its list of built-ins
    Pin,
    /// Read every file again
    Reload,
    /// Suspend to the shell
    Suspend,
    /// Draw the screen again
    Redraw,

    /// Move down
    Down,
    /// Move up
    Up,
    /// Move down a page
    PageDown,
    /// Move up a page
    PageUp,
    /// Go to the top
    Top,
    /// Go to the bottom
    Bottom,
    /// Scroll the detail down
    ScrollDown,
    /// Scroll the detail up
    ScrollUp,
    /// Filter the list as you type
    Filter,
    /// Open the detail at full size, or jump to what it is about
    Open,
    /// Go back; in a list, clear the marks and then the filter
    Back,
    /// Read the whole file
    #[strum(message = "read")]
    ReadFile,
    /// Open the file in $EDITOR
    EditFile,
    /// Rename the skill, agent or command, and carry its rulings along
    Rename,
    /// Turn the skill or its plugin off in Claude Code's settings, or on again
    #[strum(message = "turn off/on")]
    Switch,

    /// Rule that the job should go to the built-in
    PreferNative,
    /// Rule that yours is clearly better
    PreferOurs,
    /// Rule that they do different jobs
    Complementary,
    /// Rule that the built-in covers all of yours
    Superseded,
    /// Rule that it is too early to say
    Defer,
    /// Dismiss it, or all that are marked, as no overlap
    Dismiss,
    /// Skip it for now; nothing is recorded
    Skip,
    /// Mark or unmark it
    Mark,
    /// Mark or unmark all that are listed
    MarkAll,
    /// Sort and group another way
    Sort,
    /// Show or hide the weaker matches
    #[strum(message = "weaker")]
    LongTail,
    /// Add a pair that the queue missed
    #[strum(message = "add")]
    AddPair,
    /// Switch between ranking by words and by the optional sentence model
    Model,
    /// Show or hide the details
    #[strum(message = "details")]
    Evidence,

    /// Edit its fields
    Edit,
    /// Mark it, or all that are marked, as verified today
    #[strum(message = "re-verify")]
    Reverify,
    /// Re-verify every listed ruling whose two sides are unchanged
    #[strum(message = "all unchanged")]
    ReverifyUnchanged,
    /// Take the ruling back and decide again
    Reopen,
    /// Delete it, or all that are marked
    Delete,
    /// Move the ruling to another skill, agent or command
    #[strum(message = "re-point")]
    Repoint,
    /// Retire a superseded skill; the ruling stays
    Retire,
    /// Add a line of the Claude Code docs to the ruling's evidence
    Cite,
    /// Write the Markdown page that lists the rulings again
    #[strum(message = "regenerate page")]
    Regenerate,

    /// Record that the finding is intended
    Accept,
    /// Show the tab's list another way
    #[strum(message = "other list")]
    View,
    /// Write (bake) the plugin's verdicts into its skills
    #[strum(message = "write")]
    Apply,
    /// Rewrite skillvet's text in the plugin's skills in today's wording
    Rewrite,
    /// Bump the versions of the plugins that changed
    Bump,
    /// Take the next step of a sweep, which writes and bumps every plugin in turn
    Sweep,
    /// Choose the context window that the budget is for
    Window,
    /// Ask whether a name is free, and what runs when it is typed
    #[strum(message = "name?")]
    AskName,
    /// Add your own sentence to one of the descriptions that compete
    #[strum(message = "add a sentence")]
    AddSentence,
    /// Run the real installers and compare
    Verify,
    /// Add missing quotes, or make another edit that is safe for every host
    Fix,
    /// Accept the suggested pair
    Keep,
    /// Dismiss the suggested pair, with a reason
    Reject,
    /// Save the scan
    Save,

    /// Check the form and show what would change
    #[strum(message = "review")]
    Submit,
    /// Go to the next field
    #[strum(message = "next")]
    NextField,
    /// Go to the previous field
    PreviousField,
    /// Recall an earlier text for this field
    Recall,
    /// Edit this field in $EDITOR
    #[strum(message = "$EDITOR")]
    EditText,
    /// Go ahead
    Yes,
    /// Do not go ahead
    No,
}

impl Action {
    pub const EVERYWHERE: &[Action] = &[
        Action::Help,
        Action::Quit,
        Action::NextTab,
        Action::PreviousTab,
        Action::Undo,
        Action::Redo,
        Action::GitCommit,
        Action::Check,
        Action::Why,
        Action::Source,
        Action::Pin,
        Action::Reload,
    ];

    /// These work in a text field too.
    pub const TERMINAL: &[Action] = &[Action::Suspend, Action::Redraw];

    pub const MOVES: &[Action] =
        &[Action::Down, Action::Up, Action::PageDown, Action::PageUp, Action::Top, Action::Bottom];

    pub const BROWSING: &[Action] = &[
        Action::Filter,
        Action::Open,
        Action::Back,
        Action::ScrollDown,
        Action::ScrollUp,
        Action::ReadFile,
        Action::EditFile,
        Action::Rename,
        Action::Switch,
    ];

    /// In the order of `Verdict`.
    pub const VERDICTS: [Action; 5] =
        [Action::PreferNative, Action::PreferOurs, Action::Complementary, Action::Superseded, Action::Defer];

    pub fn verdict(self) -> Option<Verdict> {
        Action::VERDICTS.iter().position(|&action| action == self).map(|index| Verdict::VARIANTS[index])
    }

    /// The action that means the same, and whose keys this one shares unless a config gives it its own.
    pub fn synonym(self) -> Option<Action> {
        match self {
            Action::AddSentence => Some(Action::Edit),
            Action::Fix => Some(Action::Regenerate),
            Action::Keep => Some(Action::Accept),
            Action::Reject => Some(Action::Dismiss),
            _ => None,
        }
    }

    /// Whether it applies to `workspace`. What is installed is not ours to rename or bake, and a repository has no switches.
    pub fn suits(self, workspace: &Workspace) -> bool {
        use Action::*;
        let for_authors = [Check, Pin, GitCommit, Rename, Retire, Apply, Rewrite, Bump, Sweep];
        if workspace.installed.is_none() { self != Switch } else { !for_authors.contains(&self) }
    }

    /// Whether it has nothing to do in an empty list.
    pub fn needs_selection(self) -> bool {
        use Action::*;
        let on_rulings = [Edit, Reverify, ReverifyUnchanged, Reopen, Delete, Repoint, Retire, Cite];
        self.verdict().is_some()
            || on_rulings.contains(&self)
            || [Dismiss, Skip, Mark, Sort, Evidence].contains(&self)
    }

    pub fn description(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
    }

    /// What stands beside its key at the foot of the screen.
    pub fn hint(self) -> String {
        self.get_message().map_or_else(|| self.to_string().replace('-', " "), str::to_owned)
    }

    /// Where a move takes `position` in `0..=last`; `None` for any other action.
    pub fn moved(self, position: usize, last: usize, page: usize) -> Option<usize> {
        let target = match self {
            Action::Down => position + 1,
            Action::Up => position.saturating_sub(1),
            Action::PageDown => position + page.max(1),
            Action::PageUp => position.saturating_sub(page.max(1)),
            Action::Top => 0,
            Action::Bottom => last,
            _ => return None,
        };
        Some(target.min(last))
    }
}
