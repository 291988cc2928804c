//! A schedule as tests and changes of a state's *key*, in which each open item has a field of bits.

use super::super::Matrix;
use super::schedule::{Schedule, heap_bytes};
use crate::Result;
use crate::engine::{Context, Reserved};

#[derive(Clone, Copy, Default)]
pub(super) struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

impl Field {
    #[inline(always)]
    pub fn of(self, key: &[u64]) -> u64 {
        (key[self.word] & self.mask) >> self.shift
    }
}

/// Bits of some words of a key.
#[derive(Default)]
struct Bits(Vec<(usize, u64)>);

impl Bits {
    fn add(&mut self, field: Field) {
        match self.0.iter_mut().find(|(word, _)| *word == field.word) {
            Some((_, mask)) => *mask |= field.mask,
            None => self.0.push((field.word, field.mask)),
        }
    }
}

/// What an option asks of a key, and does to it.
#[derive(Default)]
struct Move {
    /// Fields of one bit, which must be 0 and become 1.
    bits: Bits,
    /// Counters, each with the value that it must be below.
    counters: Vec<(Field, u64)>,
    /// Secondary items, each with the value that it gets.
    colours: Vec<(Field, u64)>,
}

impl Move {
    /// Gives up the spare room of its lists, and returns what they then take.
    fn shrink(&mut self) -> usize {
        // Shrinking in place would leave gaps that are too small for the next move's lists.
        self.bits.0 = self.bits.0.to_vec();
        self.counters = self.counters.to_vec();
        self.colours = self.colours.to_vec();
        heap_bytes(&self.bits.0) + heap_bytes(&self.counters) + heap_bytes(&self.colours)
    }

    #[inline(always)]
    fn fits(&self, key: &[u64]) -> bool {
        let agrees = |&(field, value): &(Field, u64)| {
            field.of(key) == 0 || field.of(key) == value && value > 1
        };
        self.bits.0.iter().all(|&(word, mask)| key[word] & mask == 0)
            && self.counters.iter().all(|&(field, most)| field.of(key) < most)
            && self.colours.iter().all(agrees)
    }

    #[inline(always)]
    fn apply(&self, key: &mut [u64]) {
        self.bits.0.iter().for_each(|&(word, mask)| key[word] |= mask);
        self.counters.iter().for_each(|&(field, _)| key[field.word] += 1 << field.shift);
        self.colours.iter().for_each(|&(field, value)| key[field.word] |= value << field.shift);
    }
}

#[derive(Default)]
pub(super) struct Step {
    /// The field of its item, and the value at which that takes no more.
    full: (Field, u64),
    moves: Vec<Move>,
    /// Of the items that close here: the bits that must be set, the counters with their least values,
    /// and all their fields.
    needed: Bits,
    least: Vec<(Field, u64)>,
    closed: Bits,
}

impl Step {
    /// Appends each key that this one leads to, and then `tag`.
    #[inline(always)]
    pub fn successors(&self, key: &[u64], tag: u64, out: &mut Vec<u64>) {
        let mut try_out = |taken: Option<&Move>| {
            let start = out.len();
            key.iter().for_each(|&word| out.push(word));
            let next = &mut out[start..];
            taken.inspect(|taken| taken.apply(next));
            let is_alive = self.needed.0.iter().all(|&(word, mask)| next[word] & mask == mask)
                && self.least.iter().all(|&(field, least)| field.of(next) >= least);
            self.closed.0.iter().for_each(|&(word, mask)| next[word] &= !mask);
            out.push(tag);
            out.truncate(if is_alive { usize::MAX } else { start });
        };
        try_out(None);
        if self.full.0.of(key) < self.full.1 {
            self.moves
                .iter()
                .filter(|taken| taken.fits(key))
                .for_each(|taken| try_out(Some(taken)));
        }
    }

    pub fn options(&self) -> usize {
        self.moves.len()
    }
}

pub(super) struct Program {
    pub steps: Vec<Step>,
    /// The words of a key.
    pub words: usize,
    /// The field of each item, while it is open.
    pub fields: Vec<Field>,
    _memory: Option<Reserved>,
}

impl Program {
    /// With `is_reversed`, options are tried from the last and fields lie at the other end of their words.
    pub fn new(
        matrix: &Matrix,
        schedule: &Schedule,
        is_reversed: bool,
        context: &Context,
    ) -> Result<Self> {
        let (mut memory, mut held) = (None, 0);
        let mut hold = |bytes: usize| {
            held += bytes;
            context.hold_at_least(&mut memory, held)
        };
        hold(matrix.items() * size_of::<Field>() + schedule.steps.len() * size_of::<Step>())?;
        // For the items of a step.
        let _passing = context.hold((matrix.entries() * size_of::<u32>()) as u64)?;
        let (mut fields, mut used) = (vec![Field::default(); matrix.items()], vec![0_u64]);
        let mut steps = Vec::with_capacity(schedule.steps.len());
        for (number, (item, options)) in schedule.steps.iter().enumerate() {
            let entries = options.iter().flat_map(|&option| matrix.usable(option as usize));
            let mut items = Vec::from_iter(entries.map(|entry| entry.item));
            items.sort_unstable();
            items.dedup();
            let is_at = |item: u32, end: usize| {
                schedule.spans[item as usize].is_some_and(|span| span[end] == number)
            };
            for &item in items.iter().filter(|&&item| is_at(item, 0)) {
                fields[item as usize] = place(&mut used, schedule.bits(matrix, item), is_reversed);
            }
            hold(options.len() * size_of::<Move>() + 16)?;
            let mut step = Step {
                moves: Vec::with_capacity(options.len()),
                full: (fields[*item as usize], matrix.bounds(*item)[1].into()),
                ..Step::default()
            };
            for &option in options {
                let mut taken = Self::option(matrix, schedule, &fields, option);
                hold(taken.shrink())?;
                step.moves.push(taken);
            }
            if is_reversed {
                step.moves.reverse();
            }
            for &item in items.iter().filter(|&&item| is_at(item, 1)) {
                let field = fields[item as usize];
                match matrix.bounds(item) {
                    [0, _] => {}
                    [_, 1] => step.needed.add(field),
                    [least, _] => step.least.push((field, least.into())),
                }
                step.closed.add(field);
                used[field.word] ^= field.mask;
            }
            hold(
                heap_bytes(&step.needed.0) + heap_bytes(&step.least) + heap_bytes(&step.closed.0),
            )?;
            steps.push(step);
        }
        Ok(Self { steps, words: used.len(), fields, _memory: memory })
    }

    fn option(matrix: &Matrix, schedule: &Schedule, fields: &[Field], option: u32) -> Move {
        let mut taken = Move::default();
        for entry in matrix.usable(option as usize) {
            let field = fields[entry.item as usize];
            let colours = &schedule.colours[entry.item as usize];
            if field.mask.is_power_of_two() {
                taken.bits.add(field);
            } else if colours.is_empty() {
                taken.counters.push((field, matrix.bounds(entry.item)[1].into()));
            } else {
                let place = entry
                    .colour
                    .map(|colour| colours.partition_point(|&other| other < colour.get()));
                taken.colours.push((field, place.map_or(1, |place| 2 + place as u64)));
            }
        }
        taken
    }
}

/// Takes a field of so many bits, from those that are not `used`.
fn place(used: &mut Vec<u64>, bits: u32, is_reversed: bool) -> Field {
    let field = |word, at: u32| {
        let shift = if is_reversed { 64 - bits - at } else { at };
        Field { word, shift, mask: ((1 << bits) - 1) << shift }
    };
    let words = (0..used.len()).filter(|&word| used[word].count_zeros() >= bits);
    let mut places = words.flat_map(|word| (0..=64 - bits).map(move |at| field(word, at)));
    let found =
        places.find(|field| used[field.word] & field.mask == 0).unwrap_or(field(used.len(), 0));
    used.resize(used.len().max(found.word + 1), 0);
    used[found.word] |= found.mask;
    found
}
