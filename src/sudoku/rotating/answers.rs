//! Answers as `check` reads them: what `solve` prints, in text or JSON.

use serde_json::Value;

use super::check::Claim;
use super::puzzle::Puzzle;
use super::reader::cell;
use super::turns::Turn;
use crate::Result;
use crate::engine::Context;
use crate::input::solutions::is_blank;
use crate::input::{Input, quoted};
use crate::sudoku::Grid;

/// What stands for the turns, if the puzzle can be completed as it is.
pub const NO_TURNS: &str = "none needed";

/// The most bytes of an answer in JSON, which takes many times as much once it is parsed.
const LONGEST_JSON: usize = 1 << 20;

const REMEDY: &str = "give what `rotating solve` prints, as text or JSON";

/// The names in an answer's record.
pub fn fields(spin: bool) -> &'static [&'static str] {
    if spin {
        &["arrangement", "orientations", "turns", "grid"]
    } else {
        &["arrangement", "turns", "grid"]
    }
}

/// What stands in one puzzle's place.
pub enum Given {
    Answer(Claim),
    /// The claim that there is no solution.
    Unsolvable,
    /// `solve` could not read the puzzle.
    Error,
}

impl Given {
    /// Why it is no answer to `puzzle`.
    pub fn flaw(&self, puzzle: &Puzzle, spin: bool, context: &Context) -> Result<Option<String>> {
        Ok(match self {
            Self::Answer(claim) => claim.flaw(puzzle, spin),
            Self::Unsolvable => puzzle
                .is_solvable(spin, context)?
                .then(|| "the answer is none, but the puzzle has a solution".into()),
            Self::Error => Some("an error stands in the answer's place".into()),
        })
    }
}

/// The fields of an answer, as they are met.
#[derive(Default)]
struct Draft {
    turns: Option<Vec<Turn>>,
    arrangement: Option<[u8; 9]>,
    orientations: Option<[u8; 9]>,
    cells: Vec<u8>,
}

type Parsed<T> = std::result::Result<T, String>;

/// The next answer of `input`, or `None` at its end.
pub fn read(input: &mut Input) -> Result<Option<Given>> {
    let (mut draft, mut json, mut start) = (Draft::default(), String::new(), None);
    while let Some(line) = input.next().transpose()? {
        let text = line.text.trim();
        if is_blank(text) {
            continue;
        }
        let is_first = start.is_none();
        let first_line = *start.get_or_insert(line.number);
        if !json.is_empty() || is_first && text.starts_with('{') {
            json += text;
            if json.len() > LONGEST_JSON {
                let fault = format!("the answer is longer than {LONGEST_JSON} bytes; {REMEDY}");
                return Err(input.error(first_line, fault));
            }
            if text.ends_with('}') {
                return from_json(&json).map(Some).map_err(|fault| input.error(first_line, fault));
            }
            continue;
        }
        match text {
            "none" if is_first => return Ok(Some(Given::Unsolvable)),
            "error" if is_first => return Ok(Some(Given::Error)),
            _ => {}
        }
        let (name, value) = text.split_once(':').unwrap_or(("grid", text));
        draft.set(name.trim(), value.trim()).map_err(|fault| input.error(line.number, fault))?;
        if draft.cells.len() >= 81 {
            return draft.finish().map(Some).map_err(|fault| input.error(first_line, fault));
        }
    }
    start.map_or(Ok(None), |line| {
        Err(input.error(line, format!("the answer is cut short; {REMEDY}")))
    })
}

fn from_json(text: &str) -> Parsed<Given> {
    let object: Value = serde_json::from_str(text).map_err(|_| format!("bad JSON; {REMEDY}"))?;
    if object.get("error").is_some() {
        return Ok(Given::Error);
    }
    if fields(false).iter().all(|name| object.get(name).is_some_and(Value::is_null)) {
        return Ok(Given::Unsolvable);
    }
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let mut draft = Draft::default();
    for name in fields(true) {
        match &object[name] {
            Value::Null => {}
            Value::Array(items) => {
                draft.set(name, &Vec::from_iter(items.iter().map(plain)).join(" "))?
            }
            value => draft.set(name, &plain(value))?,
        }
    }
    draft.finish()
}

impl Draft {
    fn set(&mut self, name: &str, value: &str) -> Parsed<()> {
        let words = || value.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let nine = || {
            let numbers: Option<Vec<u8>> = words().map(|word| word.parse::<u8>().ok()).collect();
            let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
            numbers.map(Some).ok_or_else(|| format!("the {name} must be nine numbers from 0 to 8"))
        };
        let turn = |word: &str| {
            word.replace('’', "'").parse().map_err(|fault| format!("{}: {fault}", quoted(word)))
        };
        let twice = || Err(format!("{} comes twice before a whole grid; {REMEDY}", quoted(name)));
        let unknown = |text: &str| format!("{} is no part of an answer; {REMEDY}", quoted(text));
        match name.to_ascii_lowercase().as_str() {
            "turns" if self.turns.is_some() => return twice(),
            "arrangement" if self.arrangement.is_some() => return twice(),
            "orientations" if self.orientations.is_some() => return twice(),
            "turns" if value == NO_TURNS => self.turns = Some(Vec::new()),
            "turns" => self.turns = Some(words().map(turn).collect::<Parsed<_>>()?),
            "arrangement" => self.arrangement = nine()?,
            "orientations" => self.orientations = nine()?,
            "grid" => {
                let letters = value.chars().filter(|&letter| !" \t|+-".contains(letter));
                let cells: Option<Vec<_>> = letters.map(cell).collect();
                self.cells.extend(cells.ok_or_else(|| unknown(value))?);
            }
            _ => return Err(unknown(name)),
        }
        Ok(())
    }

    fn finish(self) -> Parsed<Given> {
        let Self { turns, arrangement, orientations, cells } = self;
        let turns = turns.ok_or_else(|| format!("the answer names no turns; {REMEDY}"))?;
        let count = cells.len();
        let cells = cells.try_into().map_err(|_| format!("the grid has {count} cells, not 81"))?;
        Ok(Given::Answer(Claim { turns, arrangement, orientations, grid: Grid(cells) }))
    }
}
