//! Counts paths and cycles without visiting them, by sweeping each half of a graph and joining the halves.
//!
//! Vertices are retired in order, and retiring one chooses its edges. All that the rest of the graph can see of those
//! choices is a *state*: the degree so far of each vertex on the frontier (its *pattern*), and which path ends belong
//! together (its *pairing*). Equal states merge and add their counts.
//!
//! A cut separates the halves, as in McKay's *Knight's tours of an 8x8 chessboard* (1997). A unit is one pattern of the
//! cut, a *meeting*, and a piece is the meetings that begin alike.
//!
//! ```text
//! for each slice of the meetings that fits the memory:
//!     for each half: layer = the empty state
//!         for each vertex: layer = its choices applied to the layer, for patterns that lead to the slice
//!     for each meeting: total += weight * near count * far count, over the pairs that make one loop
//! ```
//!
//! | file | does |
//! |---|---|
//! | [`network`] | makes every question one about loops |
//! | [`frontier`], [`heuristics`], [`order`], [`course`] | find an order of the vertices, and cut it in two |
//! | [`pattern`], [`step`], [`half`] | list each half's steps |
//! | [`middle`] | numbers the meetings |
//! | [`problem`], [`run`], [`slice`](mod@slice), [`legs`] | take as many meetings together as the memory holds |
//! | [`patterns`], [`reach`] | find the patterns that lead to those |
//! | [`layer`], [`chunk`], [`sources`], [`merger`] | take the states of those patterns through a step |
//! | [`pairing`], [`wide`] | add an edge to a pairing |
//! | [`join`], [`loops`], [`dense`] | add up the pairs of states that make one loop |
//! | [`prefixes`] | keeps the first rows for the next board of a range |
//! | [`cost`], [`model`], [`probe`] | predict time, memory and the count |
//! | [`sample`] | draws random loops |
//! | [`plain`] | computes a unit with none of that |

mod chunk;
mod cost;
mod course;
mod dense;
mod frontier;
mod half;
mod heuristics;
mod join;
mod layer;
mod legs;
mod loops;
mod merger;
mod middle;
mod model;
mod network;
mod order;
mod pairing;
mod pattern;
mod patterns;
mod plain;
mod prefixes;
mod probe;
mod problem;
mod reach;
mod run;
mod sample;
mod slice;
mod sources;
mod step;
#[cfg(test)]
mod tests;
mod wide;

use std::ops::Range;

use crate::{BigUint, Isa};
pub(crate) use cost::Cost;
pub(crate) use course::Course;
use middle::Middle;
pub(crate) use network::{Edge, HUB, Network};
pub(crate) use order::{Layout, TooWide};
use pattern::Format;
pub(crate) use prefixes::Prefixes;
pub(crate) use sample::Loop;

/// The most kinds of start that one sweep counts for. Each takes a counter in every state.
const MOST_KINDS: usize = 16;

/// A count for each start. Its tally has the loops, and then for each kind of start the edges that they take from the hub
/// to vertices of that kind.
pub(crate) struct Table {
    pub kinds: u32,
    /// The kinds that are marked in the near half, which are the first.
    pub near: u32,
    /// For each entry that may not be 0, its kind and how many edges are marked with that.
    pub entries: Vec<Option<(u32, u32)>>,
}

/// The loops of a network, as a sum over meetings.
pub(crate) struct Sweep {
    name: String,
    network: Network,
    course: Course,
    middle: Middle,
    pub cost: Cost,
    isa: Isa,
    /// The solutions that a loop stands for: a path has two directions, unless an end is given.
    pub directions: u32,
    pub table: Option<Table>,
    /// Edges, in rising order, such that a symmetry exchanges the loops that take one of them with those that take none. It does not keep the
    /// cut, so it saves work only where pieces are not told apart.
    pub mirrored: Vec<usize>,
    /// What it shares its first rows with.
    pub prefixes: Option<Prefixes>,
}

impl Sweep {
    /// `name` is that of its plan. The course must be narrow enough for the network's patterns.
    pub fn new(name: String, network: Network, course: Course, cost: Cost, isa: Isa) -> Self {
        let is_needless =
            |side| course.retired(false, side).iter().all(|&it| !network.is_required[it as usize]);
        let format = Format::new(&network, is_needless(0) || is_needless(1));
        let middle = Middle::new(&network, &course, format);
        Self {
            name,
            network,
            course,
            middle,
            cost,
            isa,
            directions: 1,
            table: None,
            mirrored: Vec::new(),
            prefixes: None,
        }
    }

    /// A sweep without the mirrored edges, which has the same total.
    fn halved(&self) -> Self {
        let (mut network, mut course) = (self.network.clone(), self.course.clone());
        for &edge in self.mirrored.iter().rev() {
            network.edges.remove(edge);
            course.is_near.remove(edge);
        }
        let halved = Self::new(self.name.clone(), network, course, self.cost, self.isa);
        Self { directions: 2 * self.directions, prefixes: self.prefixes.clone(), ..halved }
    }

    /// The kinds of each sweep, and whether they are marked in the far half.
    fn passes(&self) -> Vec<(Range<u32>, bool)> {
        let Some(Table { kinds: kinds @ 1.., near, .. }) = self.table else {
            return vec![(0..0, false)];
        };
        let cut = |(kinds, is_far): (Range<u32>, bool)| {
            let end = move |first: u32| kinds.end.min(first + MOST_KINDS as u32);
            kinds.step_by(MOST_KINDS).map(move |first| (first..end(first), is_far))
        };
        [(0..near, false), (near..kinds, true)].into_iter().flat_map(cut).collect()
    }

    /// A tally with all its entries, from one that counts loops.
    fn tally(&self, mut loops: Vec<BigUint>) -> Vec<BigUint> {
        loops
            .resize(1 + self.table.as_ref().map_or(0, |table| table.kinds as usize), BigUint::ZERO);
        loops[0] *= self.directions;
        loops
    }
}
