//! How a command ends.

use super::flags::DegradedFlag;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Ok = 0,
    /// Broken input, or a gate that failed.
    Broken = 1,
    WrongCall = 2,
    /// A pass on knowledge that is stale or partial.
    Degraded = 3,
}

impl Exit {
    pub fn degraded(flag: DegradedFlag) -> Exit {
        if flag.degraded_ok { Exit::Ok } else { Exit::Degraded }
    }

    pub fn failing_if(fails: bool) -> Exit {
        if fails { Exit::Broken } else { Exit::Ok }
    }
}
