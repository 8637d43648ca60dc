//! The ways to sort and group a list of pairs.

use std::cell::Cell;
use std::cmp::Ordering;
use std::rc::Rc;

use strum::Display;

use crate::model::Pair;
use crate::tui::widgets::{Item, List};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Order {
    /// As each list ranks its items, with no groups.
    #[default]
    Ranked,
    #[strum(to_string = "kind of built-in")]
    Kind,
    BuiltIn,
    Plugin,
    Verdict,
}

/// A list's order, which its rows look at too: they leave out what a heading says.
pub type SharedOrder = Rc<Cell<Order>>;

pub trait Paired: Item + Sized {
    /// The orders that its list offers.
    const ORDERS: &[Order];

    fn pair(&self) -> &Pair;

    fn verdict(&self) -> &str {
        ""
    }

    /// The order within a group.
    fn rank(&self, other: &Self) -> Ordering;
}

impl Order {
    pub fn next<T: Paired>(self) -> Order {
        T::ORDERS.iter().copied().skip_while(|&order| order != self).nth(1).unwrap_or_default()
    }

    /// Whether it takes a component's pairs apart.
    pub fn is_by_pair(self) -> bool {
        matches!(self, Order::Kind | Order::BuiltIn)
    }

    pub fn apply<T: Paired>(self, list: &mut List<T>) {
        let group: fn(&T) -> Option<&str> = match self {
            Order::Kind => |item| Some(item.pair().class.heading()),
            Order::Ranked => |_| None,
            Order::BuiltIn => |item| Some(&item.pair().native),
            Order::Plugin => |item| Some(&item.pair().component.plugin),
            Order::Verdict => |item| Some(item.verdict()),
        };
        let groups = |a: &T, b: &T| {
            if self == Order::Kind { a.pair().class.cmp(&b.pair().class) } else { group(a).cmp(&group(b)) }
        };
        list.arrange(|a, b| groups(a, b).then_with(|| a.rank(b)), group);
    }
}

impl<T: Paired> List<T> {
    pub fn chosen_pairs(&self) -> Vec<Pair> {
        self.chosen().into_iter().map(|item| item.pair().clone()).collect()
    }
}
