//! Shows "Working…" while the loop is too busy to draw, whatever it is busy with.
//!
//! The loop starts the clock when it wakes and stops it when its frame is ready. In between, and only
//! then, the watchdog's thread may write to one line of the terminal.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

/// How often a spinner turns.
pub const TICK: Duration = Duration::from_millis(100);

/// Work that ends sooner shows nothing, so quick keys do not flicker.
const QUICK: Duration = Duration::from_millis(60);

pub fn spinner(elapsed: Duration) -> char {
    const FRAMES: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];
    FRAMES[(elapsed.as_millis() / TICK.as_millis()) as usize % FRAMES.len()]
}

#[derive(Default)]
struct Clock {
    started: Option<Instant>,
    /// How many times the line has been shown since then.
    shown: u32,
}

pub struct Watchdog(Arc<(Mutex<Clock>, Condvar)>);

impl Watchdog {
    /// `show` puts a line on the terminal. The thread sleeps for as long as the clock is stopped.
    pub fn spawn(show: fn(&str)) -> io::Result<Watchdog> {
        let shared = Arc::default();
        let watched = Watchdog(Arc::clone(&shared));
        thread::Builder::new().name("watchdog".into()).spawn(move || watched.watch(show))?;
        Ok(Watchdog(shared))
    }

    /// Does nothing if the clock is running.
    pub fn start(&self) {
        self.clock().started.get_or_insert_with(Instant::now);
        self.0.1.notify_one();
    }

    /// Says whether the line was shown. Once this returns, the thread writes nothing more.
    pub fn stop(&self) -> bool {
        std::mem::take(&mut *self.clock()).shown > 0
    }

    fn clock(&self) -> MutexGuard<'_, Clock> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn watch(&self, show: fn(&str)) {
        let (mut clock, woken) = (self.clock(), &self.0.1);
        loop {
            let due = QUICK + TICK * clock.shown;
            clock = match clock.started.map(|started| started.elapsed()) {
                None => woken.wait(clock).unwrap_or_else(PoisonError::into_inner),
                Some(elapsed) if elapsed < due => {
                    woken.wait_timeout(clock, due - elapsed).unwrap_or_else(PoisonError::into_inner).0
                }
                Some(elapsed) => {
                    show(&format!(" {} Working… {:.1} s", spinner(elapsed), elapsed.as_secs_f64()));
                    clock.shown = 1 + (elapsed - QUICK).div_duration_f64(TICK) as u32;
                    clock
                }
            };
        }
    }
}
