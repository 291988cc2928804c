//! Published values, for `selftest`, `bench` and every total to check against. No answer ever comes from here.

use crate::BigUint;

/// Solutions of N-Queens from n = 0: sequence A000170 of the OEIS. The last two are from
/// peterallenwebb/pnqueens, and SergeyChere/colorsplit-nqueens confirms the first of them.
pub const QUEENS: [u128; 30] = [
    1,
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2680,
    14200,
    73712,
    365596,
    2279184,
    14772512,
    95815104,
    666090624,
    4968057848,
    39029188884,
    314666222712,
    2691008701644,
    24233937684440,
    227514171973736,
    2207893435808352,
    22317699616364044,
    234907967154122528,
    2564269152506723832,
    28898919943828158328,
];

/// The side of a grid, and its Hamiltonian cycles (A003763), its Hamiltonian paths up to reversal and symmetry (A265914), and
/// its simple paths between opposite corners (A007764).
pub const GRIDS: [(u32, [u128; 3]); 4] = [
    (2, [1, 1, 2]),
    (4, [6, 38, 184]),
    (5, [0, 549, 8512]),
    (8, [4_638_576, 377_919_174, 789_360_053_252]),
];

/// Solutions of N-Queens up to rotation and reflection: sequence A002562.
pub const UNIQUE_QUEENS: [u128; 14] = [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233];

/// The solutions that a half turn leaves unchanged, from n = 0: sequence A032522.
#[rustfmt::skip]
pub const HALF_TURN: [u128; 33] = [
    1, 1, 0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1240, 3000, 8152, 18104, 44184, 144620,
    375664, 1250692, 3581240, 11675080, 34132592, 115718268, 320403024, 1250901440, 3600075088,
    14589438024, 43266334696, 181254386312,
];

/// The same for a quarter turn: sequence A033148.
#[rustfmt::skip]
pub const QUARTER_TURN: [u128; 56] = [
    1, 1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3328, 3264, 0, 0,
    32896, 43776, 0, 0, 406784, 667904, 0, 0, 5845504, 8650752, 0, 0, 77184000, 101492736, 0, 0,
    1261588480, 1795233792, 0, 0, 21517426688, 35028172800, 0, 0, 406875119616, 652044443648, 0, 0,
];

/// The solutions on a torus, from n = 0: sequence A051906, after the empty board.
#[rustfmt::skip]
pub const TOROIDAL: [u128; 33] = [
    1, 1, 0, 0, 0, 10, 0, 28, 0, 0, 0, 88, 0, 4524, 0, 0, 0, 140692, 0, 820496, 0, 0, 0, 128850048,
    0, 1957725000, 0, 0, 0, 605917055356, 0, 13404947681712, 0,
];

/// The same for superqueens: sequence A051223.
#[rustfmt::skip]
pub const SUPERQUEENS: [u128; 27] = [
    1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 4, 44, 156, 1876, 5180, 32516, 202900, 1330622, 8924976, 64492432,
    495864256, 3977841852, 34092182276, 306819842212, 2883202816808, 28144109776812,
    286022102245804,
];

/// Those up to rotation and reflection: sequence A051224.
#[rustfmt::skip]
pub const UNIQUE_SUPERQUEENS: [u128; 27] = [
    1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 6, 22, 239, 653, 4089, 25411, 166463, 1115871, 8062150,
    61984976, 497236090, 4261538564, 38352532487, 360400504834, 3518014210402, 35752764285788,
];

/// The kinds of knight's tour that have published counts.
#[derive(Clone, Copy, PartialEq)]
pub enum TourKind {
    Open,
    Closed,
}

/// Knight's tours by rows, columns and kind. The open ones are from sequences A118067, A165134 and
/// A306282, the closed ones from A070030, A175855 and A175881. The search is quick on the first eight.
pub const TOURS: [(u32, u32, TourKind, u128); 11] = [
    (3, 4, TourKind::Open, 16),
    (4, 4, TourKind::Open, 0),
    (3, 7, TourKind::Open, 104),
    (5, 5, TourKind::Open, 1728),
    (4, 7, TourKind::Open, 12756),
    (3, 10, TourKind::Closed, 16),
    (5, 6, TourKind::Closed, 8),
    (6, 6, TourKind::Closed, 9862),
    (5, 7, TourKind::Open, 1245736),
    (6, 7, TourKind::Closed, 1067638),
    (5, 20, TourKind::Closed, 53034853662012222798),
];

/// The same for boards whose short side is 3 to 8: that side, the kind, and the counts from the square
/// board on, for as far as `docs/long-runs.md` lists. The sequences go further. They are those above and
/// A001230, A079137, A083386, A193054, A193055, A306281, A306283 and A389760, with undirected open
/// tours doubled, and 0 for the loops of an odd number of squares.
#[rustfmt::skip]
const STRIPS: [(u32, TourKind, &[u128]); 12] = [
    (3, TourKind::Closed, &[
        0, 0, 0, 0, 0, 0, 0, 16, 0, 176, 0, 1536, 0, 15424, 0, 147728, 0, 1448416, 0, 14060048, 0,
        136947616, 0, 1332257856, 0, 12965578752, 0, 126169362176, 0, 1227776129152, 0,
        11947846468608, 0, 116266505653888, 0, 1131418872918784, 0, 11010065269439104,
    ]),
    (3, TourKind::Open, &[
        0, 16, 0, 0, 104, 792, 1120, 6096, 21344, 114496, 257728, 1292544, 3677568, 17273760,
        46801984, 211731376, 611507360, 2645699504,
    ]),
    (4, TourKind::Closed, &[
        0, 0, 0, 0, 0,
    ]),
    (4, TourKind::Open, &[
        0, 164, 1488, 12756, 62176, 379376, 2426224, 13367704, 72972656, 402564940, 2167170608,
        11412234916, 59638462576, 308861005448, 1581575598752, 8029891390392, 40482609620976,
    ]),
    (5, TourKind::Closed, &[
        0, 8, 0, 44202, 0, 13311268, 0, 4557702762, 0, 1495135512514, 0, 491857035772330, 0,
        161514101568508400, 0, 53034853662012222798, 0, 17414154188157170439208, 0,
        5717847862749642677204182, 0, 1877435447920358266870897874, 0,
        616447390029326136628439042672, 0, 202407848349722353779265745190616, 0,
        66459727085467788423206394162537418, 0, 21821760546806761707309514948565417796,
    ]),
    (5, TourKind::Open, &[
        1728, 37568, 1245736, 36122108, 529791280, 15772235644, 256823853904, 7223647288012,
        112696196976792, 3096568872305596, 49071820312352200, 1300913780682552676,
        20729832217975340048, 534852062807466925252,
    ]),
    (6, TourKind::Closed, &[
        9862, 1067638, 55488142, 3374967940, 239187240144, 15360134570696, 964730606632516,
        61989683445413228, 4005716717182224826, 255967892553030600920, 16378998506224697063588,
        1050504687249683771795632, 67351449674771471216148786, 4314151246752166099728445868,
    ]),
    (6, TourKind::Open, &[
        6637920, 779938932, 49929787608, 3541262412844, 287655314640896, 21336030984274036,
    ]),
    (7, TourKind::Closed, &[
        0, 34524432316, 0, 1250063279938854, 0, 38350427205194670084, 0, 1254934986399237346242334,
        0, 40157773188600794694366079616, 0, 1293153423896688571314211086231916, 0,
        41575689378315795601749194654016984354,
    ]),
    (7, TourKind::Open, &[
        165575218320, 41332850120656, 5806424327506000, 2050482252041396476, 284009384703973112680,
        85915128250504141928652, 12133209098740251820022384, 3657536617976885219315673620,
        511028021554860191071899559208, 148553835890305167927095300991448,
    ]),
    (8, TourKind::Closed, &[
        13267364410532, 7112881119092574, 4235482818156697040, 2122880233853945590892,
        1105420672289849239070962, 586820057145837880942582376, 311550865881297158579957164664,
        162703111270636640083076205067310,
    ]),
    (8, TourKind::Open, &[
        19591828170979904, 12265875784313419124, 8428150265605024533144, 4954506955032340893658716,
        2946262131427726255802208456, 1774238586433779457406809461760,
        1059343214561648290314589982884336,
    ]),
];

/// By Arto Inkala, 2012.
pub const HARD_SUDOKU: &str =
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";

/// Sudokus and their solutions: that one, Peter Norvig's impossible one, and a grid
/// without its last band, which is three Latin squares of order 3 and so has 12^3.
pub const SUDOKUS: [(&str, u128); 3] = [
    (HARD_SUDOKU, 1),
    (".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4.........", 0),
    ("123456789456789123789123456231564897564897231897231564...........................", 1728),
];

/// A rotating sudoku: its solvable classes, solutions, and fewest turns clockwise and both ways.
pub const ROTATING: (&str, [u128; 4]) = (
    ".....5..8 ....74..6 ..7.5..9. 6...8.23. .......7. .89....6. 1.89..... 2..85..3. 3.4.1...9",
    [9, 253, 5, 3],
);

/// Langford pairings by n, without their reversals: sequence A014552 of the OEIS.
pub const PAIRINGS: [(usize, u128); 3] = [(8, 150), (11, 17_792), (12, 108_144)];

/// The solutions of N-Queens, if they are published.
pub fn queens(n: u32) -> Option<u128> {
    QUEENS.get(n as usize).copied()
}

/// The published number of these tours, if it is among [`STRIPS`].
pub fn tours(rows: u32, columns: u32, kind: TourKind) -> Option<u128> {
    let (short, long) = (rows.min(columns), rows.max(columns));
    let (_, _, counts) = STRIPS.iter().find(|row| (row.0, row.1) == (short, kind))?;
    counts.get((long - short) as usize).copied()
}

/// What is known of an answer.
#[derive(Clone, Copy, Default)]
pub struct Known {
    pub count: Option<u128>,
    /// Whether that rests on one computation.
    pub is_unconfirmed: bool,
    /// What must be added to make a multiple of 8.
    pub symmetric: Option<u128>,
}

impl Known {
    /// Of all solutions of the plain board, or of their classes under its eight symmetries.
    pub fn queens(n: u32, is_unique: bool) -> Self {
        let turns = HALF_TURN.get(n as usize).zip(QUARTER_TURN.get(n as usize)).filter(|_| n > 1);
        let (symmetric, is_unconfirmed) =
            (turns.map(|(half, quarter)| half + 2 * quarter), n == 29);
        if !is_unique {
            return Self { count: queens(n), is_unconfirmed, symmetric };
        }
        let count = queens(n).map(|all| symmetric.map_or(all, |symmetric| (all + symmetric) / 8));
        Self { count, is_unconfirmed, symmetric: None }
    }

    /// The checks that `total` passes, or else the first that it fails.
    pub fn check(self, total: &BigUint) -> Result<Vec<String>, String> {
        let mut passed = Vec::new();
        let symmetric =
            self.symmetric.map(|symmetric| (total + symmetric) % 8_u32 == BigUint::ZERO);
        let rule = "with the half-turn solutions and twice the quarter-turn ones";
        match self.count {
            Some(count) if *total == count.into() => {
                passed.push("the total is the published value".into())
            }
            Some(count) if self.is_unconfirmed => {
                let verdict = if symmetric == Some(false) {
                    "; ours is wrong, since it is no multiple of 8 "
                } else {
                    ""
                };
                let rule = if verdict.is_empty() { "" } else { rule };
                return Err(format!(
                    "the total is {total}, and the published value is {count}, which rests on one \
                     computation{verdict}{rule}"
                ));
            }
            Some(count) => {
                return Err(format!("the total differs from the published value, {count}"));
            }
            None => {}
        }
        match symmetric {
            Some(false) => return Err(format!("the total is no multiple of 8 {rule}")),
            Some(true) => passed.push(format!("the total is a multiple of 8 {rule}")),
            None => {}
        }
        Ok(passed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_agree_with_each_other() {
        for (n, &count) in (0..).zip(&QUEENS) {
            assert_eq!(
                Known::queens(n, false).check(&count.into()).unwrap().len(),
                1 + usize::from(n > 1)
            );
        }
        assert!(
            (0..).zip(UNIQUE_QUEENS).all(|(n, count)| Known::queens(n, true).count == Some(count))
        );
        for (rows, columns, kind, count) in TOURS {
            assert_eq!(tours(columns, rows, kind), Some(count), "{rows}x{columns}");
        }
    }

    #[test]
    fn the_manual_lists_the_boards_that_are_here() {
        let manual = std::fs::read_to_string("docs/long-runs.md").unwrap();
        for (name, kind) in [("open", TourKind::Open), ("closed", TourKind::Closed)] {
            let longest = |short| {
                let last = (short..).take_while(|&long| tours(short, long, kind).is_some()).last();
                format!("{short}x{}", last.unwrap())
            };
            let boards = Vec::from_iter((3..=8).map(longest)).join(", ");
            assert!(manual.contains(&format!("| {name} tours | {boards} |")), "{name}: {boards}");
        }
    }

    #[test]
    fn only_the_unconfirmed_record_shows_a_total_that_differs() {
        let fault = |n, total: u128| Known::queens(n, false).check(&total.into()).unwrap_err();
        assert!(!fault(8, 1236).contains("1236"));
        let (other, record) = (QUEENS[29] + 8, fault(29, QUEENS[29] + 8));
        assert!([other, QUEENS[29]].iter().all(|count| record.contains(&count.to_string())));
        assert!(
            record.ends_with("one computation") && fault(29, other + 1).contains("ours is wrong")
        );
        assert!(fault(30, 12).contains("no multiple of 8"));
        assert_eq!(Known::queens(30, false).check(&16_u32.into()).unwrap().len(), 1);
    }
}
