mod races;

use std::ops::ControlFlow;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;

use super::*;
use crate::engine::{Cancel, Context, Problem, Runner};
use crate::testing::{assert_recomputed, seeded, visited};
use crate::{Error, Isa};

const METHODS: [Method; 2] = [Method::Dlx, Method::Bitset];

/// A problem in a form that owes nothing to [`Matrix`].
#[derive(Clone, Debug)]
pub(super) struct Case {
    primary: usize,
    secondary: usize,
    options: Vec<Vec<(usize, Option<u32>)>>,
}

impl Case {
    pub fn matrix(&self) -> Matrix {
        let mut matrix = Matrix::new(self.primary, self.secondary).unwrap();
        for option in &self.options {
            matrix.add_coloured_option(option.iter().copied().rev()).unwrap();
        }
        matrix
    }

    /// The definition: whether the options can lie in one cover, and whether they are one.
    fn judge(&self, chosen: &[usize]) -> (bool, bool) {
        let has_primary = |&k: &usize| self.options[k].iter().any(|entry| entry.0 < self.primary);
        let (mut fits, mut is_complete) = (chosen.iter().all(has_primary), true);
        for item in 0..self.primary + self.secondary {
            let entries = chosen.iter().flat_map(|&k| &self.options[k]);
            let uses: Vec<_> = entries.filter(|entry| entry.0 == item).map(|e| e.1).collect();
            fits &= uses.len() <= 1 || uses.iter().all(|&used| used.is_some() && used == uses[0]);
            is_complete &= item >= self.primary || !uses.is_empty();
        }
        (fits, fits && is_complete)
    }

    /// Tries every set of options.
    pub fn covers(&self) -> Vec<Vec<usize>> {
        let options = self.options.len();
        let sets =
            (0..1 << options).map(|set| (0..options).filter(|k| set >> k & 1 == 1).collect());
        let mut covers: Vec<Vec<_>> = sets.filter(|set: &Vec<_>| self.judge(set).1).collect();
        covers.sort();
        covers
    }
}

/// Problems with colours, empty options, options without primary items, and one duplicate.
pub(super) fn cases(
    primary: std::ops::Range<usize>,
    options: usize,
) -> impl Strategy<Value = Case> {
    (primary, 1..4_usize).prop_flat_map(move |(primary, secondary)| {
        let colour = proptest::option::weighted(0.75, 0..2_u32);
        let option = btree_map(0..primary + secondary, colour, 0..=3.min(primary + secondary));
        vec(option, 0..options).prop_map(move |drawn| {
            let entry = |(&item, colour): (&usize, &Option<u32>)| {
                (item, colour.filter(|_| item >= primary))
            };
            let options = drawn.iter().chain(drawn.first()).map(|o| o.iter().map(entry).collect());
            Case { primary, secondary, options: options.collect() }
        })
    })
}

fn listed(search: &Search<'_>, threads: usize) -> Vec<Vec<usize>> {
    visited(|keep| search.for_each(&Runner::new().threads(threads), keep))
}

/// Dominoes on a board.
pub(super) fn dominoes(rows: usize, columns: usize) -> Matrix {
    let mut matrix = Matrix::new(rows * columns, 0).unwrap();
    for square in 0..rows * columns {
        if (square + 1) % columns > 0 {
            matrix.add_option([square, square + 1]).unwrap();
        }
        if square >= columns {
            matrix.add_option([square - columns, square]).unwrap();
        }
    }
    matrix
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, ..seeded(5) })]

    #[test]
    fn every_method_finds_what_brute_force_does(case in cases(0..5, 12), depth in 0..5_u32) {
        let (matrix, expected, runner) = (case.matrix(), case.covers(), Runner::new().threads(1));
        let whole = Search::new(&matrix).method(Method::Dlx).split_depth(0);
        let (order, work) = (listed(&whole, 1), whole.count(&runner).unwrap().work);
        let mut sorted = order.clone();
        sorted.sort();
        prop_assert_eq!(&sorted, &expected);
        prop_assert_eq!(plain::count(&matrix, &[], &Context::default())?, expected.len() as u128);
        for method in METHODS {
            let search = Search::new(&matrix).method(method).split_depth(depth);
            let outcome = search.count(&runner)?;
            prop_assert_eq!((outcome.answer, outcome.work), (expected.len() as u128, work));
            prop_assert_eq!(&listed(&search, 1), &order);
            prop_assert_eq!(search.solve(&runner)?, order.first().cloned());
            let limit = u64::from(depth);
            prop_assert_eq!(search.count_up_to(limit, &runner)?.answer, limit.min(order.len() as u64));
        }
    }

    #[test]
    fn units_agree_with_the_plain_twin(case in cases(3..6, 100), depth in 0..3_u32) {
        let matrix = case.matrix();
        for method in METHODS {
            let solvers = Search::new(&matrix).method(method).solvers()?;
            let problem = count::plan(solvers, Some(depth), &Runner::new())?;
            assert_recomputed(&problem, 0..problem.plan().pieces.min(4), method);
        }
    }

    #[test]
    fn links_stay_sound_through_any_use(
        case in cases(1..5, 11),
        steps in vec((0..4_u8, 0..12_usize), 0..30),
    ) {
        let (covers, mut links, mut forced) = (case.covers(), Links::new(&case.matrix()), vec![]);
        for (action, number) in steps {
            match action {
                0 | 1 if number < case.options.len() => {
                    let fits = case.judge(&[&forced[..], &[number]].concat()).0;
                    prop_assert_eq!(links.choose(number), fits);
                    forced.extend(fits.then_some(number));
                }
                2 => {
                    links.retract(number % 3);
                    forced.truncate(number % 3);
                }
                _ => {
                    let held = covers.iter().filter(|cover| forced.iter().all(|k| cover.contains(k)));
                    let found = links.count(Some(number as u64), &Context::default())?;
                    prop_assert_eq!(found, held.count().min(number) as u64);
                }
            }
            prop_assert_eq!(links.forced(), &forced[..]);
        }
        links.reset();
        prop_assert_eq!(links.count(None, &Context::default())?, covers.len() as u64);
    }
}

/// The sizes give small nodes of each width, more than 64 items, and live sets that are packed more than once.
#[test]
fn bitsets_walk_the_tree_of_dancing_links_at_every_size() {
    let (mut random, runner) = (crate::engine::Random::new(1), Runner::new().threads(1));
    let small = [60, 150, 250, 350, 500].map(|options| (12, 4, options));
    for (primary, length, options) in small.into_iter().chain([(70, 30, 900), (16, 8, 3000)]) {
        let mut matrix = Matrix::new(primary, 3).unwrap();
        for _ in 0..options {
            let mut items = Vec::from_iter(0..primary);
            random.shuffle(&mut items);
            let items = items[..length - random.below(2) as usize].iter().map(|&item| (item, None));
            let colour = Some(random.below(3) as u32).filter(|&colour| colour > 0);
            matrix
                .add_coloured_option(items.chain([(primary + random.below(3) as usize, colour)]))
                .unwrap();
        }
        // These make sure of covers, and of a deep tree.
        (0..primary).for_each(|item| drop(matrix.add_option([item])));
        let links = Search::new(&matrix).method(Method::Dlx).split_depth(0);
        let (expected, order) = (links.count(&runner).unwrap(), listed(&links, 1));
        for isa in Isa::available() {
            let bitsets = Search::new(&matrix).method(Method::Bitset).split_depth(0).isa(isa);
            let outcome = bitsets.count(&runner).unwrap();
            assert_eq!((outcome.answer, outcome.work), (expected.answer, expected.work));
            assert!(listed(&bitsets, 1) == order);
        }
    }
}

/// The counts are from OEIS A099390.
#[test]
fn dominoes_come_in_one_order_whatever_the_settings() {
    for (rows, columns, count) in [(6, 7, 31_529), (3, 3, 0), (70, 1, 1), (3, 14, 7953)] {
        let matrix = dominoes(rows, columns);
        let order = listed(&Search::new(&matrix).method(Method::Dlx).split_depth(0), 1);
        assert_eq!(order.len(), count);
        for method in METHODS {
            let search = Search::new(&matrix).method(method);
            assert!(listed(&search, 3) == order && listed(&search.split_depth(3), 2) == order);
        }
        for isa in Isa::available() {
            let outcome = Search::new(&matrix).isa(isa).count(&Runner::new()).unwrap();
            assert_eq!(outcome.answer, count as u128);
        }
    }
}

#[test]
fn a_deep_cover_needs_no_deep_stack() {
    let (strip, runner) = (dominoes(200_000, 1), Runner::new().threads(2));
    assert_eq!(Search::new(&strip).count(&runner).unwrap().answer, 1);
    assert_eq!(Search::new(&strip).solve(&runner).unwrap().unwrap().len(), 100_000);
    let refusal = Search::new(&strip).method(Method::Bitset).count(&runner).unwrap_err();
    assert!(refusal.to_string().contains("tables of at most 1"), "{refusal}");
}

#[test]
fn an_endless_search_gives_its_first_covers_and_can_be_stopped() {
    let matrix = dominoes(20, 20);
    for method in METHODS {
        let (search, token) = (Search::new(&matrix).method(method), Cancel::new());
        assert_eq!(search.count_up_to(50_000, &Runner::new()).unwrap().answer, 50_000);
        let stopped = search.for_each(&Runner::new().cancel(token.clone()), |_| {
            token.cancel();
            ControlFlow::Continue(())
        });
        assert!(matches!(stopped, Err(Error::Cancelled)));
        let cutting = count::plan(search.solvers().unwrap(), None, &Runner::new().cancel(token));
        assert!(matches!(cutting, Err(Error::Cancelled)));
    }
}

#[test]
fn every_question_is_answered_if_one_thread_fits_and_refused_if_not() {
    let matrix = dominoes(6, 7);
    for method in METHODS {
        let search = Search::new(&matrix).method(method).split_depth(3);
        let (solvers, first) = (search.solvers().unwrap(), listed(&search, 1).remove(0));
        let within = |bytes| Runner::new().threads(64).memory_limit(bytes);
        let least = solvers.common_bytes() + solvers.cursor_bytes();
        for runner in [within(least + 2000), within(4 * least)] {
            assert_eq!(search.count(&runner).unwrap().answer, 31_529);
            assert_eq!(search.count_up_to(u64::MAX, &runner).unwrap().answer, 31_529);
            assert_eq!(search.solve(&runner).unwrap().unwrap(), first);
        }
        assert!(matches!(search.count(&within(least - 1)), Err(Error::Memory { .. })));
        assert!(matches!(search.solve(&within(least - 1)), Err(Error::Memory { .. })));
    }
}

#[test]
fn a_refused_option_leaves_the_matrix_as_it_was() {
    let mut matrix = Matrix::new(2, 1).unwrap();
    let before = matrix.clone();
    for bad in [(3, None), (0, None), (1, Some(0)), (2, Some(u32::MAX))] {
        assert!(matrix.add_coloured_option([(0, None), bad]).is_err());
        assert_eq!(matrix, before);
    }
    assert!(Matrix::new(Matrix::MAX_ITEMS, 1).is_err() && Matrix::new(1, usize::MAX).is_err());
}

#[test]
fn a_document_reads_back_from_its_own_text() {
    let document: Document =
        "\u{FEFF}| note\r\n\r\n a\tb | x \r\n | more\rx:red  a\nb".parse().unwrap();
    assert_eq!(document.to_string(), "a b | x\nx:red a\nb\n");
    assert_eq!(document.to_string().parse::<Document>().unwrap(), document);
}

#[test]
fn faults_are_named_with_their_line() {
    for (text, fault) in [
        ("| only a comment", "names no items"),
        ("\na b a", "line 2: the item `a` is named twice"),
        ("a | b | c", "line 1: a second |"),
        ("a:b c", "line 1: the item `a:b` has | or :"),
        ("2:1|a b", "line 1: `a`: an item cannot be covered 2 to 1 times"),
        ("1:2:3|a b", "line 1: `1:2:3` is no multiplicity"),
        ("a | 2|b", "line 1: `b`: only a primary item"),
        ("a b\n\na c", "line 3: unknown item `c`"),
        ("a | x\nx:1 a x:1", "line 2: the item `x` occurs twice"),
        ("a | x\na:1", "line 2: the primary item `a` cannot have a colour"),
        ("a | x\na x:", "line 2: `x:` needs one colour"),
        ("a | x\na | x", "line 2: an option cannot hold a |"),
        ("a\u{1b}[0m", "is not plain text"),
    ] {
        let message = text.parse::<Document>().unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }
}
