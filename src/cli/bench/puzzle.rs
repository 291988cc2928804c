//! What the benchmark knows of each puzzle: its problems, its methods and what they heed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::bits::members;
use crate::error::refuse;
use crate::input::square::Spot;
use crate::knight::{Board, Square, Tours};
use crate::methods::{Methods, Setting};
use crate::queens::Rules;
use crate::{Result, cover, knight, published, queens, sudoku};

/// No method takes a larger board of queens.
const LARGEST_SIDE: u32 = 64;

/// The search is no second opinion on more squares than this, as it would seldom end.
const SEARCHED_SQUARES: u64 = 42;

/// A puzzle, with the question that is asked of each of its problems.
#[derive(Clone, Copy, PartialEq)]
pub enum Puzzle {
    Queens(Rules),
    Knight(Tours),
    Graph { closed: bool, simple: bool },
    Sudoku { limit: Option<u64> },
    Rotating { spin: bool },
    Cover,
}

impl Puzzle {
    pub fn name(self) -> &'static str {
        match self {
            Self::Queens(_) => "queens",
            Self::Knight(_) => "knight",
            Self::Graph { .. } => "graph",
            Self::Sudoku { .. } => "sudoku",
            Self::Rotating { .. } => "rotating",
            Self::Cover => "cover",
        }
    }

    /// The flags of `count` that ask the question.
    pub fn flags(self) -> Vec<String> {
        match self {
            Self::Queens(rules) => {
                let flag = |(flag, value): (&str, Option<&str>)| {
                    value.map_or(format!("--{flag}"), |value| format!("--{flag}={value}"))
                };
                rules.flags().into_iter().map(flag).collect()
            }
            Self::Knight(Tours::From((row, column))) => vec![format!("--start={row},{column}")],
            Self::Knight(Tours::Closed) => vec!["--closed".into()],
            Self::Graph { closed, simple } => {
                let flags = [closed.then_some("--closed"), simple.then_some("--simple")];
                flags.into_iter().flatten().map(Into::into).collect()
            }
            Self::Sudoku { limit: Some(limit) } => vec![format!("--limit={limit}")],
            Self::Rotating { spin: true } => vec!["--spin".into()],
            _ => Vec::new(),
        }
    }

    pub fn title(self) -> String {
        match self {
            Self::Queens(_) => {
                let words = [vec!["Queens".into()], self.flags()].concat();
                words.join(", ").replace("--", "").replace('=', " ")
            }
            Self::Knight(Tours::From((row, column))) => {
                format!("Knight's tours from {row},{column}")
            }
            Self::Knight(Tours::Closed) => "Closed knight's tours".into(),
            Self::Knight(_) => "Knight's tours from every square".into(),
            Self::Graph { closed, simple } => {
                let kind = if simple { "Simple" } else { "Hamiltonian" };
                format!("{kind} {}", if closed { "cycles" } else { "paths" })
            }
            Self::Sudoku { limit: None } => "Sudoku".into(),
            Self::Sudoku { limit: Some(limit) } => format!("Sudoku, up to {limit} solutions"),
            Self::Rotating { spin: false } => "Rotating sudoku".into(),
            Self::Rotating { spin: true } => "Rotating sudoku with spin".into(),
            Self::Cover => "Exact cover".into(),
        }
    }

    /// What its problems differ in.
    pub fn size_name(self) -> &'static str {
        match self {
            Self::Queens(_) => "n",
            Self::Knight(_) => "board",
            _ => "input",
        }
    }

    /// Whether a problem is a file of puzzles, with an answer on a line for each.
    pub fn is_batch(self) -> bool {
        matches!(self, Self::Sudoku { .. } | Self::Rotating { .. })
    }

    /// The method that runs unless another is asked for.
    pub fn default_method(self) -> &'static str {
        if self.is_batch() { "bitboard" } else { "auto" }
    }

    /// Its methods with the settings that they heed: `auto`, and then the fastest first.
    pub fn methods(self) -> Vec<(&'static str, &'static [Setting])> {
        fn rows<M: Methods>() -> Vec<(&'static str, &'static [Setting])> {
            M::TABLE.iter().map(|row| (row.names[0], row.heeds)).collect()
        }
        match self {
            Self::Queens(rules) => {
                let takes = |name| rules.are_usual() || matches!(name, "auto" | "bitboard");
                rows::<queens::Method>().into_iter().filter(|row| takes(row.0)).collect()
            }
            Self::Knight(_) | Self::Graph { .. } => rows::<knight::Method>(),
            Self::Sudoku { .. } | Self::Rotating { .. } => rows::<sudoku::Method>(),
            Self::Cover => rows::<cover::Method>(),
        }
    }

    /// Whether a setting makes a difference to a method.
    pub fn heeds(self, method: &str, setting: Setting) -> bool {
        // Rotating sudoku applies its symmetries before either solver sees a grid.
        if let (Self::Rotating { .. }, Setting::Symmetry) = (self, setting) {
            return true;
        }
        self.methods().iter().any(|(name, heeds)| *name == method && heeds.contains(&setting))
    }

    /// Ways to count, of which two must agree where no count is published. Different methods come
    /// first; the rest are for problems that only one method can finish.
    pub fn witnesses(self, problem: &Problem) -> &'static [&'static str] {
        const OTHER_SWEEP: &str = "frontier --symmetry none --isa portable";
        match self {
            Self::Queens(rules) if rules.are_usual() => &["colour", "colour --symmetry mirror"],
            Self::Queens(_) => &["bitboard", "bitboard --symmetry none"],
            Self::Knight(_) if problem.size() > SEARCHED_SQUARES => &["frontier", OTHER_SWEEP],
            Self::Graph { .. } => &["frontier", OTHER_SWEEP, "search", "search --no-prune"],
            Self::Knight(_) => &["frontier", "search", OTHER_SWEEP],
            Self::Sudoku { .. } => &["bitboard", "dlx", "bitboard --isa portable"],
            Self::Rotating { .. } => {
                &["bitboard", "dlx", "bitboard --symmetry mirror --isa portable"]
            }
            Self::Cover => {
                &["bitset", "dlx", "memo", "bitset --isa portable", "dlx --split-depth 1"]
            }
        }
    }
}

/// The one square that `spot` is on all the boards of a sweep.
pub fn common_start(spot: Spot, boards: &[(u32, u32)]) -> Result<Square> {
    let squares = boards.iter().map(|&(rows, columns)| Board::new(rows, columns)?.locate(spot));
    let mut squares = squares.collect::<Result<Vec<_>>>()?;
    squares.dedup();
    match squares[..] {
        [square] => Ok(square),
        _ => refuse!(
            "{spot} is in a different row on boards of different heights; give boards of one \
             height, or a row and a column such as 0,0"
        ),
    }
}

/// One size of a sweep.
#[derive(Clone)]
pub struct Problem {
    pub label: String,
    /// The sides of the board. A file has none.
    pub sides: Vec<u32>,
    pub file: Option<PathBuf>,
    pub published: Option<u128>,
}

impl Problem {
    /// Boards of queens in increasing order, each once.
    pub fn queens(sides: impl IntoIterator<Item = u32>, rules: Rules) -> Result<Vec<Self>> {
        let mut set = 0_u128;
        for n in sides {
            if n > LARGEST_SIDE {
                refuse!("no method counts {n} queens; give sides of at most {LARGEST_SIDE}");
            }
            set |= 1 << n;
        }
        let problem = |n: u32| Self {
            label: n.to_string(),
            sides: vec![n],
            file: None,
            published: published::queens(n).filter(|_| rules.are_usual()),
        };
        Ok(members(set).map(problem).collect())
    }

    /// Boards of the knight in increasing order of squares, each once.
    pub fn knight(boards: &[(u32, u32)], tours: Tours) -> Result<Vec<Self>> {
        let mut problems = Vec::new();
        for &(rows, columns) in boards {
            let board = Board::new(rows, columns)?;
            if let Tours::From(start) = tours {
                board.require(start)?;
            }
            problems.push(Self {
                label: format!("{rows}x{columns}"),
                sides: vec![rows, columns],
                file: None,
                published: board.published(tours),
            });
        }
        problems.sort_unstable_by_key(|problem| (problem.size(), problem.sides[0]));
        problems.dedup_by(|a, b| a.sides == b.sides);
        Ok(problems)
    }

    pub fn file(path: &Path) -> Result<Self> {
        let label = path.display().to_string();
        if !path.is_file() {
            refuse!("{label} is not a file; every run reads the input again, so give a saved one");
        }
        // So that no program takes the name for a flag.
        let file = if label.starts_with('-') { Path::new(".").join(path) } else { path.into() };
        Ok(Self { label, sides: Vec::new(), file: Some(file), published: None })
    }

    /// The arguments of `count` that name it.
    pub fn arguments(&self) -> impl Iterator<Item = OsString> {
        let sides = self.sides.iter().map(|side| side.to_string().into());
        sides.chain(self.file.clone().map(Into::into))
    }

    /// The product of the sides.
    pub fn size(&self) -> u64 {
        self.sides.iter().map(|&side| u64::from(side)).product()
    }

    /// Whether it fits inside the other, and so should be no slower.
    pub fn is_smaller_than(&self, other: &Self) -> bool {
        let [own, theirs] =
            [self, other].map(|problem| (problem.sides.iter().min(), problem.sides.iter().max()));
        self.size() < other.size() && own.0 <= theirs.0 && own.1 <= theirs.1
    }
}
