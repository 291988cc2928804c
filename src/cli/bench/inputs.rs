//! A private directory for the output of runs, and the inputs that are generated into it.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::puzzle::Problem;
use crate::engine::Random;
use crate::published::{HARD_SUDOKU, PAIRINGS};
use crate::sudoku::rotating;
use crate::{Error, Result};

/// Making a rotating sudoku takes far longer than counting it, so longer files repeat this many.
const DISTINCT_ROTATING: u64 = 20;

/// It is removed when dropped.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("everyway-").tempdir();
        folder.map(Self).map_err(|error| Error::io("create a temporary directory", error))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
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
        fs::write(&path, text).map_err(|error| Error::file("write", &path, error))?;
        Ok(Problem { label, sides: Vec::new(), file: Some(path), published })
    }
}
