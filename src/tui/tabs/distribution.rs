use color_eyre::Result;

use crate::ops::Workspace;
use crate::tui::tabs::Tab;
use crate::tui::tabs::findings::{Audit, Audited, Findings};

#[derive(Clone, Default, PartialEq)]
struct Distribution;

impl Audit for Distribution {
    const TITLE: &str = "Distribution";
    type Extra = ();

    fn run(&self, _workspace: &Workspace) -> Result<Audited<()>> {
        color_eyre::eyre::bail!("not built yet")
    }
}

pub fn tab() -> Box<dyn Tab> {
    Box::new(Findings::<Distribution>::default())
}
