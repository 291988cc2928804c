//! The sweep's plain twin, for one meeting. It takes each half's edges one at a time, from the cut
//! outwards, and then tests every pair of states. It shares no table or encoding with the sweep.

use std::collections::HashMap;

use super::Sweep;
use super::network::{Edge, HUB};
use crate::engine::Context;
use crate::{BigUint, Result};

/// It gives up on a half that has more states than this, and on more vertices.
const MOST_STATES: usize = 1 << 19;
const MOST_VERTICES: usize = 1 << 9;

/// The mate of a vertex that has both its edges, or is passed over. One that has none is its own mate.
const INSIDE: u16 = u16::MAX;

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    /// Of each vertex, and last of the hub.
    mates: Vec<u16>,
    is_closed: bool,
    is_odd: bool,
    /// It stays 0 unless lengths are bounded.
    length: u32,
}

/// For each state, its ways and then each further counter.
type States = HashMap<State, Vec<BigUint>>;

/// The tally of all the loops, or `None` if they are too many for this route.
pub(super) fn whole(sweep: &Sweep, context: &Context) -> Result<Option<Vec<BigUint>>> {
    let network = &sweep.network;
    let degrees = Vec::from_iter(
        network.is_required.iter().map(|_| 2).chain([2 * u8::from(network.has_hub)]),
    );
    let Some(states) = half(sweep, &sweep.course.order, |_| true, |_| true, &degrees, context)?
    else {
        return Ok(None);
    };
    let mut total = sweep.tally(Vec::new());
    for (_, ways) in states.iter().filter(|it| it.0.is_closed && it.0.is_odd == network.is_odd) {
        total.iter_mut().zip(ways).for_each(|(sum, count)| *sum += count);
    }
    Ok(Some(total))
}

/// The same for the loops of the meeting that has this number.
pub(super) fn meeting(
    sweep: &Sweep,
    number: u64,
    context: &Context,
) -> Result<Option<Vec<BigUint>>> {
    let Sweep { network, course, middle, .. } = sweep;
    let (meeting, format, hub) = (middle.meeting(number), middle.format, network.vertices());
    let mut total = sweep.tally(Vec::new());
    let mut near = vec![0; hub + 1];
    course.retired(false, 0).iter().for_each(|&vertex| near[vertex as usize] = 2);
    let seats = course.cut.iter().map(|vertex| vertex.map(|it| it as usize));
    for (digit, seat) in seats.chain([network.has_hub.then_some(hub)]).enumerate() {
        match (seat, middle.degree(meeting, digit)) {
            (Some(vertex), degree) => near[vertex] = degree,
            (None, 0) => {}
            (None, _) => return Ok(Some(total)),
        }
    }
    let mut far = Vec::from_iter(near.iter().map(|degree| 2 - degree));
    far[hub] *= u8::from(network.has_hub);
    let skips_near = course.skips_near(network);
    let of_side = |side: usize, degrees: &[u8]| {
        let outwards = Vec::from_iter(course.routes[0][side].iter().rev().copied());
        let may_skip = |vertex: u32| skips_near[vertex as usize] == (side == 0);
        half(
            sweep,
            &outwards,
            |edge| course.is_near[edge] == (side == 0),
            may_skip,
            degrees,
            context,
        )
    };
    let Some(near_states) = of_side(0, &near)? else { return Ok(None) };
    let Some(far_states) = of_side(1, &far)? else { return Ok(None) };

    let ends = Vec::from_iter((0..=hub).filter(|&at| near[at] == 1));
    for (one, ways) in &near_states {
        context.poll()?;
        let fields = format.first
            + u64::from(one.length) * format.length
            + u64::from(one.is_odd) * format.odd
            + u64::from(one.is_closed) * format.closed;
        if middle.fields_of(fields) != number % (1 << format.extra_bits) {
            continue;
        }
        for (other, others) in &far_states {
            let step = |&at: &usize| Some(other.mates[usize::from(one.mates[at])].into());
            let is_one_loop = match (ends.first(), [one.is_closed, other.is_closed]) {
                (Some(&first), [false, false]) => {
                    let walk = std::iter::successors(Some(first), step);
                    walk.skip(1).take(ends.len() / 2 - 1).all(|at| at != first)
                }
                (first, [near, far]) => first.is_none() && near != far,
            };
            let is_short = network.max_length.is_none_or(|most| one.length + other.length <= most);
            if is_one_loop && is_short && (one.is_odd != other.is_odd) == network.is_odd {
                total[0] += &ways[0] * &others[0];
                (1..total.len())
                    .for_each(|at| total[at] += &ways[at] * &others[0] + &ways[0] * &others[at]);
            }
        }
    }
    total.iter_mut().for_each(|count| *count *= middle.weight(meeting));
    Ok(Some(total))
}

/// The ways to take some of the edges that a half `owns`, so that every vertex has its degree, with at most one loop.
/// `order` has its vertices. One that is not required may be passed over, if `may_skip` says so.
fn half(
    sweep: &Sweep,
    order: &[u32],
    owns: impl Fn(usize) -> bool,
    may_skip: impl Fn(u32) -> bool,
    degrees: &[u8],
    context: &Context,
) -> Result<Option<States>> {
    let (network, counters) = (&sweep.network, sweep.tally(Vec::new()).len());
    if network.vertices() > MOST_VERTICES {
        return Ok(None);
    }
    // Each edge comes with whether its first end may be passed over in its place. One from a vertex to itself is only that.
    let (mut edges, mut is_listed) = (Vec::new(), vec![false; network.edges.len()]);
    let incidence = network.incidence();
    for &vertex in order {
        let own = incidence[vertex as usize].iter().filter(|&&edge| owns(edge));
        let own = own.filter(|&&edge| !std::mem::replace(&mut is_listed[edge], true));
        let own = Vec::from_iter(own.map(|&edge| network.edges[edge]));
        let skips = !network.is_required[vertex as usize] && may_skip(vertex);
        edges.extend(own.iter().map(|&edge| (edge, skips && edge.is_forced)));
        edges.extend(
            (skips && !own.iter().any(|edge| edge.is_forced))
                .then(|| (Edge::new([vertex; 2], 0), true)),
        );
    }
    let ends = |edge: &Edge| {
        edge.ends.map(|end| if end == HUB { network.vertices() } else { end as usize })
    };
    let mut left = vec![0; degrees.len()];
    for (edge, skips) in &edges {
        ends(edge).into_iter().for_each(|at| left[at] += 1);
        left[edge.ends[0] as usize] += usize::from(*skips && edge.is_forced);
    }
    let degree = |mates: &[u16], at: usize| {
        usize::from(usize::from(mates[at]) != at) + usize::from(mates[at] == INSIDE)
    };
    let one_way = (0..counters).map(|counter| u8::from(counter == 0).into()).collect();
    let mates = (0..degrees.len() as u16).collect();
    let mut states =
        States::from([(State { mates, is_closed: false, is_odd: false, length: 0 }, one_way)]);
    states.retain(|_, _| {
        left.iter().zip(degrees).all(|(&left, &degree)| left >= usize::from(degree))
    });
    let mut memory = None;
    for &(edge, skips) in &edges {
        let [a, b] = ends(&edge);
        left[a] -= 1 + usize::from(skips && edge.is_forced);
        left[b] -= 1;
        let bytes = 2 * degrees.len() + 24 * counters + 100;
        context.hold_at_least(&mut memory, 3 * states.len() * bytes)?;
        let mut next = States::new();
        for (state, ways) in states {
            context.poll()?;
            let mut add = |state: State, kind: Option<u32>| {
                let may_fit = |at: usize| {
                    let wanted = usize::from(degrees[at]);
                    (wanted.saturating_sub(left[at])..=wanted).contains(&degree(&state.mates, at))
                };
                if may_fit(a)
                    && may_fit(b)
                    && network.max_length.is_none_or(|it| state.length <= it)
                {
                    let sums = next.entry(state).or_insert_with(|| vec![BigUint::ZERO; counters]);
                    sums.iter_mut().zip(&ways).for_each(|(sum, count)| *sum += count);
                    kind.inspect(|&kind| sums[kind as usize + 1] += &ways[0]);
                }
            };
            let [beyond_a, beyond_b] = [state.mates[a], state.mates[b]];
            if skips && usize::from(beyond_a) == a {
                let mut passed = state.clone();
                passed.mates[a] = INSIDE;
                add(passed, None);
            }
            if a != b && beyond_a != INSIDE && beyond_b != INSIDE && !state.is_closed {
                let mut taken = state.clone();
                taken.is_closed = usize::from(beyond_a) == b;
                (taken.mates[a], taken.mates[b]) = (INSIDE, INSIDE);
                if !taken.is_closed {
                    taken.mates[usize::from(beyond_a)] = beyond_b;
                    taken.mates[usize::from(beyond_b)] = beyond_a;
                }
                taken.is_odd ^= edge.is_odd;
                taken.length += network.max_length.map_or(0, |_| edge.length);
                if !taken.is_closed || sweep.middle.format.closed != 0 || sweep.middle.pieces() == 1
                {
                    add(taken, edge.kind);
                }
            }
            if !edge.is_forced {
                add(state, None);
            }
        }
        if next.len() > MOST_STATES {
            return Ok(None);
        }
        states = next;
    }
    Ok(Some(states))
}
