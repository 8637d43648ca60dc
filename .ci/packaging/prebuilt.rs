//! Stands in for cargo, so that maturin packs a binary that is already built. maturin has no option for that.
//!
//! Asked to compile, it prints `PREBUILT_MESSAGE`: what cargo says when a binary is ready. The rest goes to cargo.

use std::env;
use std::error::Error;
use std::process::{Command, ExitCode};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    if env::args_os().nth(1).is_some_and(|verb| verb == "rustc") {
        println!("{}", env::var("PREBUILT_MESSAGE")?);
        return Ok(ExitCode::SUCCESS);
    }
    let status = Command::new("cargo").args(env::args_os().skip(1)).env_remove("CARGO").status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
