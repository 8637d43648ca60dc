//! The ways in which a repository's skills reach people, and which of them a finding is about.

use schemars::JsonSchema;
use serde::Serialize;
use strum::{Display, EnumString, VariantArray};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    JsonSchema,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Channel {
    Plugins,
    Installer,
    Copy,
}

impl Channel {
    pub fn meaning(self) -> &'static str {
        match self {
            Channel::Plugins => "Claude Code's plugins, from a marketplace or a plugin.json",
            Channel::Installer => "`npx skills add`",
            Channel::Copy => "a clone, a script or an installer of your own, which copies the files",
        }
    }

    /// What follows "ships through".
    pub fn noun(self) -> &'static str {
        match self {
            Channel::Plugins => "plugins",
            Channel::Installer => "`npx skills add`",
            Channel::Copy => "copies of its files",
        }
    }

    /// The line of .skillvet.toml that names `channels`.
    pub fn setting(channels: &[Channel]) -> String {
        let quoted: Vec<String> = channels.iter().map(|channel| format!("\"{channel}\"")).collect();
        format!("channels = [{}]", quoted.join(", "))
    }
}

/// What kind of fault a finding is, which decides how sure it has to be that its channel is in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stake {
    /// A mistake whose fix costs no other channel anything. It counts unless the config rules the channel out,
    /// since anyone can point an installer at a public repository.
    Mistake,
    /// An arrangement that may suit another channel, or that costs nothing yet. It counts unless the README offers only others.
    Layout,
}

/// A finding that matters only to those who install through one of `channels`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Concern {
    pub channels: Vec<Channel>,
    pub stake: Stake,
    /// For a finding on the installer where the config names no channels: the list that would rule it out.
    pub opt_out: Option<Vec<Channel>>,
}

/// What leads up to the `Channel::setting` of an `opt_out`.
pub const OPT_OUT: &str = "If this repository does not ship through `npx skills add`, say so with this line at the \
    top of .skillvet.toml (if it does, add \"installer\" to the list):";
