//! What counts of use say about components that compete, and about rulings on them.

use schemars::JsonSchema;
use serde::Serialize;

use super::record::{FailedCall, Tally};
use crate::model::Verdict;
use crate::sys::text;

/// One stray run contradicts nothing.
const TELLING_RUNS: usize = 2;
/// The runs at which a side has half of the weight that use can give it.
const HALF_WEIGHT: f64 = 3.0;
const OURS: &str = "yours";
const THEIRS: &str = "the built-in";

/// The use of a component, and of a built-in that may do its job.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct PairUse {
    pub ours: Tally,
    /// Null for a built-in whose uses are not counted, such as a tool.
    pub theirs: Option<Tally>,
}

impl PairUse {
    /// What it adds to `score` in the queue: at most as much again, where both sides run often.
    pub fn lift(self, score: Option<f64>) -> f64 {
        let weight = |runs: usize| runs as f64 / (runs as f64 + HALF_WEIGHT);
        let (ours, theirs) = (self.ours.runs(), self.theirs.map_or(0, Tally::runs));
        score.unwrap_or(0.0) * (0.35 * weight(ours) + 0.15 * weight(theirs) + 0.5 * weight(ours.min(theirs)))
    }

    pub fn sentence(self) -> String {
        compared(&Vec::from_iter([(OURS, self.ours)].into_iter().chain(self.theirs.map(|it| (THEIRS, it)))))
    }

    /// A clause, if the side that `verdict` passes over is the one that runs.
    pub fn against(self, verdict: Verdict) -> Option<String> {
        let (ours, theirs) = ((OURS, self.ours), (THEIRS, self.theirs?));
        match verdict {
            Verdict::PreferNative | Verdict::Superseded => contradiction(theirs, ours),
            Verdict::PreferOurs => contradiction(ours, theirs),
            Verdict::Complementary | Verdict::Defer => None,
        }
    }
}

/// A clause, if the side that was passed over ran more often than the `preferred` one.
pub fn contradiction(preferred: (&str, Tally), passed_over: (&str, Tally)) -> Option<String> {
    let runs = passed_over.1.runs();
    (runs >= TELLING_RUNS && runs > preferred.1.runs()).then(|| compared(&[passed_over, preferred]))
}

/// `a ran 2 times, b 31; a had no description in 9 of 12 conversations`.
pub fn compared(sides: &[(&str, Tally)]) -> String {
    // A bare figure reads well only after "ran 2 times".
    let has_unit = |place: usize| sides[..place].iter().any(|(_, tally)| tally.runs() > 1);
    let runs = sides.iter().enumerate().map(|(place, (name, tally))| match has_unit(place) {
        true => format!("{name} {}", tally.runs()),
        false => format!("{name} {}", tally.ran()),
    });
    let unseen = sides.iter().filter_map(|(name, tally)| Some(format!("; {name} had {}", tally.unseen()?)));
    let runs = match sides.len() {
        several @ 2.. if sides.iter().all(|(_, tally)| tally.runs() == 0) => {
            if several == 2 { "neither ran" } else { "none of them ran" }.to_owned()
        }
        _ => Vec::from_iter(runs).join(", "),
    };
    runs + &String::from_iter(unseen)
}

impl Tally {
    pub fn ran(self) -> String {
        match self.runs() {
            0 => "never ran".to_owned(),
            1 => "ran once".to_owned(),
            runs => format!("ran {runs} times"),
        }
    }

    /// How often the model got its name alone, if ever.
    pub fn unseen(self) -> Option<String> {
        let of_all = text::count(self.offered, "conversation");
        (self.name_only > 0).then(|| format!("no description in {} of {of_all}", self.name_only))
    }

    /// All that is known, as a clause.
    pub fn in_full(self) -> String {
        let ways = [
            (self.called, "picked by the model"),
            (self.typed, "typed"),
            (self.preloaded, "loaded with an agent"),
        ];
        let ways = ways.into_iter().filter(|&(count, _)| count > 0);
        let ways = ways
            .map(|(count, way)| if count == self.runs() { way.to_owned() } else { format!("{count} {way}") });
        let ran = match self.last.filter(|_| self.runs() > 0) {
            Some(last) => format!("{} ({}), last on {last}", self.ran(), Vec::from_iter(ways).join(", ")),
            None => self.ran(),
        };
        let offered =
            (self.offered > 0).then(|| format!("on offer in {}", text::count(self.offered, "conversation")));
        let failed = (self.failed > 0).then(|| format!("{} failed", text::count(self.failed, "call")));
        Vec::from_iter([Some(ran), self.unseen().or(offered), failed].into_iter().flatten()).join("; ")
    }
}

impl FailedCall {
    pub fn sentence(&self) -> String {
        let FailedCall { name, cause, count, last } = self;
        format!("{} to `{name}` failed, last on {last}: {cause}.", text::count(*count, "call"))
    }
}
