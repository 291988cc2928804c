//! Finds the words that have none of some bits, without testing each.
//!
//! The words are sorted, so neighbours share their leading bits, and a tree holds the bits that all below each node
//! have. One test then rules out all the options that share a covered item, much as in the ZDD of Nishino, Yasuda and
//! Nakamura's D3X.

use crate::bits::indices;

const FAN: usize = 8;

#[derive(Default)]
pub(super) struct Sieve {
    /// The words, and then ever fewer for each [`FAN`] of the level before. The last level has at most that many.
    levels: Vec<Vec<u64>>,
}

impl Sieve {
    /// It is fastest if they are sorted.
    pub fn new(mut words: Vec<u64>) -> Self {
        let mut levels = Vec::with_capacity(1);
        while words.len() > FAN {
            let common =
                words.chunks(FAN).map(|own| own.iter().fold(!0, |all, word| all & word)).collect();
            levels.push(std::mem::replace(&mut words, common));
        }
        levels.push(words);
        Self { levels }
    }

    fn words(&self) -> &[u64] {
        self.levels.first().map_or(&[], Vec::as_slice)
    }

    /// Shows `visit` the place and the value of each word without any of `bits`. Returns the words that it tested.
    #[inline(always)]
    pub fn without(&self, bits: u64, mut visit: impl FnMut(usize, u64)) -> usize {
        if self.levels.len() > 1 {
            return self.below(self.levels.len() - 1, 0, bits, &mut visit);
        }
        let words = self.words().iter().enumerate();
        words.filter(|&(_, word)| word & bits == 0).for_each(|(place, &word)| visit(place, word));
        self.words().len()
    }

    fn below(
        &self,
        level: usize,
        first: usize,
        bits: u64,
        visit: &mut impl FnMut(usize, u64),
    ) -> usize {
        let passing = |level: usize, first: usize| {
            let words = &self.levels[level][first..];
            let test = |(place, word): (usize, &u64)| u32::from(word & bits == 0) << place;
            let passed = match words.first_chunk::<FAN>() {
                Some(words) => words.iter().enumerate().map(test).fold(0, |all, one| all | one),
                None => words.iter().enumerate().map(test).fold(0, |all, one| all | one),
            };
            indices(passed).map(move |place| first + place)
        };
        let mut tested = FAN;
        for place in passing(level, first) {
            if level > 1 {
                tested += self.below(level - 1, FAN * place, bits, visit);
            } else {
                tested += FAN;
                passing(0, FAN * place).for_each(|place| visit(place, self.levels[0][place]));
            }
        }
        tested
    }
}

#[test]
fn it_finds_what_testing_each_word_does() {
    let mut random = crate::engine::Random::new(1);
    for count in [0, 1, 8, 9, 64, 65, 700, 5000] {
        let mut words = Vec::from_iter((0..count).map(|_| random.word() & random.word() & 0xffff));
        words.sort_unstable();
        let sieve = Sieve::new(words.clone());
        for bits in (0..50).map(|_| random.word() & random.word()).chain([0, !0]) {
            let mut found = Vec::new();
            sieve.without(bits, |place, word| found.push((place, word)));
            let plain = words.iter().copied().enumerate().filter(|(_, word)| word & bits == 0);
            assert_eq!(found, Vec::from_iter(plain));
        }
    }
}
