//! How a network is swept: from two sides towards a cut. All but the second route belongs to the plan.

use super::network::{HUB, Network};
use crate::graph::Vertex;

/// The near half is retired from one side and the far half from the other. No edge joins them.
#[derive(Clone)]
pub(crate) struct Course {
    /// For the near half and the far one: its vertices in order, and then those of the cut in the order in which
    /// it takes their edges. The second route has another such pair.
    pub routes: [[Vec<Vertex>; 2]; 2],
    /// The vertex of each digit of a meeting's number, the highest first. A digit without one is 0.
    pub cut: Vec<Option<Vertex>>,
    /// For each edge, whether the near half chooses it. It has none from a vertex of the cut to the hub, unless that
    /// vertex is required.
    pub is_near: Vec<bool>,
    /// The first digits, which are the piece. Without any, the whole count is one unit.
    pub piece_digits: u32,
    /// A symmetry that keeps each half, and one that exchanges them: where each digit goes. Of the meetings that
    /// they take to one another, one stands for all.
    pub mirror: Option<Vec<usize>>,
    pub flip: Option<Vec<usize>>,
    /// Whether halves that begin alike may share their first layers.
    pub shares: bool,
    /// All the vertices from one side to the other, for a sample.
    pub order: Vec<Vertex>,
}

impl Course {
    /// The course whose near half is the first so many of `order`.
    pub fn along(network: &Network, order: Vec<Vertex>, near: usize) -> Self {
        let mut place = vec![0; order.len()];
        (0..).zip(&order).for_each(|(at, &vertex)| place[vertex as usize] = at);
        let neighbours = network.neighbours();
        // When a vertex gets its slot. Retiring in the reverse of that order takes no more slots.
        let entry = |vertex: Vertex| {
            let places = neighbours[vertex as usize].iter().map(|&other| place[other as usize]);
            places.fold(place[vertex as usize], usize::min)
        };
        let cut = Vec::from_iter(order[near..].iter().copied().filter(|&it| entry(it) < near));
        let mut far = order[near..].to_vec();
        far.sort_by_cached_key(|&it| std::cmp::Reverse((entry(it), place[it as usize])));
        // The far half takes the cut's own edges, and so settles its digits in this order.
        let digits = far[far.len() - cut.len()..].iter().copied().map(Some).collect();
        let route = [[&order[..near], &cut].concat(), far];
        // The second route takes the vertices of each half in exchanged pairs.
        let second = route.clone().map(|mut list| {
            let own = list.len() - cut.len();
            list[..own].chunks_mut(2).for_each(<[_]>::reverse);
            list
        });
        let is_retired_near = |&end: &Vertex| end != HUB && place[end as usize] < near;
        Self {
            routes: [route, second],
            cut: digits,
            is_near: network.edges.iter().map(|it| it.ends.iter().any(is_retired_near)).collect(),
            piece_digits: 0,
            mirror: None,
            flip: None,
            shares: false,
            order,
        }
    }

    /// For each vertex, whether it is the near half that may pass it over. So it is if the far half could not visit it alone.
    pub(super) fn skips_near(&self, network: &Network) -> Vec<bool> {
        let far_edges = |own: &Vec<usize>| {
            let far = own.iter().filter(|&&edge| !self.is_near[edge]);
            far.map(|&edge| 1 + usize::from(network.edges[edge].is_forced)).sum::<usize>()
        };
        let mut skips = Vec::from_iter(network.incidence().iter().map(|own| far_edges(own) < 2));
        self.retired(false, 1).iter().for_each(|&vertex| skips[vertex as usize] = false);
        skips
    }

    /// The vertices that a half retires.
    pub(super) fn retired(&self, is_second: bool, side: usize) -> &[Vertex] {
        let list = &self.routes[usize::from(is_second)][side];
        &list[..list.len() - self.cut.iter().flatten().count()]
    }
}
