//! Chooses an order of the vertices that keeps the frontier cheap. It belongs to the plan, and so never depends on timing.
//!
//! The cheapest of some plain orders is improved in rounds of doubling effort, for a small part of the time that the sweep
//! would take.

use super::frontier::{Frontier, power, price};
use super::network::Network;
use super::pattern::Format;
use super::{Cost, Course, Sweep, model};
use crate::engine::Random;
use crate::graph::Vertex;
use crate::{Isa, Symmetry};

/// The fewest slides of a round of annealing, and the most. A slide takes one vertex past one other, in about 10 ns.
const SLIDES: [usize; 2] = [1 << 15, 1 << 25];

/// The slides of a round that are worth a second of the sweep.
const SLIDES_PER_SECOND: f64 = 2e6;

/// A given order is kept unless another is this much cheaper, since its halves may be alike.
const LOYALTY: f64 = 2.5;

/// An order whose frontier has more vertices than a pattern holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TooWide {
    pub width: usize,
    pub most: usize,
}

/// A network and its order.
#[derive(Clone)]
pub(crate) struct Layout {
    network: Network,
    course: Course,
    /// The most vertices on the frontier.
    pub width: usize,
    pub cost: Cost,
}

impl Layout {
    /// `hints` are orders that may be good, besides that of the numbers.
    pub fn new(mut network: Network, hints: Vec<Vec<Vertex>>) -> Result<Self, TooWide> {
        let is_needed = network.settle();
        let frontier = Frontier::new(&network, &is_needed);
        let most = Format::new(&network, true).hub as usize - 1;
        let mut best =
            Best { frontier: &frontier, most, width: usize::MAX, price: 0.0, order: Vec::new() };
        best.offer_plain(hints);
        let (mut random, mut slides) = (Random::new(0), SLIDES[0]);
        loop {
            let fitted = (best.width <= most).then(|| best.course(&network));
            let cost = fitted.as_ref().map(|course| model::cost(&network, &frontier, course));
            // No search will bring a far wider frontier within the limit, or a far longer sweep within memory.
            let is_hopeless =
                best.width > 2 * most || cost.is_some_and(|it| it.at_best().core_seconds > 1e4);
            let worth = cost.map_or(f64::INFINITY, |cost| cost.core_seconds * SLIDES_PER_SECOND);
            if slides as f64 <= worth
                && slides <= SLIDES[1] >> (3 * u8::from(is_hopeless) + u8::from(cost.is_none()))
            {
                best.offer_random(slides, &mut random);
                slides *= 2;
                continue;
            }
            let width = best.width;
            let (course, cost) = fitted.zip(cost).ok_or(TooWide { width, most })?;
            return Ok(Self { network, course, width, cost });
        }
    }

    /// The same, where the model is no reason not to start.
    pub fn doubting(mut self) -> Self {
        self.cost.sure_bytes = 0.0;
        self
    }

    /// The sweep along it. Unless it `has_pieces`, it is one unit.
    pub fn sweep(mut self, symmetry: Symmetry, isa: Isa, has_pieces: bool) -> Sweep {
        self.course.shares = symmetry == Symmetry::Full;
        self.course.piece_digits *= u32::from(has_pieces);
        Sweep::new("graph-slices".into(), self.network, self.course, self.cost, isa)
    }
}

/// The cheapest order so far, or the narrowest while all are too wide.
struct Best<'a> {
    frontier: &'a Frontier,
    most: usize,
    width: usize,
    price: f64,
    order: Vec<Vertex>,
}

impl Best<'_> {
    fn offer(&mut self, order: Vec<Vertex>, discount: f64) {
        let order = self.frontier.tidied(&order);
        let (logs, width) = self.frontier.profile(&order);
        let price = price(&logs) / discount;
        if (width.max(self.most), price) < (self.width.max(self.most), self.price) {
            (self.width, self.price, self.order) = (width, price, order);
        }
    }

    /// Offers the given orders, and those that go through the graph breadth first.
    fn offer_plain(&mut self, hints: Vec<Vec<Vertex>>) {
        let (frontier, mut corners) =
            (self.frontier, Vec::from_iter(0..self.frontier.vertices() as Vertex));
        [corners.clone()].into_iter().chain(hints).for_each(|order| self.offer(order, LOYALTY));
        // Each side of a lattice runs between two of its corners.
        corners
            .sort_by_key(|&vertex| (frontier.near(vertex).is_empty(), frontier.near(vertex).len()));
        corners.truncate(if frontier.size() < 1 << 18 { 4 } else { 2 });
        for (at, &corner) in corners.iter().enumerate() {
            for &other in &corners[at + 1..] {
                self.offer(frontier.layered(&frontier.side(corner, other)), LOYALTY);
            }
        }
        let far = frontier.layered(&corners[..1]).pop();
        self.offer(frontier.layered(far.as_slice()), LOYALTY);
        if frontier.size() < 1 << 20 {
            self.offer(frontier.greedy(far), 1.0);
        }
    }

    /// Spends about so many slides: on greedy orders, and on annealing the best of those and the best of all.
    fn offer_random(&mut self, slides: usize, random: &mut Random) {
        let frontier = self.frontier;
        let mut fresh = Best { width: usize::MAX, order: Vec::new(), ..*self };
        for _ in 0..(slides / (200 * frontier.size())).min(100) {
            fresh.offer(
                frontier.greedy(Some(random.below(frontier.vertices() as u64) as Vertex)),
                1.0,
            );
        }
        for (order, width) in [(fresh.order, fresh.width), (self.order.clone(), self.width)] {
            if !order.is_empty() && slides > 20 * frontier.size() {
                self.offer(frontier.annealed(order, width.min(self.most), slides / 2, random), 1.0);
            }
        }
    }

    /// Its course, whose cut halves the price.
    fn course(&self, network: &Network) -> Course {
        let (logs, _) = self.frontier.profile(&self.order);
        let (whole, mut sum) = (price(&logs), 0.0);
        let is_before = |&&log: &&i32| {
            sum += power(log);
            2.0 * sum < whole
        };
        let near = logs.iter().take_while(is_before).count().min(self.order.len());
        let mut course = Course::along(network, self.order.clone(), near);
        let digits = match whole {
            ..1e8 => 3,
            ..1e11 => 4,
            _ => 6,
        };
        course.piece_digits = course.cut.len().min(digits) as u32;
        course
    }
}
