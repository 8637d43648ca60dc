//! The ways to sort and group a list of pairs.

use std::cell::Cell;
use std::cmp::Ordering;
use std::rc::Rc;

use strum::Display;

use crate::model::Pair;
use crate::tui::action::Action;
use crate::tui::widgets::{Browse, Item, List};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Order {
    #[default]
    Lane,
    Score,
    Surface,
    Plugin,
    Verdict,
}

/// A list's order, which its rows look at too: they name their lane unless a heading does.
pub type SharedOrder = Rc<Cell<Order>>;

pub trait Paired: Item + Sized {
    /// The orders that its list offers.
    const ORDERS: &[Order];

    fn pair(&self) -> &Pair;

    fn lane_heading(&self) -> &str {
        self.pair().class.heading()
    }

    fn verdict(&self) -> &str {
        ""
    }

    /// The order within a group.
    fn rank(&self, other: &Self) -> Ordering;
}

impl Order {
    /// Puts `list` in its next order, and goes to its top.
    pub fn advance<T: Paired>(shared: &SharedOrder, list: &mut List<T>) {
        let mut from_here = T::ORDERS.iter().copied().skip_while(|&order| order != shared.get());
        shared.set(from_here.nth(1).unwrap_or_default());
        shared.get().apply(list);
        list.act(Action::Top);
    }

    pub fn apply<T: Paired>(self, list: &mut List<T>) {
        let group: fn(&T) -> Option<&str> = match self {
            Order::Lane => |item| Some(item.lane_heading()),
            Order::Score => |_| None,
            Order::Surface => |item| Some(&item.pair().native),
            Order::Plugin => |item| Some(&item.pair().component.plugin),
            Order::Verdict => |item| Some(item.verdict()),
        };
        let groups = |a: &T, b: &T| {
            if self == Order::Lane { a.pair().class.cmp(&b.pair().class) } else { group(a).cmp(&group(b)) }
        };
        list.arrange(|a, b| groups(a, b).then_with(|| a.rank(b)), group);
    }
}

impl<T: Paired> List<T> {
    pub fn chosen_pairs(&self) -> Vec<Pair> {
        self.chosen().into_iter().map(|item| item.pair().clone()).collect()
    }
}
