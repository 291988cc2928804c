//! A private directory for the output of runs, and the inputs that are generated into it.

use std::fs::{self, DirBuilder};
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use super::puzzle::{Problem, Puzzle};
use crate::engine::Random;
use crate::published::{HARD_SUDOKU, PAIRINGS};
use crate::sudoku::rotating;
use crate::{Error, Result};

/// Making a rotating sudoku takes far longer than counting it, so longer files repeat this many.
const DISTINCT_ROTATING: u64 = 20;

/// It is removed when dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> Result<Self> {
        let moment = UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
        let path = std::env::temp_dir().join(format!("everyway-{}-{moment}", std::process::id()));
        #[cfg_attr(not(unix), allow(unused_mut))]
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder
            .create(&path)
            .map_err(|error| Error::io(format!("create {}", path.display()), error))?;
        Ok(Self(path))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// What a sweep runs if it is given no file.
    pub fn usual_problems(&self, puzzle: Puzzle) -> Result<Vec<Problem>> {
        match puzzle {
            Puzzle::Sudoku { .. } => Ok(vec![self.sudokus(200)?]),
            Puzzle::Rotating { .. } => Ok(vec![self.rotating(100)?]),
            _ => self.langford(),
        }
    }

    /// One hard puzzle, with its digits, rows and columns in so many random orders.
    pub fn sudokus(&self, puzzles: usize) -> Result<Problem> {
        let (mut random, mut text) = (Random::new(1), String::new());
        for _ in 0..puzzles {
            let mut digits = *b"123456789";
            random.shuffle(&mut digits);
            let [rows, columns] = [(); 2].map(|()| {
                let mut bands = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
                bands.iter_mut().for_each(|band| random.shuffle(band));
                random.shuffle(&mut bands);
                bands.concat()
            });
            text.extend((0..81).map(|cell| {
                match HARD_SUDOKU.as_bytes()[9 * rows[cell / 9] + columns[cell % 9]] {
                    b'.' => '.',
                    digit => char::from(digits[usize::from(digit - b'1')]),
                }
            }));
            text.push('\n');
        }
        self.saved(format!("hard-{puzzles}"), &text, None)
    }

    /// So many puzzles of 30 clues.
    pub fn rotating(&self, puzzles: usize) -> Result<Problem> {
        let line = |seed| Ok(format!("{}\n", rotating::generate(seed, 30)?));
        let lines = (0..DISTINCT_ROTATING).map(line).collect::<Result<Vec<_>>>()?;
        let text: String = lines.iter().cycle().take(puzzles).map(String::as_str).collect();
        self.saved(format!("rotating-{puzzles}"), &text, None)
    }

    /// Rows of two each of the numbers 1 to n, with k others between the two ks.
    pub fn langford(&self) -> Result<Vec<Problem>> {
        let problem = |(n, pairings): (usize, u128)| {
            let numbers = (1..=n).map(|number| format!("n{number}"));
            let items = numbers.chain((0..2 * n).map(|slot| format!("s{slot}")));
            let mut text = Vec::from_iter(items).join(" ") + "\n";
            for number in 1..=n {
                for slot in 0..2 * n - number - 1 {
                    text += &format!("n{number} s{slot} s{}\n", slot + number + 1);
                }
            }
            self.saved(format!("langford-{n}"), &text, Some(2 * pairings))
        };
        PAIRINGS.into_iter().map(problem).collect()
    }

    fn saved(&self, label: String, text: &str, published: Option<u128>) -> Result<Problem> {
        let path = self.path(&label);
        fs::write(&path, text)
            .map_err(|error| Error::io(format!("write {}", path.display()), error))?;
        Ok(Problem { label, sides: Vec::new(), file: Some(path), published })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // What is left lies where the system clears up.
        let _ = fs::remove_dir_all(&self.0);
    }
}
