//! `[severity]` in the repository's config: how much each rule matters there.

use std::collections::BTreeMap;

use serde::Deserialize;
use strum::VariantNames;

use crate::audit::self_check::SelfCheck;
use crate::audit::{TurnedOff, rules};
use crate::model::{Finding, Rule, Severity};
use crate::store;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Severities(BTreeMap<TunedRule, Level>);

/// A rule's id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct TunedRule(String);

impl TryFrom<String> for TunedRule {
    type Error = String;

    fn try_from(id: String) -> Result<TunedRule, String> {
        if id == "channels" || id == "hosts" {
            return Err(format!("`{id}` is no rule; move its line above the first [table] of the file"));
        }
        let rule = rules::named(&id.replace('_', "-"))?;
        if store::rules::ALL.contains(&rule) && rule.severity == Severity::Error {
            return Err(format!("`{id}` cannot be tuned, as no ruling can be saved while it stands"));
        }
        Ok(TunedRule(rule.id.into()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::EnumString, VariantNames)]
#[serde(try_from = "String")]
#[strum(serialize_all = "lowercase")]
enum Level {
    Error,
    Warning,
    Note,
    Off,
}

impl TryFrom<String> for Level {
    type Error = String;

    fn try_from(written: String) -> Result<Level, String> {
        written.parse().map_err(|_| {
            let near = similar::get_close_matches(&*written.to_lowercase(), Level::VARIANTS, 1, 0.6)
                .pop()
                .map(str::to_owned);
            let hint = near
                .map_or("write error, warning, note or off".into(), |near| format!("did you mean `{near}`?"));
            format!("there is no severity `{written}`; {hint}")
        })
    }
}

impl Severities {
    /// Gives each finding the severity that was set for its rule, and takes out those that are off.
    pub fn apply(&self, findings: &mut Vec<Finding>) -> TurnedOff {
        let mut turned_off = TurnedOff::default();
        findings.retain_mut(|finding| self.tune(finding, &mut turned_off));
        turned_off
    }

    /// An advisory stays one only as a warning: an error fails the check, and a note degrades nothing.
    pub fn apply_to_self_check(&self, check: &mut SelfCheck) {
        let SelfCheck { problems, advisories, turned_off, .. } = check;
        problems.retain_mut(|problem| self.tune(&mut problem.finding, turned_off));
        advisories.retain_mut(|problem| self.tune(&mut problem.finding, turned_off));
        problems.extend(advisories.extract_if(.., |problem| problem.finding.severity != Severity::Warning));
        problems.sort_by_key(|problem| problem.finding.severity);
    }

    pub fn is_error(&self, rule: &Rule) -> bool {
        self.level(rule) == Some(Level::Error)
    }

    pub fn is_tuned(&self, rule: &Rule) -> bool {
        self.level(rule).is_some()
    }

    pub fn is_off(&self, rule: &Rule) -> bool {
        self.level(rule) == Some(Level::Off)
    }

    /// Whether the rule was set to anything that fails no gate.
    pub fn is_lenient(&self, rule: &Rule) -> bool {
        self.level(rule).is_some_and(|level| level != Level::Error)
    }

    fn level(&self, rule: &Rule) -> Option<Level> {
        self.0.iter().find(|(tuned, _)| tuned.0 == rule.id).map(|(_, &level)| level)
    }

    /// Whether the finding stays.
    fn tune(&self, finding: &mut Finding, turned_off: &mut TurnedOff) -> bool {
        let severity = match self.level(finding.rule) {
            Some(Level::Off) => {
                turned_off.add(finding.rule.id, 1);
                return false;
            }
            // A pair under `fail_threshold` is a note, whatever its rule has.
            _ if finding.is_tuned => return true,
            None => return true,
            Some(Level::Error) => Severity::Error,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Note) => Severity::Note,
        };
        finding.tune(severity);
        true
    }
}
