//! The steps of one half of a network.

use super::course::Course;
use super::network::{Edge, HUB, Network};
use super::pattern::Format;
use super::step::{Demand, MOST_MOVES, MOST_SOURCES, Move, Step};
use crate::graph::Vertex;

pub(super) struct Half {
    pub steps: Vec<Step>,
    /// For each of them, the ends of the edges that its moves are.
    pub edges: Vec<Vec<[Vertex; 2]>>,
    /// How many of them come before those of the cut.
    pub prefix: usize,
    /// The vertex of each slot after the last.
    pub slots: Vec<Vertex>,
}

impl Half {
    /// The near half (side 0) or the far one, unless it has more slots than the format.
    pub fn of(
        network: &Network,
        course: &Course,
        format: Format,
        is_second: bool,
        side: usize,
    ) -> Option<Self> {
        let list = &course.routes[usize::from(is_second)][side];
        let retired = course.retired(is_second, side).len();
        let (owns, skips_near) =
            (|edge: usize| course.is_near[edge] == (side == 0), course.skips_near(network));
        Self::new(network, format, list, retired, side == 1, owns, |it| {
            skips_near[it as usize] == (side == 0)
        })
    }

    /// It retires the first so many of `list`, and then takes those edges of the others that it `owns`. It may pass over
    /// the vertices that it `skips`, and the last half pads the length.
    pub fn new(
        network: &Network,
        format: Format,
        list: &[Vertex],
        retired: usize,
        is_last: bool,
        owns: impl Fn(usize) -> bool,
        skips: impl Fn(Vertex) -> bool,
    ) -> Option<Self> {
        let incidence = network.incidence();
        let mut place = vec![usize::MAX; network.vertices()];
        (0..).zip(list).for_each(|(at, &vertex)| place[vertex as usize] = at);
        let place = |vertex: Vertex| place.get(vertex as usize).copied().unwrap_or(usize::MAX);
        let mut builder = Builder {
            network,
            format,
            half: Self { steps: Vec::new(), edges: Vec::new(), prefix: 0, slots: Vec::new() },
            left: incidence.iter().map(Vec::len).collect(),
            may_skip: (0..network.vertices() as Vertex)
                .map(|it| !network.is_required[it as usize] && skips(it))
                .collect(),
            is_tied: incidence
                .iter()
                .map(|own| own.iter().any(|&edge| network.edges[edge].is_forced))
                .collect(),
            is_bound: network.is_required.clone(),
            exits: network.edges.iter().filter(|edge| edge.ends[1] == HUB).count(),
            unseen: network.is_required.iter().filter(|&&is_required| is_required).count(),
        };
        for (at, &vertex) in list.iter().enumerate() {
            let own = incidence[vertex as usize].iter().filter(|&&number| owns(number));
            let away =
                |edge: Edge| Edge { ends: [vertex, edge.ends[0] ^ edge.ends[1] ^ vertex], ..edge };
            let mut edges = Vec::from_iter(own.map(|&number| away(network.edges[number])));
            edges.retain(|edge| place(edge.ends[1]) > at);
            // Only places decide, so that halves which are alike get equal steps.
            edges.sort_by_key(|edge| (!edge.is_forced, place(edge.ends[1])));
            let mut may_skip = std::mem::take(&mut builder.may_skip[vertex as usize]);
            let mut edges = &edges[..];
            while let [forced @ Edge { is_forced: true, .. }, rest @ ..] = edges {
                builder.add(vertex, &[*forced], Demand::Forced, std::mem::take(&mut may_skip))?;
                edges = rest;
            }
            while edges.len() > MOST_MOVES - usize::from(may_skip) {
                let (some, rest) = edges.split_at(3);
                builder.add(vertex, some, Demand::Optional, false)?;
                edges = rest;
            }
            if at < retired {
                builder.add(vertex, edges, Demand::Retire, may_skip)?;
                builder.half.prefix = builder.half.steps.len();
            } else if may_skip || !edges.is_empty() {
                builder.add(vertex, edges, Demand::Optional, may_skip)?;
            } else {
                builder.slot(vertex)?;
            }
        }
        let bits = if is_last { u64::BITS - format.most_length.leading_zeros() } else { 0 };
        for bit in 0..bits {
            let pad = Step { demand: Demand::Pad(1 << bit), ..builder.blank() };
            builder.half.steps.push(pad);
            builder.half.edges.push(Vec::new());
        }
        Some(builder.half)
    }
}

struct Builder<'a> {
    network: &'a Network,
    format: Format,
    half: Half,
    /// The edges of each vertex that no step has had yet, and those of the hub.
    left: Vec<usize>,
    exits: usize,
    /// For each vertex, whether a step has yet to offer to pass it over, and whether it must now reach the degree 2.
    may_skip: Vec<bool>,
    is_bound: Vec<bool>,
    /// Whether it has a forced edge, with which it is passed over or not.
    is_tied: Vec<bool>,
    /// The required vertices that have had no slot.
    unseen: usize,
}

impl Builder<'_> {
    /// The slot of a vertex, which gets the next if it has none.
    fn slot(&mut self, vertex: Vertex) -> Option<u32> {
        let slots = &mut self.half.slots;
        if vertex == HUB {
            return Some(self.format.hub);
        } else if !slots.contains(&vertex) {
            slots.push(vertex);
            self.unseen -= usize::from(self.network.is_required[vertex as usize]);
        }
        let slot = slots.iter().position(|&other| other == vertex)? as u32;
        (slot < self.format.hub).then_some(slot)
    }

    /// A step that changes nothing.
    fn blank(&self) -> Step {
        Step {
            format: self.format,
            slot: 0,
            moves: Vec::new(),
            demand: Demand::Optional,
            may_skip: false,
            may_close: false,
            slots: self.half.slots.len() as u32,
            needed: 0,
            mark: None,
            fused: Vec::new(),
        }
    }

    /// Adds the step of these edges from a vertex.
    fn add(
        &mut self,
        vertex: Vertex,
        edges: &[Edge],
        demand: Demand,
        may_skip: bool,
    ) -> Option<()> {
        let mut step = Step { demand, may_skip, ..self.blank() };
        step.slot = self.slot(vertex)?;
        for &Edge { ends: [_, other], length, is_odd, kind, .. } in edges {
            step.mark = step.mark.or(kind.map(|kind| (step.moves.len(), kind)));
            step.moves.push(Move { to: self.slot(other)?, length, is_odd, lapses: false });
            self.left[vertex as usize] -= 1;
            *self.left.get_mut(other as usize).unwrap_or(&mut self.exits) -= 1;
        }
        self.is_bound[vertex as usize] |= may_skip;
        for (at, other) in edges.iter().map(|edge| edge.ends[1] as usize).enumerate() {
            if self.may_skip.get(other) == Some(&true)
                && self.left[other] == 1
                && !self.is_tied[other]
            {
                step.moves[at].lapses = true;
                let fits = step.choices(&(0..0)).len() <= MOST_SOURCES;
                (step.moves[at].lapses, self.is_bound[other], self.may_skip[other]) =
                    (fits, fits, !fits);
            }
        }
        step.may_close = self.unseen == 0 && self.format.closed != 0;
        if demand == Demand::Retire {
            self.half.slots.remove(step.slot as usize);
        }
        let least = |slot: u32, left: usize| 2_u64.saturating_sub(left as u64) << (2 * slot);
        let slots = (0..).zip(&self.half.slots).filter(|it| self.is_bound[*it.1 as usize]);
        step.needed = slots.map(|(slot, &it)| least(slot, self.left[it as usize])).sum();
        step.needed += if self.network.has_hub { least(self.format.hub, self.exits) } else { 0 };
        let unfused = match self.half.steps.last_mut() {
            Some(last) if demand == Demand::Optional => last.fuse(step),
            _ => Some(step),
        };
        self.half.steps.extend(unfused);
        self.half.edges.resize(self.half.steps.len(), Vec::new());
        self.half.edges.last_mut()?.extend(edges.iter().map(|edge| edge.ends));
        Some(())
    }
}
