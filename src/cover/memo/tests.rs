//! Every method against brute force, and the memo against published counts.

use super::super::{Document, Matrix, Method, Search, check};
use crate::BigUint;
use crate::engine::sampler_tests::assert_uniform;
use crate::engine::{Random, Runner};
use crate::testing::{sharded, visited};

/// With `random`, the items and the options are shuffled.
fn dominoes(side: usize, mut random: Option<Random>) -> Matrix {
    let mut items = Vec::from_iter(0..side * side);
    let beside =
        (0..side * side).filter(|square| square % side > 0).map(|square| [square - 1, square]);
    let mut pairs =
        Vec::from_iter(beside.chain((side..side * side).map(|square| [square - side, square])));
    if let Some(random) = &mut random {
        random.shuffle(&mut items);
        random.shuffle(&mut pairs);
    }
    let mut matrix = Matrix::new(side * side, 0).unwrap();
    pairs
        .into_iter()
        .for_each(|pair| _ = matrix.add_option(pair.map(|square| items[square])).unwrap());
    matrix
}

#[test]
fn auto_merges_dominoes_in_any_order_and_with_any_number_of_digits() {
    // OEIS A004003.
    let runner = Runner::new().threads(3);
    let count = |matrix| Search::new(&matrix).count_all(&runner).unwrap().answer.to_string();
    assert_eq!(count(dominoes(16, None)), "2444888770250892795802079170816");
    for seed in 0..5 {
        assert_eq!(count(dominoes(12, Some(Random::new(seed)))), "53060477521960000");
    }
}

#[test]
fn too_little_memory_gives_up_merges_and_not_the_count() {
    let mut matrix = Matrix::new(24, 0).unwrap();
    for pair in (0..24).flat_map(|high| (0..high).map(move |low| [low, high])) {
        matrix.add_option(pair).unwrap();
    }
    let search = Search::new(&matrix).method(Method::Memo);
    let [ample, tight] =
        [1 << 30, 400 << 10].map(|bytes| search.count(&Runner::new().memory_limit(bytes)).unwrap());
    assert_eq!([ample.answer, tight.answer], [(1..24).step_by(2).product(); 2]);
    assert!(tight.work.unwrap().nodes > ample.work.unwrap().nodes);
}

#[test]
fn random_problems_with_colours_and_multiplicities_agree_with_brute_force() {
    let (mut random, runner, mut nonzero) = (Random::new(16), Runner::new().threads(1), 0);
    for round in 0..400 {
        let (primary, secondary, options) =
            (1 + random.below(6), random.below(3), random.below(13));
        let mut bound = || {
            let least = random.below(3);
            if round % 3 == 0 { [1, 1] } else { [least, (least + random.below(3)).max(1)] }
        };
        let bounds = Vec::from_iter((0..primary).map(|_| bound()));
        let mut text = String::from_iter(
            (0..).zip(&bounds).map(|(item, [least, most])| format!("{least}:{most}|p{item} ")),
        ) + "| s0 s1";
        let mut held = Vec::new();
        for _ in 0..options {
            let first = random.below(primary);
            let mut words = Vec::from_iter(
                (0..primary)
                    .filter(|&item| item == first || random.below(4) == 0)
                    .map(|item| format!("p{item}")),
            );
            words.extend((0..secondary).filter_map(|item| {
                ["", ":a", ":b", ":a"]
                    .get(random.below(8) as usize)
                    .map(|colour| format!("s{item}{colour}"))
            }));
            text += &format!("\n{}", words.join(" "));
            held.push(words);
        }
        let is_cover = |set: &Vec<usize>| {
            let of = |name: String| {
                Vec::from_iter(
                    set.iter()
                        .flat_map(|&option| &held[option])
                        .filter(|word| word.starts_with(&name)),
                )
            };
            let agree = |words: Vec<&String>| {
                words.len() < 2 || words.iter().all(|word| word.contains(':') && *word == words[0])
            };
            (0..).zip(&bounds).all(|(item, [least, most])| {
                (*least..=*most).contains(&(of(format!("p{item}")).len() as u64))
            }) && (0..secondary).all(|item| agree(of(format!("s{item}"))))
        };
        let sets = (0..1 << options).map(|set: usize| {
            Vec::from_iter((0..options as usize).filter(|option| set >> option & 1 == 1))
        });
        let mut covers = Vec::from_iter(sets.filter(is_cover));
        covers.sort();
        nonzero += u32::from(covers.len() > 1);

        let document: Document = text.parse().unwrap();
        for method in [Method::Auto, Method::Dlx, Method::Bitset, Method::Memo] {
            let search = Search::of(&document).method(method).split_depth(round % 4);
            let mut listed = visited(|keep| search.for_each(&runner, keep));
            listed.sort();
            assert_eq!(listed, covers, "{method}\n{text}");
            let count = search.count(&runner.clone().second_route(round % 2 == 0)).unwrap().answer;
            assert_eq!(count, covers.len() as u128, "{method}\n{text}");
            assert_uniform(&search.sampler(&runner).unwrap(), &covers, (method, &text));
            let holders =
                |option| covers.iter().filter(|cover| cover.contains(&option)).count().into();
            let expected = Vec::from_iter((0..options as usize).map(holders));
            let counts = search.each_option(&runner.clone().second_route(round % 2 == 0));
            assert_eq!(counts.unwrap().answer, expected, "{method}\n{text}");
            if round % 16 == 1 {
                let job = search.job(&runner).unwrap();
                assert_eq!(sharded(&job, 2, &Runner::new()), count.into(), "{method}\n{text}");
            }
        }
    }
    assert!(nonzero > 100, "{nonzero}");
}

#[test]
fn the_way_back_takes_many_digits_and_wide_keys_in_any_memory() {
    let wide = || {
        // Four options have all of 70 secondary items, which need two words.
        let mut matrix = Matrix::new(140, 70).unwrap();
        for item in 0..140 {
            matrix.add_option([item]).unwrap();
            let others = if item % 70 < 2 { 0..70 } else { 0..0 };
            matrix.add_option([item].into_iter().chain(others.map(|other| 140 + other))).unwrap();
        }
        matrix
    };
    let strip = super::super::tests::dominoes(400, 4);
    for (matrix, bytes) in [(dominoes(14, None), 3 << 20), (strip, 2 << 20), (wide(), 1 << 20)] {
        let search = Search::new(&matrix).method(Method::Memo);
        let [(counts, sample), tight] =
            [Runner::new().threads(3), Runner::new().threads(1).memory_limit(bytes)].map(
                |runner| {
                    let sample = search.sampler(&runner).unwrap().sample(40, 1, &runner).unwrap();
                    (search.each_option(&runner).unwrap().answer, sample)
                },
            );
        assert!(sample.iter().all(|cover| check(&matrix, cover).is_none()));
        assert!(sample.windows(2).all(|pair| pair[0] != pair[1]));
        // Every cover has one option of each primary item.
        let covers = search.count_all(&Runner::new()).unwrap().answer;
        for holders in &matrix.holders()[..matrix.primary_items()] {
            assert_eq!(
                holders.iter().map(|&option| &counts[option as usize]).sum::<BigUint>(),
                covers
            );
        }
        assert_eq!((counts, sample), tight);
    }
}

#[test]
fn layers_that_do_not_fit_are_refused_if_no_search_would_end() {
    let (matrix, runner) = (dominoes(20, None), Runner::new().memory_limit(2 << 20));
    assert_eq!(Search::new(&matrix).sampler(&runner).unwrap_err().kind(), "memory");
    assert_eq!(Search::new(&matrix).each_option(&runner).unwrap_err().kind(), "memory");
}

#[test]
fn shards_of_the_memo_merge_and_verify() {
    let job = Search::new(&dominoes(10, Some(Random::new(1)))).job(&Runner::new()).unwrap();
    assert_eq!(job.plan().name, "cover-memo");
    assert_eq!(sharded(&job, 2, &Runner::new()), 258_584_046_368_u64.into());
}

#[test]
fn a_matrix_reads_alike_in_every_spelling() {
    let expected: Document = "a b c\na c\nb".parse().unwrap();
    for text in [
        "1,0,1\n0,1,0",
        "# two rows\n101\n010",
        "a b c\n1 0 1\n0 1 0",
        "\"x, y\";b;c\r\n1;;1\r\n;1;\r\n;;",
        ",a,b,c\n0,1.0,0.0,1.0\n1,0.0,1.0,0.0",
        "option\ta\tb\tc\nfirst\t1\t0\t1\nsecond\t0\t1\t0",
        "[[1, 0, 1],\n [0, 1, 0]]",
    ] {
        assert_eq!(text.parse::<Document>().unwrap().matrix(), expected.matrix(), "{text}");
    }
    for (text, fault) in [
        ("1,0,1\n0,1", "line 2: this row has 2"),
        ("1 0 1\n0 1 0\n0 2 0", "line 3: `2` is no cell"),
    ] {
        assert!(text.parse::<Document>().unwrap_err().to_string().contains(fault), "{text}");
    }
    assert_eq!("0 1\n0\n1".parse::<Document>().unwrap().option(0), "0");
}
