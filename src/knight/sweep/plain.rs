//! The sweep's plain twin, for one meeting. It takes each half's moves one at a time, from the middle
//! outwards, and then tests every pair of states. It shares no table or encoding with the sweep.

use std::collections::HashMap;

use super::Sweep;
use super::step::HUB;
use crate::engine::Context;
use crate::knight::{Square, is_move};
use crate::{BigUint, Result};

/// It gives up on a half that has more states than this.
const MOST_STATES: usize = 1 << 19;

/// The mate of a square that has both its moves. One that has none is its own mate.
const INSIDE: u8 = u8::MAX;

/// A move, whether it must be taken, and the counter that it adds to.
type Link = ([usize; 2], bool, Option<usize>);

/// For the mates of the squares and of the hub, the ways and then each further counter.
type States = HashMap<Vec<u8>, Vec<BigUint>>;

/// The tally of a strip that is too short to have two halves, and so has at most nine squares.
pub(super) fn every_path(sweep: &Sweep) -> Vec<BigUint> {
    let Sweep { strip, starts, .. } = sweep;
    let mut paths = Vec::from_iter(strip.squares().map(|square| vec![square]));
    for _ in 1..strip.squares().count() {
        let longer = |path: Vec<Square>| {
            let next = strip
                .squares()
                .filter(|next| is_move(path[path.len() - 1], *next) && !path.contains(next));
            Vec::from_iter(next.map(|next| [&path[..], &[next]].concat()))
        };
        paths = paths.into_iter().flat_map(longer).collect();
    }
    let mut total = sweep.padded(Vec::new());
    for path in paths {
        let first = path[0];
        let last = path[path.len() - 1];
        let is_wanted = match strip.ends[..] {
            _ if !strip.has_hub => {
                is_move(last, first)
                    && path.len() > 2
                    && path[1] < last
                    && path.iter().min() == Some(&first)
            }
            [start, end] => (first, last) == (start, end),
            [end] => last == end,
            _ => true,
        };
        let kind = starts.as_ref().and_then(|starts| starts.marked(first));
        total[0] += u8::from(is_wanted);
        kind.inspect(|&kind| total[kind as usize + 1] += u8::from(is_wanted));
    }
    total
}

/// The tally of a meeting, or `None` if it is too large for this route.
pub(super) fn meeting(
    sweep: &Sweep,
    number: u32,
    context: &Context,
) -> Result<Option<Vec<BigUint>>> {
    let Sweep { strip, middle, starts, .. } = sweep;
    let squares: Vec<Square> = strip.squares().take(usize::from(INSIDE)).collect();
    if squares.len() == usize::from(INSIDE) {
        return Ok(None);
    }
    let hub = squares.len();
    let meeting = middle.meeting(number);
    let mut total = sweep.padded(Vec::new());
    let digit = |slot: u32| (meeting >> (2 * slot) & 3) as u8;
    let near_degree = |&(row, column): &Square| match row.checked_sub(middle.row) {
        None => 2,
        Some(down @ 0..2) => digit(down * strip.width + column),
        Some(_) => 0,
    };
    let near = Vec::from_iter(squares.iter().map(near_degree).chain([digit(HUB)]));
    let mut far = Vec::from_iter(near.iter().map(|degree| 2 - degree));
    far[hub] *= u8::from(strip.has_hub);

    let mut links: [Vec<Link>; 2] = Default::default();
    for (at, &square) in squares.iter().enumerate() {
        for (to, &other) in squares.iter().enumerate().skip(at).filter(|to| is_move(square, *to.1))
        {
            let is_middle = (square.0, other.0) == (middle.row, middle.row + 1);
            let is_near =
                square.0 < middle.row || is_middle && middle.is_near_move(square.1, other.1);
            links[usize::from(!is_near)].push(([at, to], false, None));
        }
        let counter = starts.as_ref().and_then(|starts| Some(starts.marked(square)? as usize + 1));
        let to_hub = ([at, hub], strip.ends.contains(&square), counter);
        links[usize::from(square.0 > middle.row)].extend(strip.has_hub.then_some(to_hub));
    }
    links[0].reverse();
    let Some(near) = half(&links[0], &near, total.len(), context)? else { return Ok(None) };
    let Some(far) = half(&links[1], &far, total.len(), context)? else { return Ok(None) };

    for (one, ways) in &near {
        context.poll()?;
        let ends =
            Vec::from_iter((0..=hub).filter(|&at| one[at] != INSIDE && usize::from(one[at]) != at));
        let Some(&first) = ends.first() else { continue };
        for (other, others) in &far {
            let step = |&at: &usize| Some(other[usize::from(one[at])].into());
            if std::iter::successors(Some(first), step)
                .skip(1)
                .take(ends.len() / 2 - 1)
                .all(|at| at != first)
            {
                total[0] += &ways[0] * &others[0];
                (1..total.len())
                    .for_each(|at| total[at] += &ways[at] * &others[0] + &ways[0] * &others[at]);
            }
        }
    }
    total.iter_mut().for_each(|count| *count *= middle.weight(meeting) * sweep.directions);
    Ok(Some(total))
}

/// The ways to take some of `links`, with no loop, so that every square has its degree.
fn half(
    links: &[Link],
    degrees: &[u8],
    counters: usize,
    context: &Context,
) -> Result<Option<States>> {
    let mut left = vec![0; degrees.len()];
    links.iter().flat_map(|link| link.0).for_each(|at| left[at] += 1);
    let degree = |mates: &[u8], at: usize| {
        u8::from(usize::from(mates[at]) != at) + u8::from(mates[at] == INSIDE)
    };
    let one_way = (0..counters).map(|counter| u8::from(counter == 0).into()).collect();
    let mut states = States::from([((0..degrees.len() as u8).collect(), one_way)]);
    states.retain(|_, _| left.iter().zip(degrees).all(|(left, degree)| left >= degree));
    let mut memory = None;
    for &([a, b], is_forced, counter) in links {
        (left[a], left[b]) = (left[a] - 1, left[b] - 1);
        context
            .hold_at_least(&mut memory, 3 * states.len() * (degrees.len() + 24 * counters + 100))?;
        let mut next = States::new();
        for (mates, ways) in states {
            context.poll()?;
            let mut add = |mates: Vec<u8>, counter: Option<usize>| {
                let may_fit = |at: usize| {
                    (degrees[at].saturating_sub(left[at])..=degrees[at])
                        .contains(&degree(&mates, at))
                };
                if may_fit(a) && may_fit(b) {
                    let sums = next.entry(mates).or_insert_with(|| vec![BigUint::ZERO; counters]);
                    sums.iter_mut().zip(&ways).for_each(|(sum, count)| *sum += count);
                    counter.inspect(|&counter| sums[counter] += &ways[0]);
                }
            };
            let [beyond_a, beyond_b] = [mates[a], mates[b]];
            if beyond_a != INSIDE && beyond_b != INSIDE && usize::from(beyond_a) != b {
                let mut taken = mates.clone();
                (taken[a], taken[b]) = (INSIDE, INSIDE);
                (taken[usize::from(beyond_a)], taken[usize::from(beyond_b)]) = (beyond_b, beyond_a);
                add(taken, counter);
            }
            if !is_forced {
                add(mates, None);
            }
        }
        if next.len() > MOST_STATES {
            return Ok(None);
        }
        states = next;
    }
    Ok(Some(states))
}
