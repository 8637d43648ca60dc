//! Work that goes on in the background, while keys are answered.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;

use color_eyre::Result;
use color_eyre::eyre::eyre;

use super::events::{Event, Message};

/// What a job says of itself while it runs.
pub struct JobStatus(Mutex<String>);

impl JobStatus {
    pub fn say(&self, doing: impl Into<String>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = doing.into();
    }
}

/// The result of a job, once it has one. Dropping this abandons the result.
pub struct Task<T>(Receiver<Result<T>>);

impl<T> Task<T> {
    /// `Some` exactly once. The screen refreshes when a job ends, so ask then.
    pub fn take(&self) -> Option<Result<T>> {
        self.0.try_recv().ok()
    }
}

pub struct Jobs {
    wake: Sender<Message>,
    running: Vec<Weak<JobStatus>>,
    /// Those that nobody waits for, and that the status line leaves out.
    quiet: Vec<Weak<JobStatus>>,
}

impl Jobs {
    pub fn new(wake: Sender<Message>) -> Jobs {
        Jobs { wake, running: Vec::new(), quiet: Vec::new() }
    }

    /// Runs `work` on its own thread, and shows `doing` meanwhile.
    pub fn spawn<T: Send + 'static>(
        &mut self,
        doing: &str,
        work: impl FnOnce(&JobStatus) -> Result<T> + Send + 'static,
    ) -> Task<T> {
        Jobs::start(&mut self.running, self.wake.clone(), doing, work)
    }

    /// Runs `work` unseen, on half the cores. It has its own pool, or a key's work would queue behind it.
    pub fn spawn_quietly<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Task<T> {
        Jobs::start(&mut self.quiet, self.wake.clone(), "A background audit", |_| {
            let threads = rayon::current_num_threads().div_ceil(2);
            rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(work)
        })
    }

    pub fn is_working_quietly(&self) -> bool {
        self.quiet.iter().any(|job| job.strong_count() > 0)
    }

    fn start<T: Send + 'static>(
        listed: &mut Vec<Weak<JobStatus>>,
        wake: Sender<Message>,
        doing: &str,
        work: impl FnOnce(&JobStatus) -> Result<T> + Send + 'static,
    ) -> Task<T> {
        let (progress, doing) = (Arc::new(JobStatus(Mutex::new(doing.to_owned()))), doing.to_owned());
        listed.retain(|job| job.strong_count() > 0);
        listed.push(Arc::downgrade(&progress));
        let (done, result) = mpsc::channel();
        thread::spawn(move || {
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(&progress))).unwrap_or_else(|panic| {
                let message = panic.downcast_ref::<String>().map(String::as_str);
                let message = message.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
                Err(eyre!("{doing} hit a bug in skillvet ({message}); please report it"))
            });
            drop(progress);
            let _ = done.send(outcome);
            let _ = wake.send(Message::Event(Event::Wake));
        });
        Task(result)
    }

    /// What the newest of the running jobs is doing.
    pub fn doing(&self) -> Option<String> {
        let newest = self.running.iter().rev().find_map(Weak::upgrade)?;
        Some(newest.0.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }
}
