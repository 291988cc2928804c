//! A random problem, saved with random decoration, reads back the same, whichever reader takes it.

use super::boards::all_placements;
use super::support::input;
use crate::engine::Random;
use crate::sudoku::rotating;
use crate::sudoku::sized::{self, Boxes};
use crate::{Result, cover, knight, queens};

const CASES: u64 = 4000;

type Cells = Vec<Vec<String>>;
type Read = Box<dyn Fn(&str) -> Result<String>>;

struct Problem {
    cells: Cells,
    /// What a blank may be written for.
    empty: Option<&'static str>,
    /// Whether cells may stand side by side, and how many make a box.
    may_pack: bool,
    step: usize,
    /// Whether a file may hold several.
    may_repeat: bool,
    read: Read,
}

impl Problem {
    /// One whose cells may be packed and have no boxes, and of which a file may hold several.
    fn new(cells: Cells, empty: Option<&'static str>, read: Read) -> Self {
        Self { step: cells[0].len(), cells, empty, may_pack: true, may_repeat: true, read }
    }
}

fn one_of<T: Copy>(random: &mut Random, items: &[T]) -> T {
    items[random.below(items.len() as u64) as usize]
}

fn drawn(height: usize, width: usize, mut cell: impl FnMut(usize, usize) -> String) -> Cells {
    (0..height).map(|row| (0..width).map(|column| cell(row, column)).collect()).collect()
}

fn shown<T: std::fmt::Debug>(all: impl Iterator<Item = Result<T>>) -> Result<String> {
    all.map(|one| Ok(format!("{:?}\n", one?))).collect()
}

fn bytes(text: &str) -> std::io::Cursor<String> {
    std::io::Cursor::new(text.into())
}

/// The clues of a grid, among which are the first symbol and the last.
fn clues(random: &mut Random, side: usize, symbol: impl Fn(usize) -> String, empty: &str) -> Cells {
    let boxes = Boxes::usual(side).unwrap();
    let mut order = Vec::from_iter(0..side);
    random.shuffle(&mut order);
    drawn(side, side, |row, column| {
        let index = order[(row % boxes.rows * boxes.columns + row / boxes.rows + column) % side];
        let is_clue = row == 1 && [0, side - 1].contains(&index) || random.below(5) < 2;
        if is_clue { symbol(index) } else { empty.into() }
    })
}

fn sudoku(random: &mut Random) -> Problem {
    let side = one_of(random, &[4, 6, 8, 9, 9, 9, 10, 12, 16, 25]);
    let (first, are_numbers) =
        one_of(random, &[(1, true), (1, true), (1, false), (0, false), (10, false)]);
    let symbol = |index: usize| match char::from_digit((first + index) as u32, 36) {
        Some(letter) if !are_numbers => letter.to_ascii_uppercase().to_string(),
        _ => (first + index).to_string(),
    };
    let empty = one_of(random, &[".", "_", "-", if first == 1 { "0" } else { "*" }]);
    let read = |text: &str| {
        shown(sized::read(bytes(text), None).map(|one| one.map(|one| (one.boxes(), one.cells()))))
    };
    let (may_pack, step) = (side <= 9 || !are_numbers, Boxes::usual(side).unwrap().columns);
    let cells = clues(random, side, symbol, empty);
    Problem { may_pack, step, ..Problem::new(cells, Some(empty), Box::new(read)) }
}

fn rotating_sudoku(random: &mut Random) -> Problem {
    let empty = one_of(random, &[".", "0"]);
    let read = |text: &str| {
        let reader =
            rotating::reader::Reader::new(input(text), Some(rotating::reader::Layout::Rows));
        shown(reader.map(|(_, found)| Ok(found?.puzzle)))
    };
    let cells = clues(random, 9, |index| (index + 1).to_string(), empty);
    Problem { step: 3, ..Problem::new(cells, Some(empty), Box::new(read)) }
}

fn matrix(random: &mut Random) -> Problem {
    let (height, width) = (3 + random.below(6) as usize, 3 + random.below(6) as usize);
    // Each option has an item, since a row of blanks is no row.
    let cells = drawn(height, width, |row, column| {
        u8::from(row % width == column || random.below(3) == 0).to_string()
    });
    let read = |text: &str| Ok(format!("{:?}\n", cover::read(bytes(text))?.matrix()));
    Problem { may_repeat: false, ..Problem::new(cells, Some("0"), Box::new(read)) }
}

fn board(random: &mut Random) -> Problem {
    let side = 4 + random.below(9) as usize;
    let [queen, empty] = one_of(random, &[["Q", "."], ["1", "0"], ["♛", "_"]]);
    let cells =
        drawn(side, side, |_, _| one_of(random, &[queen, "x", empty, empty, empty, empty]).into());
    let read = |text: &str| Ok(format!("{:?}\n", queens::read(bytes(text))?));
    Problem { may_repeat: false, ..Problem::new(cells, Some(empty), Box::new(read)) }
}

fn placement(random: &mut Random) -> Problem {
    let mut columns = Vec::from_iter(0..4 + random.below(9) as usize);
    let [queen, empty] = one_of(random, &[["Q", "."], ["1", "0"]]);
    random.shuffle(&mut columns);
    let cells = drawn(columns.len(), columns.len(), |row, column| {
        if columns[row] == column { queen } else { empty }.into()
    });
    let read = |text: &str| {
        let refusal = |fault| crate::Error::Invalid(format!("{fault:?}"));
        shown(all_placements(input(text))?.into_iter().map(|(_, one)| one.map_err(refusal)))
    };
    Problem::new(cells, Some(empty), Box::new(read))
}

fn region(random: &mut Random) -> Problem {
    let (height, width) = (3 + random.below(6) as usize, 3 + random.below(6) as usize);
    let cells = drawn(height, width, |row, column| {
        if row != column && random.below(4) == 0 { "x" } else { "." }.into()
    });
    let read = |text: &str| Ok(format!("{:?}\n", knight::drawing::read(input(text))?));
    Problem { may_repeat: false, ..Problem::new(cells, None, Box::new(read)) }
}

fn tour(random: &mut Random) -> Problem {
    let (height, width) = (4 + random.below(5) as usize, 4 + random.below(9) as usize);
    let hole = (random.below(height as u64) as usize, random.below(width as u64) as usize);
    let region = knight::Board::new(height as u32, width as u32)
        .unwrap()
        .block((hole.0 as u32, hole.1 as u32))
        .unwrap();
    let mut numbers = Vec::from_iter(1..height * width);
    let empty = one_of(random, &["x", "--", "#", "."]);
    random.shuffle(&mut numbers);
    let cells = drawn(height, width, |row, column| {
        if (row, column) == hole { empty.into() } else { numbers.pop().unwrap().to_string() }
    });
    let read =
        move |text: &str| shown(knight::read(bytes(text), region.clone())?.into_iter().map(Ok));
    Problem { may_pack: false, ..Problem::new(cells, Some(empty), Box::new(read)) }
}

/// The cells as a spreadsheet saves them.
fn sheet(random: &mut Random, mut cells: Cells, title: &str) -> String {
    let (mark, mut flip) = (one_of(random, &[",", ";", "\t"]), || random.below(3) == 0);
    let [has_fractions, has_quotes, has_labels, has_margin, has_ending, has_sep, has_filler] =
        [(); 7].map(|()| flip());
    for cell in
        cells.iter_mut().flatten().filter(|cell| has_fractions && cell.parse::<u32>().is_ok())
    {
        *cell += ".0";
    }
    if has_labels {
        cells.insert(0, (0..cells[0].len()).map(|column| column.to_string()).collect());
        (0..).zip(&mut cells).for_each(|(row, cells): (usize, _)| {
            cells.insert(0, row.checked_sub(1).map_or(String::new(), |row| row.to_string()))
        });
    }
    let filler = vec![String::new(); cells[0].len()];
    if has_filler {
        cells.insert(0, filler.clone());
        cells.push(filler.clone());
    }
    if !title.is_empty() {
        cells.insert(0, [&[title.into()], &filler[1..]].concat());
    }
    let line = |row: &Vec<String>| {
        let row = Vec::from_iter(
            row.iter().map(|cell| if has_quotes { format!("\"{cell}\"") } else { cell.clone() }),
        );
        format!(
            "{}{}{}\n",
            if has_margin { mark } else { "" },
            row.join(mark),
            if has_ending { mark } else { "" }
        )
    };
    String::from_iter(
        has_sep.then(|| format!("sep={mark}\n")).into_iter().chain(cells.iter().map(line)),
    )
}

/// The cells as a program prints them.
fn code(random: &mut Random, cells: &Cells, may_pack: bool) -> String {
    let is_number = cells.iter().flatten().all(|cell| cell.parse::<u32>().is_ok());
    let rows = |open: &str, joint: &str, close: &str| {
        let cell = |cell: &String| if is_number { cell.clone() } else { format!("'{cell}'") };
        Vec::from_iter(cells.iter().map(|row| {
            format!("{open}{}{close}", Vec::from_iter(row.iter().map(cell)).join(joint))
        }))
    };
    match random.below(9) {
        0 => format!("[{}]", rows("[", ",", "]").join(",")),
        1 => format!("board = [\n{}\n]", rows("    [", ", ", "],").join("\n")),
        2 => format!("array([{}])", rows("[", ", ", "]").join(",\n       ")),
        3 => format!("int a[][9] = {{{}}};", rows("{", ", ", "}").join(",\n")),
        4 => format!(
            "[{}]",
            Vec::from_iter(rows("[", ",", "]").chunks(2).map(|two| two.join(","))).join(",\n")
        ),
        5 if is_number => format!("[{}]", rows("[", ". ", ".]").join("\n ")),
        6 if is_number => format!("[\n{}\n]", rows("  [\n    ", ",\n    ", "\n  ]").join(",\n")),
        7 if may_pack => format!("{:#?}", Vec::from_iter(cells.iter().map(|row| row.concat()))),
        _ => format!("[{}]", rows("", " ", "").join("; ")),
    }
}

/// The cells as a person draws them, in a frame if some are blank.
fn drawing(random: &mut Random, cells: &Cells, problem: &Problem) -> String {
    let width = cells.iter().flatten().map(|cell| cell.chars().count()).max().unwrap();
    let has_blanks = cells.iter().flatten().any(String::is_empty);
    let (step, bar) = (one_of(random, &[1, problem.step]), one_of(random, &["|", "│"]));
    let space = if problem.may_pack && step > 1 && random.below(3) == 0 { "" } else { " " };
    let has_frame = has_blanks || random.below(2) == 0;
    let has_labels = !has_blanks && random.below(3) == 0;
    let line = |label: &str, row: &[String]| {
        let padded = Vec::from_iter(row.iter().map(|cell| format!("{cell:>width$}")));
        let inner = Vec::from_iter(padded.chunks(step).map(|part| part.join(space)))
            .join(&format!("{space}{bar}{space}"));
        let label = if has_labels { format!("{label:>2} ") } else { String::new() };
        if has_frame {
            format!("{label}{bar}{space}{inner}{space}{bar}\n")
        } else {
            format!("{label}{inner}\n")
        }
    };
    let rule = one_of(random, &["", "+-----+-----+\n", "├─────┼─────┤\n"]);
    let band = if step > 1 { cells[0].len() / step } else { 1 };
    let mut text = String::from(rule);
    for (at, row) in (1..).zip(cells) {
        text += &line(&(cells.len() + 1 - at).to_string(), row);
        text += if at % band == 0 { rule } else { "" };
    }
    if has_labels {
        text +=
            &String::from_iter(('a'..='z').take(cells[0].len()).map(|file| format!("  {file}")));
    }
    text
}

#[test]
fn a_decorated_problem_reads_back() {
    let kinds = [sudoku, sudoku, rotating_sudoku, matrix, board, placement, region, tour];
    let (mut failures, mut refusals) = (Vec::new(), 0);
    for seed in 0..CASES {
        let random = &mut Random::new(seed);
        let problem = kinds[seed as usize % kinds.len()](random);
        let plain = String::from_iter(problem.cells.iter().map(|row| row.join(" ") + "\n"));
        let expected = (problem.read)(&plain).unwrap_or_else(|error| panic!("{plain}{error}"));
        let (mut cells, style) = (problem.cells.clone(), random.below(3));
        if let Some(empty) = problem
            .empty
            .filter(|_| (style == 0 || style == 2 && seed % 8 != 3) && random.below(2) == 0)
        {
            cells.iter_mut().flatten().filter(|cell| *cell == empty).for_each(String::clear);
        }
        let title = one_of(random, &["", "", "Club night", "Problem 12 (hard)"]);
        let one = match style {
            0 => sheet(random, cells.clone(), title),
            1 => format!("{title}\n{}\n", code(random, &cells, problem.may_pack)),
            _ => format!("{title}\n{}\n", drawing(random, &cells, &problem)),
        };
        // A sheet that is square as it stands loses nothing.
        let is_whole_sheet = style == 0
            && seed % 8 >= 4
            && one.lines().last().is_some_and(|line| line.chars().all(|c| ",;\t\"".contains(c)));
        if is_whole_sheet && cells.iter().flatten().any(String::is_empty) {
            continue;
        }
        let copies = if problem.may_repeat { one_of(random, &[1, 1, 3]) } else { 1 };
        let text = vec![one; copies].join(one_of(random, &["\n", "\n# the next\n"]));
        // A blank row or column may be padding, and then a refusal is right too.
        let has_blanks = cells.iter().flatten().any(String::is_empty);
        let is_blank = |column: usize| cells.iter().all(|row| row[column].is_empty());
        let is_doubtful =
            cells.iter().any(|row| row.concat().is_empty()) || (0..cells[0].len()).any(is_blank);
        let names_doubt = |error: &str| error.contains("padding") || error.contains("in doubt");
        match (problem.read)(&text) {
            Ok(found) if found == expected.repeat(copies) => {}
            Err(error) if has_blanks && (is_doubtful || names_doubt(&error.to_string())) => {
                refusals += 1
            }
            found => failures.push(format!(
                "seed {seed}: {}\n{text}",
                found.map_or_else(|error| error.to_string(), |_| "MISREAD".into())
            )),
        }
    }
    failures.sort_by_key(String::len);
    assert!(
        failures.is_empty(),
        "{} failures:\n{}",
        failures.len(),
        failures[..failures.len().min(900)].join("\n@@")
    );
    assert!(refusals < CASES / 40, "{refusals} refusals");
}
