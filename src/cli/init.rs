use color_eyre::Result;

use super::Exit;

#[derive(Debug, Default, clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<Exit> {
    color_eyre::eyre::bail!("not built yet")
}
