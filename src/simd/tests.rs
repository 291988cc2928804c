//! Every operation of every back end that the CPU has, against its definition.

use bytemuck::{bytes_of, cast_slice, pod_read_unaligned};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

struct Operations<'a>(&'a [u8], &'a [u8]);

impl WithSimd for Operations<'_> {
    type Output = ();

    fn call<S: Simd>(self, simd: S) {
        let (x, y) = (&self.0[..S::BYTES], &self.1[..S::BYTES]);
        let (a, b): (S::Vector, S::Vector) = (pod_read_unaligned(x), pod_read_unaligned(y));
        let each =
            |f: fn(u8, u8) -> u8| x.iter().zip(y).map(|(&x, &y)| f(x, y)).collect::<Vec<_>>();
        assert_eq!(bytes_of(&simd.and(a, b)), each(|x, y| x & y));
        assert_eq!(bytes_of(&simd.nor(a, b)), each(|x, y| !(x | y)));
        assert_eq!(bytes_of(&simd.count_bits(a)), each(|x, _| x.count_ones() as u8));
        let [low, high] = simd.count_nibbles(a);
        assert_eq!(bytes_of(&low), each(|x, _| (x % 16).count_ones() as u8));
        assert_eq!(bytes_of(&high), each(|x, _| (x / 16).count_ones() as u8));
        assert_eq!(simd.has_high_bit(a), x.iter().any(|&x| x >= 128));
        assert!(!simd.has_high_bit(simd.count_bits(a)));
        assert_eq!(bytes_of(&simd.add_bytes(a, b)), each(u8::saturating_add));
        assert_eq!(bytes_of(&simd.max_bytes(a, b)), each(u8::max));
        assert_eq!(simd.has_full_byte(a), x.contains(&255));
        assert_eq!(bytes_of(&simd.gather(|i| x.as_chunks().0[i])), x);

        let indices = each(|_, y| y & 0x8f);
        let looked_up = x.chunks(16).zip(indices.chunks(16)).flat_map(|(table, indices)| {
            indices.iter().map(|&index| table.get(usize::from(index)).copied().unwrap_or(0))
        });
        let shuffled = simd.shuffle(a, pod_read_unaligned(&indices));
        assert_eq!(bytes_of(&shuffled), looked_up.collect::<Vec<_>>());

        let shorts = |vectors: &[S::Vector]| cast_slice::<_, u16>(vectors).to_vec();
        let sums = shorts(&[a]).into_iter().zip(shorts(&[b])).map(|(x, y)| x.saturating_add(y));
        assert_eq!(shorts(&[simd.add_shorts(a, b)]), sums.collect::<Vec<_>>());
        assert_eq!(shorts(&simd.widen(a)), x.iter().map(|&x| u16::from(x)).collect::<Vec<_>>());

        let ints = |vector: S::Vector| cast_slice::<_, u32>(&[vector]).to_vec();
        let pairs = |a, b| ints(a).into_iter().zip(ints(b));
        let ([front, beside], kept) = simd.pack_ints(a, b);
        let expected: Vec<_> = pairs(a, b).filter(|pair| pair.0 != 0).collect();
        assert_eq!(kept, expected.len());
        assert_eq!(pairs(front, beside).take(kept).collect::<Vec<_>>(), expected);
        let keep = simd.ints_without(a, b);
        assert_eq!(
            keep,
            pairs(a, b).zip(0..).map(|((x, y), at)| u32::from(x & y == 0) << at).sum::<u32>()
        );
        let keep = keep ^ (u32::from(x[0]) * 0x101 % (1 << (S::BYTES / 4)));
        let chosen = Vec::from_iter(
            (0..).zip(ints(a)).filter(|(at, _)| keep >> at & 1 == 1).map(|int| int.1),
        );
        assert_eq!(ints(simd.compress_ints(a, keep))[..chosen.len()], chosen);
        let table = [&x[1..], &[0]].concat();
        let index = |&y: &u8| if y >= 192 { 255 } else { y % S::POOL as u8 };
        let indices = Vec::from_iter(y.iter().map(index));
        let chosen = indices.iter().enumerate().map(|(at, &index)| match index {
            255 => 0,
            _ => table[at / S::POOL * S::POOL + usize::from(index)],
        });
        let shuffled = simd.shuffle_bytes(pod_read_unaligned(&table), pod_read_unaligned(&indices));
        assert_eq!(bytes_of(&shuffled), chosen.collect::<Vec<_>>());
        assert_eq!(simd.is_nonzero(a), kept > 0);
        assert!(!simd.is_nonzero(simd.and(a, simd.nor(a, a))));

        for (size, zipped) in
            [(1, simd.zip_bytes(a, b)), (2, simd.zip_shorts(a, b)), (8, simd.zip_words(a, b))]
        {
            for (half, vector) in zipped.iter().enumerate() {
                for (i, item) in bytes_of(vector).chunks(size).enumerate() {
                    let (segment, place) = (i * size / 16, i % (16 / size));
                    let from = 16 * segment + 8 * half + place / 2 * size;
                    assert_eq!(item, &[x, y][place % 2][from..from + size]);
                }
            }
        }
    }
}

struct Select<'a>(&'a [(u64, u64)], Rule);

impl WithSimd for Select<'_> {
    type Output = Vec<u64>;

    fn call<S: Simd>(self, simd: S) -> Vec<u64> {
        let (tests, values): (Vec<_>, Vec<_>) = self.0.iter().copied().unzip();
        let mut out = vec![7];
        simd.select(&tests, &values, self.1, &mut out);
        out
    }
}

fn vector() -> impl Strategy<Value = Vec<u8>> {
    let word = prop_oneof![Just(0), any::<u64>(), (0..64).prop_map(|bit| 1_u64 << bit)];
    prop::collection::vec(word, 8).prop_map(|words| cast_slice(&words).to_vec())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn operations_match_their_definitions(a in vector(), b in vector()) {
        for isa in Isa::available() {
            isa.with(Operations(&a, &b)).unwrap();
        }
    }

    #[test]
    fn select_keeps_what_passes(
        pairs in prop::collection::vec(any::<(u64, u64)>(), 0..40),
        bits in (0..64, 0..64).prop_map(|(a, b)| 1_u64 << a | 1_u64 << b),
        add: u64,
    ) {
        for (rule, want) in [(Rule::without(bits), 0), (Rule::with(bits), bits)] {
            let kept = pairs.iter().filter(|pair| pair.0 & bits == want);
            let expected: Vec<_> = [7].into_iter().chain(kept.map(|pair| pair.1.wrapping_add(add))).collect();
            for isa in Isa::available() {
                prop_assert_eq!(&isa.with(Select(&pairs, rule.adding(add))).unwrap(), &expected);
            }
        }
    }
}

#[test]
fn a_missing_instruction_set_is_refused_with_the_alternatives() {
    let missing = Isa::ALL.into_iter().find(|isa| !isa.is_available()).unwrap();
    assert!(missing.require().unwrap_err().to_string().contains("portable"));
    assert_eq!(Isa::best().require().unwrap(), Isa::best());
}
