use color_eyre::Result;

use crate::ops::Workspace;
use crate::tui::tabs::Tab;
use crate::tui::tabs::findings::{Audit, Audited, Findings};

#[derive(Clone, Default, PartialEq)]
struct Bake;

impl Audit for Bake {
    const TITLE: &str = "Bake";
    type Extra = ();

    fn run(&self, _workspace: &Workspace) -> Result<Audited<()>> {
        color_eyre::eyre::bail!("not built yet")
    }
}

pub fn tab() -> Box<dyn Tab> {
    Box::new(Findings::<Bake>::default())
}
