//! Sets of numbers that are written as in `3,7-9`.

use std::fmt;

/// The first and the last number of each range. The ranges rise, and neither meet nor touch. No number is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Numbers(Vec<[u64; 2]>);

impl Numbers {
    /// The ranges may overlap, and come in any order. None may run backwards.
    pub fn of(ranges: impl IntoIterator<Item = [u64; 2]>) -> Self {
        let mut ranges = Vec::from_iter(ranges);
        ranges.sort_unstable();
        ranges.dedup_by(|&mut [first, last], before| {
            let is_joined = first <= before[1].saturating_add(1);
            before[1] = if is_joined { last.max(before[1]) } else { before[1] };
            is_joined
        });
        Self(ranges)
    }

    pub fn ranges(&self) -> impl Iterator<Item = [u64; 2]> + Clone {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The ranges from the first that reaches `number` on.
    fn reaching(&self, number: u64) -> &[[u64; 2]] {
        &self.0[self.0.partition_point(|range| range[1] < number)..]
    }

    /// Whether it has a number of this range.
    pub fn meets(&self, [first, last]: [u64; 2]) -> bool {
        self.reaching(first).first().is_some_and(|range| range[0] <= last)
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut kept = Vec::new();
        for [first, last] in self.ranges() {
            let mut next = Some(first);
            for gap in other.reaching(first).iter().take_while(|gap| gap[0] <= last) {
                kept.extend(next.filter(|&next| next < gap[0]).map(|next| [next, gap[0] - 1]));
                next = gap[1].checked_add(1);
            }
            kept.extend(next.filter(|&next| next <= last).map(|next| [next, last]));
        }
        Self(kept)
    }
}

impl fmt::Display for Numbers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = |[first, last]: [u64; 2]| match first == last {
            true => first.to_string(),
            false => format!("{first}-{last}"),
        };
        formatter.write_str(&Vec::from_iter(self.ranges().map(words)).join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_behave_as_bits_do_up_to_the_largest_number() {
        for first in [1, u64::MAX - 5] {
            let of = |bits: u64| {
                let members = (0..6).rev().filter(|at| bits >> at & 1 == 1);
                Numbers::of(members.flat_map(|at| [[first + at; 2]; 2]))
            };
            for (a, b) in (0..64).flat_map(|a| (0..64).map(move |b| (a, b))) {
                assert_eq!(of(a).without(&of(b)), of(a & !b));
                assert_eq!(Numbers::of(of(a).ranges().chain(of(b).ranges())), of(a | b));
                assert_eq!(of(b).ranges().any(|range| of(a).meets(range)), a & b != 0);
            }
        }
        assert_eq!(Numbers::of([[8, 9], [3, 3], [7, 8]]).to_string(), "3,7-9");
    }
}
