//! The cut, which the halves share.
//!
//! A *meeting* is a last pattern of the near half, with its degrees in the order of the course's digits. Its *number* has
//! those as digits in base 3, and then the pattern's other fields. Numbers and weights belong to the plan: they decide
//! what each saved sum means.
//!
//! ```text
//! | first digit | ... | last digit | hub | length | odd | closed |
//! ```

use super::course::Course;
use super::network::Network;
use super::pattern::{Format, ONES};
use crate::graph::Vertex;

/// Moves the bits of a word to other places, a byte at a time.
#[derive(Clone)]
struct Shuffle(Box<[[u64; 256]; 8]>);

impl Shuffle {
    /// Each pair is a bit's place, and where it goes. Other bits are dropped.
    fn new(pairs: impl Iterator<Item = (u32, u32)>) -> Self {
        let mut images = [0; 64];
        pairs.for_each(|(from, to)| images[from as usize] = 1 << to);
        let mut tables = Box::new([[0; 256]; 8]);
        for (table, images) in tables.iter_mut().zip(images.chunks(8)) {
            for byte in 1..256_usize {
                table[byte] = table[byte & (byte - 1)] | images[byte.trailing_zeros() as usize];
            }
        }
        Self(tables)
    }

    #[inline]
    fn of(&self, word: u64) -> u64 {
        let bytes = word.to_le_bytes().into_iter().zip(&*self.0);
        bytes.fold(0, |all, (byte, table)| all | table[usize::from(byte)])
    }
}

/// Both bits of degrees that go from one place to another.
fn degrees(places: impl Iterator<Item = (u32, u32)>) -> impl Iterator<Item = (u32, u32)> {
    places.flat_map(|(from, to)| [(from, to), (from + 1, to + 1)])
}

/// All about the cut that does not depend on the route.
pub(super) struct Middle {
    pub format: Format,
    /// The hub's is the last.
    digits: u32,
    piece_digits: u32,
    /// The degrees and fields of both halves together.
    full: u64,
    mirror: Option<Shuffle>,
    flip: Option<Shuffle>,
}

impl Middle {
    /// The cut must have no more digits than the format has slots.
    pub fn new(network: &Network, course: &Course, format: Format) -> Self {
        let (digits, piece_digits) = (course.cut.len() as u32 + 1, course.piece_digits);
        let mut middle = Self { format, digits, piece_digits, full: 0, mirror: None, flip: None };
        let used = course.cut.iter().map(Option::is_some).chain([network.has_hub]);
        let full =
            (0..).zip(used).map(|(digit, is_used)| u64::from(is_used) << (middle.bit(digit) + 1));
        let field = |bits: u64| middle.fields_of(bits);
        let length = 2 * field(format.first) + format.most_length * field(format.length);
        middle.full = full.sum::<u64>() + field(format.odd) + length;
        [middle.mirror, middle.flip] = [&course.mirror, &course.flip].map(|images| {
            let images = images.as_ref()?.iter().map(|&digit| digit as u32).chain([digits - 1]);
            let places = (0..).zip(images).map(|(from, to)| (middle.bit(from), middle.bit(to)));
            Some(Shuffle::new(degrees(places).chain((0..format.extra_bits).map(|bit| (bit, bit)))))
        });
        middle
    }

    /// The place of a digit.
    fn bit(&self, digit: u32) -> u32 {
        self.format.extra_bits + 2 * (self.digits - 1 - digit)
    }

    /// The fields of a pattern, where a meeting has them.
    pub fn fields_of(&self, pattern: u64) -> u64 {
        pattern >> (2 * self.format.hub) >> 2
    }

    pub fn degree(&self, meeting: u64, digit: usize) -> u8 {
        (meeting >> self.bit(digit as u32) & 3) as u8
    }

    /// How many ends its paths have.
    pub fn ends(&self, meeting: u64) -> u32 {
        (meeting >> self.format.extra_bits & ONES).count_ones()
    }

    /// What the far half must add to a meeting. If no path crosses the cut, one half has the whole loop.
    pub fn partner(&self, meeting: u64) -> u64 {
        let closed = if self.ends(meeting) == 0 { self.fields_of(self.format.closed) } else { 0 };
        self.full + closed - meeting
    }

    /// How many meetings this one stands for: 0 if another stands for it.
    pub fn weight(&self, meeting: u64) -> u32 {
        let mirrored = self.mirror.as_ref().map_or(meeting, |mirror| mirror.of(meeting));
        let flip = |it| self.flip.as_ref().map_or(it, |flip| flip.of(self.partner(it)));
        let images = [meeting, mirrored, flip(meeting), flip(mirrored)];
        if images.iter().any(|&image| image < meeting) {
            return 0;
        }
        4 / images.iter().filter(|&&image| image == meeting).count() as u32
    }

    pub fn pieces(&self) -> u64 {
        3_u64.pow(self.piece_digits)
    }

    /// The meetings of a piece.
    pub fn units(&self) -> u64 {
        3_u64.pow(self.digits - self.piece_digits) << self.format.extra_bits
    }

    /// The number of its first so many digits.
    fn leading(&self, meeting: u64, digits: u32) -> u64 {
        // Neighbouring fields become one, five times over.
        let mut value = meeting.checked_shr(self.bit(0) + 2 - 2 * digits).unwrap_or(0);
        for round in 0..5 {
            let low = u64::MAX / ((1 << (2 << round)) + 1);
            value = (value & low) + 3_u64.pow(1 << round) * (value >> (2 << round) & low);
        }
        value
    }

    pub fn piece(&self, meeting: u64) -> u64 {
        self.leading(meeting, self.piece_digits)
    }

    pub fn number(&self, meeting: u64) -> u64 {
        let bits = self.format.extra_bits;
        self.leading(meeting, self.digits) << bits | meeting & !(!0 << bits)
    }

    /// The inverse of that.
    pub fn meeting(&self, number: u64) -> u64 {
        let bits = self.format.extra_bits;
        let degree = |at: u32| (number >> bits) / 3_u64.pow(self.digits - 1 - at) % 3;
        (0..self.digits).map(|at| degree(at) << self.bit(at)).sum::<u64>() | number & !(!0 << bits)
    }

    /// The least meeting that has the digits of `higher`, down to the first in which `lower` differs.
    pub fn boundary(&self, lower: u64, higher: u64) -> u64 {
        let bit = (lower ^ higher).ilog2();
        let bit = bit - bit.saturating_sub(self.format.extra_bits) % 2;
        higher >> bit << bit
    }
}

/// Where the two halves of one route have the cut's vertices.
pub(super) struct Seating {
    to_meeting: Shuffle,
    to_patterns: [Shuffle; 2],
    /// For each slot of either half, that of the same vertex in the other.
    pub across: [[u8; 32]; 2],
}

impl Seating {
    /// `slots` are the vertices in each half's last slots.
    pub fn new(middle: &Middle, course: &Course, slots: [&[Vertex]; 2]) -> Self {
        let Format { hub, extra_bits, .. } = middle.format;
        let pairs = |side: usize| {
            let slot = move |vertex: &Option<Vertex>| {
                slots[side].iter().position(|&it| Some(it) == *vertex)
            };
            let seats = course.cut.iter().map(slot).chain([Some(hub as usize)]);
            let places =
                (0..).zip(seats).filter_map(|(at, slot)| Some((middle.bit(at), 2 * slot? as u32)));
            degrees(places).chain((0..extra_bits).map(move |bit| (bit, 2 * hub + 2 + bit)))
        };
        let across = [0, 1].map(|side| {
            std::array::from_fn(|slot| {
                let other = |vertex| slots[1 - side].iter().position(|it| it == vertex);
                slots[side].get(slot).and_then(other).unwrap_or(hub as usize) as u8
            })
        });
        let to_meeting = Shuffle::new(pairs(0).map(|(from, to)| (to, from)));
        Self { to_meeting, to_patterns: [0, 1].map(|side| Shuffle::new(pairs(side))), across }
    }

    /// The meeting that a last pattern of the near half is.
    pub fn meeting(&self, pattern: u64) -> u64 {
        self.to_meeting.of(pattern)
    }

    /// The last pattern of one half at a meeting.
    pub fn pattern(&self, middle: &Middle, side: usize, meeting: u64) -> u64 {
        self.to_patterns[side].of(if side == 0 { meeting } else { middle.partner(meeting) })
    }
}
