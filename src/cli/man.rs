use std::path::PathBuf;

use color_eyre::Result;
use color_eyre::eyre::WrapErr;

use super::exit::Exit;
use super::output;

/// Print the man page, or write one for every command
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet man | man -l -
  skillvet man --dir ~/.local/share/man/man1")]
pub struct Args {
    /// Write skillvet.1 and a page for each command into this folder
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
}

pub fn run(args: Args, command: clap::Command) -> Result<Exit> {
    if let Some(folder) = args.dir {
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(command, &folder))
            .wrap_err_with(|| format!("could not write to {}; check --dir", folder.display()))?;
        output::say(format_args!("wrote the pages to {}", folder.display()));
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(command).render(&mut page)?;
        output::print(&String::from_utf8_lossy(&page))?;
    }
    Ok(Exit::Ok)
}
