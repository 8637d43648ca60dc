//! Finds and starts outside programs, and ends those that are still running when skillvet ends.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{env, io};

/// The absolute path of a program given by path, or by a name on PATH.
pub fn find(program: &Path) -> Option<PathBuf> {
    let found = which::which_in(program, search_path(), env::current_dir().ok()?).ok()?;
    std::path::absolute(found).ok()
}

/// PATH without its relative entries, through which an audited repository could supply the program.
pub fn search_path() -> Option<OsString> {
    search_path_where(|_| true)
}

/// As `search_path`, and without the folders inside `tree`, which direnv and npm scripts put there.
pub fn search_path_outside(tree: &Path) -> Option<OsString> {
    search_path_where(|folder| !is_inside(folder, tree))
}

/// `None` where no folder is left, since an empty PATH means the working folder too.
fn search_path_where(wanted: impl Fn(&Path) -> bool) -> Option<OsString> {
    let path = env::var_os("PATH")?;
    let kept = env::split_paths(&path).filter(|folder| folder.is_absolute() && wanted(folder));
    env::join_paths(kept).ok().filter(|joined| !joined.is_empty())
}

/// Whether `path` leads into `tree`, a real path, once its links are followed.
pub fn is_inside(path: &Path, tree: &Path) -> bool {
    dunce::canonicalize(path).is_ok_and(|real| real.starts_with(tree))
}

/// How a program stands to the terminal, which decides how it is ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// It can use the terminal, and Ctrl-C there reaches it. It is asked to end, so that it can tidy up.
    Foreground,
    /// Nothing typed reaches it. It is killed, with all that it started.
    Background,
}

struct Children {
    running: Vec<(u32, Group)>,
    /// Set by `stop_all`, so that a job on another thread starts nothing afterwards.
    closed: bool,
}

static CHILDREN: Mutex<Children> = Mutex::new(Children { running: Vec::new(), closed: false });
static CALLER_HANDLES_SIGNALS: AtomicBool = AtomicBool::new(false);

fn children() -> MutexGuard<'static, Children> {
    CHILDREN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps a child within the reach of `stop_all`. Drop it once the child has been waited for.
pub struct Watched(u32);

impl Drop for Watched {
    fn drop(&mut self) {
        children().running.retain(|&(id, _)| id != self.0);
    }
}

pub fn start(command: &mut Command, group: Group) -> io::Result<(Child, Watched)> {
    #[cfg(unix)]
    if group == Group::Background {
        std::os::unix::process::CommandExt::process_group(command, 0);
        stop_all_on_signal();
    }
    let mut children = children();
    if children.closed {
        return Err(io::Error::other("skillvet is quitting"));
    }
    let child = command.spawn()?;
    children.running.push((child.id(), group));
    let watched = Watched(child.id());
    Ok((child, watched))
}

/// Ends every program that is still running.
pub fn stop_running() {
    children().running.iter().for_each(|&(id, group)| stop(id, group));
}

/// The same for good: none can be started afterwards.
pub fn stop_all() {
    children().closed = true;
    stop_running();
}

/// Fails harmlessly where there is nothing left to stop.
#[cfg(unix)]
pub fn stop(id: u32, group: Group) {
    use rustix::process::{Pid, Signal, kill_process, kill_process_group};
    let Some(id) = i32::try_from(id).ok().and_then(Pid::from_raw) else { return };
    let _ = match group {
        Group::Foreground => kill_process(id, Signal::TERM),
        Group::Background => kill_process_group(id, Signal::KILL),
    };
}

#[cfg(windows)]
pub fn stop(id: u32, _: Group) {
    if let Some(taskkill) = find(Path::new("taskkill")) {
        let _ = Command::new(taskkill).args(["/T", "/F", "/PID", &id.to_string()]).output();
    }
}

/// For the screen, which has a terminal to restore before it calls `stop_all` itself.
pub fn leave_signals_to_caller() {
    CALLER_HANDLES_SIGNALS.store(true, Ordering::SeqCst);
}

/// A signal that ends skillvet does not reach a program in another group, which would run on.
#[cfg(unix)]
fn stop_all_on_signal() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    static LISTENING: std::sync::Once = std::sync::Once::new();
    if CALLER_HANDLES_SIGNALS.load(Ordering::SeqCst) {
        return;
    }
    LISTENING.call_once(|| {
        let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM]) else {
            return;
        };
        std::thread::spawn(move || {
            for signal in signals.forever().filter(|_| !CALLER_HANDLES_SIGNALS.load(Ordering::SeqCst)) {
                // The list stays locked, so no other thread can carry on as if its program had failed.
                let children = children();
                children.running.iter().for_each(|&(id, group)| stop(id, group));
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    });
}

/// How long to wait for a program or a server: `SKILLVET_TIMEOUT` seconds, else `usual`.
pub fn timeout(usual: Duration) -> Duration {
    let seconds = env::var("SKILLVET_TIMEOUT").ok().and_then(|seconds| seconds.trim().parse().ok());
    let sane = seconds.filter(|seconds: &f64| *seconds > 0.0);
    sane.map_or(usual, |seconds| Duration::from_secs_f64(seconds.min(86_400.0)))
}
