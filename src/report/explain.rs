//! `distribution --explain`: the fate of every file that goes by one name.

use serde::Serialize;

use super::format::Report;
use crate::audit::distribution::{Delivery, Distribution, ExplainJson};
use crate::model::{Doc, Finding};
use crate::ops::Audited;

pub struct SkillExplanation<'a> {
    distribution: &'a Distribution,
    skills: Vec<&'a Delivery>,
    findings: Vec<Finding>,
}

impl<'a> SkillExplanation<'a> {
    /// `None` where no file goes by `typed`.
    pub fn of(audited: &'a Audited<Distribution>, typed: &str) -> Option<SkillExplanation<'a>> {
        let skills = Some(audited.audit.lookup(typed)).filter(|skills| !skills.is_empty())?;
        let is_named = |finding: &&Finding| skills.iter().any(|skill| skill.is_named_in(finding));
        let findings = audited.findings.open.iter().filter(is_named).cloned().collect();
        Some(SkillExplanation { distribution: &audited.audit, findings, skills })
    }
}

impl Report for SkillExplanation<'_> {
    fn doc(&self) -> Doc {
        let mut doc = Doc::new();
        self.skills
            .iter()
            .fold(&mut doc, |doc, skill| doc.append(self.distribution.explain(skill)).gap())
            .findings(&self.findings)
            .opt_out(&self.findings);
        doc
    }

    fn json(&self) -> impl Serialize {
        ExplainJson::of(self.distribution, &self.skills, &self.findings)
    }

    fn findings(&self) -> Vec<Finding> {
        self.findings.clone()
    }
}
