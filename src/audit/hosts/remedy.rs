//! The edit that ends each trouble.

use super::trouble::{Occurrence, Trouble, Unseen, Way};
use crate::bake::portable;
use crate::host::others::{
    self, GapCause, HostRefusal, HostSkill, POLICY_FILE, PluginGap, PluginRefusal, RefusalCause,
};
use crate::host::shape::Problem;
use crate::model::{Document, Flaw, Host, Hosts, Kind};
use crate::sys::text;

pub fn fix_command(hosts: &Hosts) -> String {
    format!("skillvet distribution {} --fix", hosts.flag())
}

/// The file as `--fix` would leave it, if the host would then have no such objection.
fn cure(host: Host, skill: &HostSkill, refusal: &HostRefusal) -> Option<Document> {
    let mended = portable::mended(skill.document.as_ref()?, skill.kind)?;
    let left = others::judge(others::table(host), &mended, skill.kind, &skill.own_name()).err();
    left.is_none_or(|left| left.cause.code() != refusal.cause.code()).then_some(mended)
}

pub fn of_refusal(host: Host, skill: &HostSkill, refusal: &HostRefusal) -> String {
    let rewritten = || portable::rewritten_lines(skill.document.as_ref()?, &cure(host, skill, refusal)?);
    match &refusal.cause {
        RefusalCause::Unreadable(_) => "Make it a text file that can be read.".to_owned(),
        RefusalCause::Link => "Link the skill's folder in place of its file, or copy the file.".to_owned(),
        RefusalCause::TooLarge(_) => "Move most of its text into other files of the skill.".to_owned(),
        RefusalCause::ByteOrderMark => "Save the file as UTF-8 without a byte-order mark.".to_owned(),
        RefusalCause::NotUtf8 => Flaw::Utf16.remedy().to_owned(),
        RefusalCause::Flawed(flaw @ Flaw::Yaml { .. }) => {
            rewritten().unwrap_or_else(|| flaw.remedy().to_owned())
        }
        RefusalCause::Flawed(flaw) => flaw.remedy().to_owned(),
        RefusalCause::Field(mismatch)
            if mismatch.key() == "name" && !matches!(mismatch.problem, Problem::Expected(_)) =>
        {
            format!("Add the line `name: {}` to the frontmatter.", skill.own_name())
        }
        RefusalCause::Field(mismatch) => rewritten().unwrap_or_else(|| mismatch.remedy("the frontmatter")),
    }
}

pub fn of_gap(gap: &PluginGap) -> String {
    let advice = match &gap.cause {
        GapCause::Marketplace(mismatch) | GapCause::Plugin(PluginRefusal::Field(mismatch)) => {
            return mismatch.remedy(&text::file_name(&gap.file));
        }
        GapCause::MarketplaceNotJson | GapCause::Plugin(PluginRefusal::NotJson) => {
            "Save the file as JSON in UTF-8, without a byte-order mark."
        }
        GapCause::Plugin(PluginRefusal::Source | PluginRefusal::NoFolder) => {
            "Write each `source` as ./PATH from the root, with no `pluginRoot`."
        }
        GapCause::Plugin(PluginRefusal::NoManifest) => "Add a `description` to the plugin's entry.",
        GapCause::Plugin(PluginRefusal::OtherName) => {
            "Give the plugin one `name` in plugin.json and in its entry."
        }
        GapCause::Unreached(_) => {
            "Keep each skill in a real folder skills/NAME/ of its plugin. Or list all their folders under `skills` in plugin.json, each as ./PATH, and `./skills` among them."
        }
    };
    advice.to_owned()
}

fn is_mechanical_for_codex(one: &Occurrence) -> bool {
    one.host == Host::Codex && one.skill.is_some_and(|skill| skill.kind == Kind::Skill)
}

impl Occurrence<'_> {
    /// Whether `distribution --fix` has an edit for it.
    pub fn is_mechanical(&self) -> bool {
        match (self.trouble, self.skill) {
            _ if self.way == Way::Installed => false,
            (Trouble::Refused(refusal), Some(skill)) => cure(self.host, skill, refusal).is_some(),
            (Trouble::RunsUserOnly, _) => is_mechanical_for_codex(self),
            _ => false,
        }
    }

    /// What a person does about it.
    pub fn remedy(&self) -> String {
        let advice = match (self.trouble, self.skill) {
            (Trouble::Refused(refusal), Some(skill)) => return of_refusal(self.host, skill, refusal),
            (Trouble::Gap(gap), _) => return of_gap(gap),
            (Trouble::RunsUserOnly, _) if is_mechanical_for_codex(self) => {
                return format!(
                    "For Codex, set `policy.allow_implicit_invocation` to false in {POLICY_FILE}, in the skill's folder."
                );
            }
            (Trouble::RunsUserOnly, _) => {
                "Where the skill cannot be kept from the model, have it ask before it acts, and accept this finding."
            }
            (Trouble::Renamed(listed), _) if listed.stray_namespace.is_some() => {
                "Keep the skill in skills/NAME/ of its plugin, so that no plugin.json is installed with it; or tell people the longer name."
            }
            (Trouble::Unseen(Unseen::NamesOnly), _) => "Give each skill a `name` that says what it is for.",
            (Trouble::Unseen(Unseen::OverBudget), _) => {
                "Shorten the descriptions, or install only the skills that are needed. SKILL_CHAR_BUDGET raises the limit."
            }
            (Trouble::Unseen(Unseen::NoDescription), _) => "Add a `description` to the frontmatter.",
            (Trouble::Unseen(Unseen::WhenToUse), _) => "Move what `when_to_use` says into `description`.",
            (Trouble::Unseen(Unseen::CutAtComment), _) => "Put the value of `description` in quotes.",
            _ => self.rule().fix,
        };
        advice.to_owned()
    }
}
