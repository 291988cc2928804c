//! One suite, for every plan with every kernel that serves it.

use super::board::sets::typical_pairs;
use super::cells::{BoxNumber, Cells, Grid, Halves, Representative, Shape, Task, WeightedSet};
use super::kernel::{FULL, Kernels, Plain, Product, Table};
use super::plan::Version;
use super::*;
use crate::engine::{Context, Problem, Random, Runner, UnitSum};
use crate::published::QUEENS;
use crate::{Error, Isa, Symmetry};

fn plain_board(n: u32) -> Board {
    Board::new(n).unwrap()
}

/// The plans of a board, with any of the symmetries that keep it.
fn plans(board: Board) -> impl Iterator<Item = Plan> {
    let used = Symmetry::ALL.map(|asked| board.symmetry(asked));
    Plan::all().filter(move |plan| used.iter().any(|&used| plan.suits(&board, used)))
}

/// One plan of each kind.
fn full_plans(board: Board) -> impl Iterator<Item = Plan> {
    Plan::all().filter(move |plan| plan.suits(&board, Symmetry::Full))
}

/// The count by each kernel that serves the plan: as it is cut, or finely.
fn problems(board: Board, plan: Plan, isa: Isa, is_fine: bool) -> Vec<ColourSplit> {
    // Finely cut, the versions of a tree plan are the same.
    if is_fine && matches!(plan, Plan::Trees(_, Version::First)) {
        return Vec::new();
    }
    let pieces = || if is_fine { plan.fine_pieces(board.n) } else { plan.pieces(board.n) };
    let problem = |kernels| ColourSplit { board, plan, pieces: pieces(), kernels };
    Kernels::serving(board.n, plan.has_grids(), isa).into_iter().map(problem).collect()
}

fn total(problem: &ColourSplit) -> u128 {
    Runner::new().threads(2).run(problem).unwrap().answer
}

#[test]
fn every_plan_gives_the_published_counts_however_it_is_cut() {
    for board in (0..=14).map(plain_board) {
        for (plan, is_fine) in plans(board).flat_map(|plan| [(plan, false), (plan, true)]) {
            // The finest pieces of the largest boards are many, and only rings need those boards.
            if is_fine && board.n > 12 && !matches!(plan, Plan::Rings(_)) {
                continue;
            }
            for problem in problems(board, plan, Isa::best(), is_fine) {
                assert_eq!(total(&problem), QUEENS[board.n as usize], "{} {plan:?}", board.n);
            }
        }
    }
    assert!(Board::new(MAX_N + 1).is_err());
}

#[test]
fn every_back_end_gives_the_published_counts_by_both_routes() {
    for (board, is_second) in [0, 1, 5, 8, 15, 16].map(|n| (plain_board(n), n % 4 == 0)) {
        let runner = Runner::new().second_route(is_second);
        for (plan, isa) in full_plans(board).flat_map(|p| Isa::available().map(move |i| (p, i))) {
            for problem in problems(board, plan, isa, false) {
                let answer = runner.run(&problem).unwrap().answer;
                assert_eq!(answer, QUEENS[board.n as usize], "{} {plan:?} {isa}", board.n);
            }
        }
    }
}

#[test]
fn every_unit_equals_the_plain_join_and_blocked_boards_plain_backtracking() {
    let context = Context::default();
    let mut random = Random::new(2);
    for (n, images) in (1..=12).flat_map(|n| [0, 1, 2, 4, 7, 8].map(|images| (n, images))) {
        // Each of three bits closes the blocked squares under one more reflection, and 8 blocks none.
        let squares = (0..2).filter(|_| images < 8);
        let mut blocked =
            Vec::from_iter(squares.map(|_| [0, 1].map(|_| random.below(n.into()) as u32)));
        for reflection in [0, 1, 2, 0, 1].into_iter().filter(|bit| images >> bit & 1 == 1) {
            let image = |[r, c]: [u32; 2]| [[n - 1 - r, c], [r, n - 1 - c], [c, r]][reflection];
            blocked.extend(blocked.clone().into_iter().map(image));
        }
        let open = |row| (0..n).map(move |c| (row, c)).filter(|&(r, c)| !blocked.contains(&[r, c]));
        let squares = Vec::from_iter((0..n).flat_map(open));
        let rows = Vec::from_iter(0..n);
        let expected = crate::queens::plain::count_on(&rows, &squares, &context).unwrap();
        let mut board = plain_board(n);
        if images < 8 {
            board = board.within(|row| open(row).map(|(_, column)| 1 << column).sum());
        }
        for problem in plans(board).flat_map(|plan| problems(board, plan, Isa::best(), true)) {
            let mut worker = problem.scratch();
            let mut sum = 0;
            for piece in 0..problem.plan().pieces {
                for unit in 0..problem.units(piece) {
                    let fast = problem.unit(piece, unit, &mut worker, &context).unwrap();
                    if n < 11 || unit % 7 == 0 {
                        assert_eq!(
                            fast,
                            problem.recompute(piece, unit, &context).unwrap().unwrap()
                        );
                    }
                    sum += fast;
                }
            }
            assert_eq!(sum, expected, "{n} {blocked:?} {:?}", problem.plan);
        }
    }
}

/// The cells of a piece that have some of its halves, so that the plain join is quick on any board.
struct Corner<'a> {
    piece: &'a dyn Cells,
    rows: Vec<WeightedSet>,
    columns: Vec<WeightedSet>,
}

impl<'a> Corner<'a> {
    /// At most `sides` halves of each kind, for the rows and for the columns.
    fn new(piece: &'a dyn Cells, sides: [usize; 2], random: &mut Random) -> Self {
        let task = random.below(piece.shape().tasks as u64) as usize;
        let mut some = |mut sets: Vec<WeightedSet>, side: usize| {
            let mut shuffled = sets.clone();
            random.shuffle(&mut shuffled);
            let [outer, inner] = [0, 1].map(|role| {
                let mut halves = Vec::new();
                for half in shuffled.iter().map(|set| [set.halves.outer, set.halves.inner][role]) {
                    if halves.len() < side && !halves.contains(&half) {
                        halves.push(half);
                    }
                }
                halves
            });
            sets.retain(|set| {
                outer.contains(&set.halves.outer) && inner.contains(&set.halves.inner)
            });
            sets.truncate(side * side);
            sets.iter().map(|set| WeightedSet { weight: set.weight.max(1), ..*set }).collect()
        };
        let rows = some(piece.rows(task).concat(), sides[0]);
        Self { piece, rows, columns: some(piece.columns(), sides[1]) }
    }
}

impl Cells for Corner<'_> {
    fn box_number(&self) -> BoxNumber {
        self.piece.box_number()
    }

    fn shape(&self) -> Shape {
        let strip = self.grid().map_or(50, |grid| Grid::STRIP * grid.even_columns.len());
        let [rows, columns] = [self.rows.len(), self.columns.len()];
        Shape { tasks: 1, rows, columns, strip, ..self.piece.shape() }
    }

    fn cost(&self) -> f64 {
        self.piece.cost()
    }

    fn rows(&self, _: usize) -> Vec<Vec<WeightedSet>> {
        vec![self.rows.clone()]
    }

    fn columns(&self) -> Vec<WeightedSet> {
        self.columns.clone()
    }

    fn grid(&self) -> Option<Grid> {
        let mut grid = self.piece.grid()?;
        grid.odd_rows.retain(|&half| self.rows.iter().any(|set| set.halves.inner == half));
        grid.odd_columns.retain(|&half| self.columns.iter().any(|set| set.halves.inner == half));
        grid.even_columns.retain(|&half| self.columns.iter().any(|set| set.halves.outer == half));
        Some(grid)
    }

    fn row_representative(&self, rows: Halves) -> Representative {
        self.piece.row_representative(rows)
    }

    fn column_representative(&self, colour: usize, columns: Halves) -> Representative {
        self.piece.column_representative(colour, columns)
    }
}

/// Compares every count of every kernel and back end with the plain join, on a corner of a piece whose
/// fuller colour leads by so many queens. Returns the highest count of the fuller colour.
fn compare_corner(n: u32, plan: Plan, lead: u32, random: &mut Random) -> u64 {
    let context = Context::default();
    let board = plain_board(n);
    let pieces = plan.pieces(n);
    let leads = |piece: &dyn Cells| piece.shape().queens[0].abs_diff(piece.shape().queens[1]);
    let mut drawn = std::iter::repeat_with(|| pieces.piece(random.below(pieces.len())));
    let piece = drawn.find(|piece| leads(&**piece) == lead).unwrap();
    let cells = ((1 << 24) / typical_pairs(n, (n + lead) / 2)).max(1) as usize;
    let rows = if cells < 16 { 1 } else { 2 };
    let corner = Corner::new(&*piece, [rows, (cells.isqrt() / rows).min(36)], random);
    let task = Task::new(&board, &corner, 0);

    let mut plain = Plain::new(&board, &context);
    let mut expected = Vec::new();
    for (row, column) in task.rows.iter().flat_map(|r| corner.columns.iter().map(move |c| (r, c))) {
        expected.push([0, 1].map(|colour| plain.count(colour, row.halves, column.halves).unwrap()));
    }
    for kernels in Isa::available().flat_map(|isa| Kernels::serving(n, plan.has_grids(), isa)) {
        let mut found = vec![[u64::MAX; 2]; expected.len()];
        let mut show = |_: &Task, table: Table, _: &Context| {
            for (cell, column) in task.shape.strip_columns(table.strip).enumerate() {
                found[table.row * task.shape.columns + column] = table.cell(cell).map(u64::from);
            }
            Ok(())
        };
        kernels.make().unwrap().count(&task, &mut show, &context).unwrap();
        assert!(found == expected, "{n} {plan:?} lead {lead} {}", kernels.isa());
    }
    let fuller = usize::from(task.shape.queens[1] > task.shape.queens[0]);
    expected.iter().map(|counts| counts[fuller]).max().unwrap()
}

/// The leads of an even board are multiples of 4. The small kernel is sparse from 3, and the large one
/// bisects from 6.
fn compare_large_boards(sides: impl Iterator<Item = u32>) {
    for n in sides {
        let mut random = Random::new(n.into());
        // The versions of a plan differ only in the sizes of their pieces, so they take turns.
        let is_due = |plan: &Plan| plan.has_grids() || plan.with_pieces(0).version == 1 + n / 2 % 2;
        for plan in full_plans(plain_board(n)).filter(is_due) {
            let leads = [[0, 4, 8], [1, 3, 7], [2, 6, 6], [1, 5, 7]][n as usize % 4];
            // From n = 26 the most even class has counts that the tree join must carry. Below 22 a
            // colour that leads by 6 has hardly any.
            let least = [if n < 26 { 1 } else { 128 }, 1, u64::from(n >= 22)];
            for (lead, least) in leads.into_iter().zip(least) {
                let is_reached =
                    (0..20).any(|_| compare_corner(n, plan, lead, &mut random) >= least);
                assert!(is_reached, "{n} {plan:?} lead {lead}");
            }
        }
    }
}

#[test]
fn every_count_of_boards_up_to_27_equals_the_plain_join() {
    compare_large_boards(17..=27);
}

#[test]
fn every_count_of_the_largest_boards_equals_the_plain_join() {
    compare_large_boards(28..=MAX_N);
}

#[test]
fn full_counts_are_recounted() {
    let context = Context::default();
    let board = plain_board(12);
    for problem in plans(board).flat_map(|plan| problems(board, plan, Isa::best(), true)) {
        let mut kernel = problem.kernels.make().unwrap();
        let mut product = Product::new(Isa::best()).unwrap();
        let mut random = Random::new(12);
        let mut sum = 0;
        for piece in (0..problem.pieces.len()).map(|number| problem.pieces.piece(number)) {
            product.prepare(&*piece);
            for task in (0..piece.shape().tasks).map(|task| Task::new(&board, &*piece, task)) {
                let mut show = |task: &Task, table: Table, context: &Context| {
                    let mut counts = table.counts.map(<[u16]>::to_vec);
                    let cells = task.shape.strip_columns(table.strip).len();
                    for colour in [0, 1, 0, 1] {
                        let cell = random.below(cells as u64) as usize;
                        counts[colour][table.place(colour, cell)] = FULL;
                    }
                    let counts = counts.each_ref().map(Vec::as_slice);
                    sum += product.of(task, &Table { counts, ..table }, context)?;
                    Ok(())
                };
                kernel.count(&task, &mut show, &context).unwrap();
            }
        }
        assert_eq!(sum, QUEENS[12], "{:?}", problem.plan);
    }
}

#[test]
fn less_memory_gives_the_same_sums_and_a_team_the_same_witness() {
    let plain = Context::default();
    for (n, plan) in
        [(17, "colour-trees-none.v2"), (18, "colour-rings.v2"), (18, "colour-rings.v1")]
    {
        let board = plain_board(n);
        let problem = ColourSplit::new(board, Plan::named(plan).unwrap(), Isa::best()).unwrap();
        let piece = (0..problem.pieces.len()).max_by_key(|&at| problem.cost(at) as u64).unwrap();
        let within = |bytes: u64| {
            let runner = Runner::new().threads(1).memory_limit(bytes);
            let (sum, timing) = runner.in_stages(|team| problem.together(piece, team))?.answer;
            Ok::<_, Error>((sum.into_parts(), timing))
        };
        let (expected, roomy) = within(1 << 32).unwrap();
        let (unit, value) = expected.1;
        assert_eq!(problem.recompute(piece, unit, &plain).unwrap().unwrap(), value);
        let mut stages = Vec::new();
        for tenths in [9, 7, 5] {
            match within(roomy.bytes / 10 * tenths) {
                Ok((found, timing)) => {
                    assert_eq!(found, expected, "{plan} {tenths}");
                    stages.push(timing.phases.len());
                }
                Err(error) => assert!(matches!(error, Error::Memory { .. }), "{error}"),
            }
        }
        assert!(stages.iter().any(|&stages| stages > roomy.phases.len()), "{plan} {stages:?}");
        assert!(matches!(within(1 << 20), Err(Error::Memory { .. })));
    }
}

#[test]
fn a_team_gives_the_sum_and_the_witness_of_the_units_one_by_one() {
    let context = Context::default();
    let board = plain_board(12);
    for problem in full_plans(board).flat_map(|plan| problems(board, plan, Isa::best(), true)) {
        let mut worker = problem.scratch();
        for piece in 0..problem.pieces.len() {
            let mut expected = UnitSum::new(piece, problem.units(piece));
            for unit in 0..problem.units(piece) {
                expected
                    .add(unit, &problem.unit(piece, unit, &mut worker, &context).unwrap())
                    .unwrap();
            }
            let (found, _) = problem.together(piece, &context.team()).unwrap();
            assert_eq!(found.into_parts(), expected.into_parts(), "{:?} {piece}", problem.plan);
        }
    }
}

#[test]
fn the_plans_keep_their_pieces() {
    let pieces = |version: u32| {
        let name = |n: u32| if n.is_multiple_of(2) { "rings" } else { "trees-full" };
        let plan = |n| Plan::named(&format!("colour-{}.v{version}", name(n))).unwrap();
        Vec::from_iter((22..=MAX_N).map(|n| plan(n).pieces(n).len()))
    };
    let first =
        [48, 154, 230, 1434, 2060, 60_464, 81_403, 1_805_408, 2_577_999, 60_685_051, 66_184_019];
    assert_eq!(pieces(1), first);
    let second =
        [52, 281, 274, 3576, 2413, 39_442, 21_839, 604_695, 791_510, 28_567_274, 35_807_472];
    assert_eq!(pieces(2), second);
}
