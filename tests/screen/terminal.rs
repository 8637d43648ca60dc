//! The terminal comes back as it was, however the program stops.

use portable_pty::CommandBuilder;

use crate::fixture;
use crate::pty::{ENTER, Screen};
use crate::support::BINARY;

#[test]
fn a_signal_to_end_restores_the_terminal() {
    for signal in ["TERM", "HUP", "INT"] {
        let tree = fixture::bare();
        let mut screen = fixture::open(&tree);
        assert!(!screen.is_restored());
        screen.signal(signal).ends();
        assert!(
            screen.is_restored() && screen.text().contains("Nothing was changed."),
            "{signal}: {}",
            screen.text()
        );
    }
}

#[test]
fn suspending_gives_the_shell_its_terminal_and_coming_back_redraws() {
    // In the second, a parent waits for skillvet, as npx and uvx do.
    for job in [r#""$0" review"#, r#"/bin/sh -c '"$0" review; exit' "$0""#] {
        let tree = fixture::bare();
        let mut shell = CommandBuilder::new("/bin/sh");
        shell.args(["-mc", &format!("{job}; echo in the shell; read -r line; fg"), BINARY]);
        let mut screen = Screen::start(Screen::within(&tree, shell), 140, 40);
        screen.sees(" to go").press("5Half").press("\x1a").sees("in the shell");
        assert!(screen.is_restored());
        screen.press(ENTER).sees("› Reason").press(" way").sees("Half way");
    }
}
