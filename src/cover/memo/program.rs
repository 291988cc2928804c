//! A schedule as tests and changes of a state's *key*, in which each open item has a field of bits.

use super::super::Matrix;
use super::schedule::{Schedule, heap_bytes};
use super::sieve::Sieve;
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
    /// For each option, its fields of one bit in the word of that field.
    sieve: Sieve,
    /// The number of each option.
    pub options: Vec<u32>,
    /// All else that each option asks and does, unless none has more.
    moves: Vec<Move>,
    /// Of the items that close here: the bits that must be set, and all their fields.
    needed: Bits,
    closed: Bits,
    /// Counters with the least values from which they can still reach their bounds. Those that close come first.
    least: Vec<(Field, u64)>,
    closing: usize,
}

impl Step {
    /// Appends each key that this one leads to, and then the `tag` of its *choice*: 0 for no option, or one more than
    /// an option's place. If `looks_ahead`, it drops those in which a counter can no longer reach its bound. Returns
    /// the options that it tested.
    #[inline(always)]
    pub fn successors(
        &self,
        key: &[u64],
        tag: impl Fn(usize) -> u64,
        looks_ahead: bool,
        out: &mut Vec<u64>,
    ) -> usize {
        let word = if key.len() == 1 { 0 } else { self.full.0.word };
        let least = if looks_ahead { &self.least[..] } else { &self.least[..self.closing] };
        let is_open = self.full.0.of(key) < self.full.1;
        if let ([key], [], []) = (key, &self.moves[..], least) {
            let [needed, closed] =
                [&self.needed, &self.closed].map(|bits| bits.0.first().map_or(0, |bits| bits.1));
            let mut try_out = |choice: usize, bits: u64| {
                if (key | bits) & needed == needed {
                    out.extend([(key | bits) & !closed, tag(choice)]);
                }
            };
            try_out(0, 0);
            let visit = |option: usize, bits| try_out(option + 1, bits);
            return if is_open { self.sieve.without(*key, visit) } else { 0 };
        }
        let mut try_out = |choice: usize, bits: u64, taken: Option<&Move>| {
            let start = out.len();
            key.iter().for_each(|&word| out.push(word));
            let next = &mut out[start..];
            next[word] |= bits;
            taken.inspect(|taken| taken.apply(next));
            let is_alive = self.needed.0.iter().all(|&(word, mask)| next[word] & mask == mask)
                && least.iter().all(|&(field, least)| field.of(next) >= least);
            self.closed.0.iter().for_each(|&(word, mask)| next[word] &= !mask);
            out.push(tag(choice));
            out.truncate(if is_alive { usize::MAX } else { start });
        };
        try_out(0, 0, None);
        let mut moves = 0;
        let visit = |option: usize, bits| {
            moves += 4;
            match self.moves.get(option) {
                Some(taken) if !taken.fits(key) => {}
                taken => try_out(option + 1, bits, taken),
            }
        };
        if is_open { self.sieve.without(key[word], visit) + moves } else { 0 }
    }
}

pub(super) struct Program {
    pub steps: Vec<Step>,
    /// For each step, the most states that there can be after it, up to 2^100.
    pub most_states: Vec<f64>,
    /// The words of a key.
    pub words: usize,
    /// The field of each item, while it is open.
    pub fields: Vec<Field>,
    pub memory: Option<Reserved>,
}

impl Program {
    /// With `is_reversed`, fields lie at the other end of their words, and so options are tried in another order.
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
        hold(matrix.items() * size_of::<Field>() + schedule.steps.len() * (size_of::<Step>() + 8))?;
        // For the items and the options of a step.
        let _passing = context.hold((13 * matrix.items() + 16 * matrix.options()) as u64)?;
        let (mut fields, mut used) = (vec![Field::default(); matrix.items()], vec![0_u64]);
        let mut steps = Vec::with_capacity(schedule.steps.len());
        let (mut is_met, mut steps_left) =
            (vec![false; matrix.items()], vec![0_u32; matrix.items()]);
        let mut items_of = |options: &[u32]| {
            let entries = options.iter().flat_map(|&option| matrix.usable(option as usize));
            let is_new = |item: &u32| !std::mem::replace(&mut is_met[*item as usize], true);
            let items = Vec::from_iter(entries.map(|entry| entry.item).filter(is_new));
            items.iter().for_each(|&item| is_met[item as usize] = false);
            items
        };
        for item in schedule.steps.iter().flat_map(|(_, options)| items_of(options)) {
            steps_left[item as usize] += 1;
        }
        for (number, (item, options)) in schedule.steps.iter().enumerate() {
            let mut items = items_of(options);
            items.sort_unstable();
            let is_at = |item: u32, end: usize| {
                schedule.spans[item as usize].is_some_and(|span| span[end] == number)
            };
            for &item in items.iter().filter(|&&item| is_at(item, 0)) {
                fields[item as usize] = place(&mut used, schedule.bits(matrix, item), is_reversed);
            }
            let full = (fields[*item as usize], matrix.bounds(*item)[1].into());
            let mut step = Step { full, ..Step::default() };
            let bits = |option| Self::bits(matrix, &fields, option, full.0.word);
            let mut sorted = Vec::from_iter(options.iter().map(|&option| (bits(option), option)));
            sorted.sort_unstable();
            hold(14 * sorted.len() + 130)?;
            step.options = sorted.iter().map(|&(_, option)| option).collect();
            step.sieve = Sieve::new(sorted.iter().map(|&(bits, _)| bits).collect());
            let is_all = |&(bits, option): &(u64, u32)| {
                bits.count_ones() as usize == matrix.usable(option as usize).len()
            };
            if !sorted.iter().all(is_all) {
                hold(sorted.len() * size_of::<Move>() + 16)?;
                step.moves.reserve_exact(sorted.len());
                for &(_, option) in &sorted {
                    let mut taken = Self::rest(matrix, schedule, &fields, option, full.0.word);
                    hold(taken.shrink())?;
                    step.moves.push(taken);
                }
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
            step.closing = step.least.len();
            // A step takes at most one option, and so covers an item at most once.
            for &item in &items {
                steps_left[item as usize] -= 1;
                let (field, left) = (fields[item as usize], steps_left[item as usize]);
                let least = matrix.bounds(item)[0].saturating_sub(left);
                step.least.extend((left > 0 && least > 0).then_some((field, least.into())));
            }
            hold(
                heap_bytes(&step.needed.0) + heap_bytes(&step.least) + heap_bytes(&step.closed.0),
            )?;
            steps.push(step);
        }
        let most_states =
            schedule.widths.iter().map(|&width| 2_f64.powi(width.min(100.0) as i32)).collect();
        Ok(Self { steps, most_states, words: used.len(), fields, memory })
    }

    /// An option's fields of one bit in one word.
    fn bits(matrix: &Matrix, fields: &[Field], option: u32, word: usize) -> u64 {
        let own = matrix.usable(option as usize).iter().map(|entry| fields[entry.item as usize]);
        own.filter(|field| field.word == word && field.mask.is_power_of_two())
            .fold(0, |all, field| all | field.mask)
    }

    /// All but those.
    fn rest(
        matrix: &Matrix,
        schedule: &Schedule,
        fields: &[Field],
        option: u32,
        word: usize,
    ) -> Move {
        let mut taken = Move::default();
        for entry in matrix.usable(option as usize) {
            let field = fields[entry.item as usize];
            let colours = &schedule.colours[entry.item as usize];
            if field.mask.is_power_of_two() {
                if field.word != word {
                    taken.bits.add(field);
                }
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
