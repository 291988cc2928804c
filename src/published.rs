//! Published values, for `selftest` and `bench` to check against. No answer ever comes from here.

use crate::knight::Tours;

/// Solutions of N-Queens from n = 0: sequence A000170 of the OEIS.
pub const QUEENS: [u128; 28] = [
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
];

/// The same, up to rotation and reflection: sequence A002562.
pub const UNIQUE_QUEENS: [u128; 14] = [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233];

/// Knight's tours by rows, columns and kind. The open ones are from sequences A118067, A165134 and
/// A306282, the closed ones from A070030, A175855 and A175881. The search is quick on the first eight.
pub const TOURS: [(u32, u32, Tours, u128); 11] = [
    (3, 4, Tours::Open, 16),
    (4, 4, Tours::Open, 0),
    (3, 7, Tours::Open, 104),
    (5, 5, Tours::Open, 1728),
    (4, 7, Tours::Open, 12756),
    (3, 10, Tours::Closed, 16),
    (5, 6, Tours::Closed, 8),
    (6, 6, Tours::Closed, 9862),
    (5, 7, Tours::Open, 1245736),
    (6, 7, Tours::Closed, 1067638),
    (5, 20, Tours::Closed, 53034853662012222798),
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
