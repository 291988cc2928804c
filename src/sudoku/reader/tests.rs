use proptest::prelude::*;

use super::*;
use crate::sudoku::tests::HARD;

/// The grids of a text, with the line of the fault in place of each that is refused.
fn read(text: &str) -> Vec<Result<String, u64>> {
    let mut reader = Reader::default();
    (1..).zip(text.lines()).for_each(|(line, text)| reader.push(line, text));
    reader.finish();
    let shown =
        |item: Item| item.content.map(|(grid, _)| grid.to_string()).map_err(|(line, _)| line);
    reader.items.into_iter().map(shown).collect()
}

fn rows(grid: &str, spell: impl Fn(usize, &str) -> String) -> String {
    (0..9).map(|row| spell(row, &grid[9 * row..][..9]) + "\n").collect()
}

fn apart(cells: &str, between: &str) -> String {
    cells.chars().map(String::from).collect::<Vec<_>>().join(between)
}

fn spellings(grid: &str) -> Vec<String> {
    let boxes = |row: &str| [0, 3, 6].map(|at| apart(&row[at..at + 3], " ")).join(" | ");
    let after_band = |row, text| if row == 2 || row == 5 { text } else { "" };
    let (plain, edge) = (rows(grid, |_, row| row.into()), "+-------+-------+-------+\n");
    let mut all = vec![
        format!("1f2e {grid}  2.6 # rated\n"),
        format!("\"{grid}\",easy\n"),
        apart(grid, ", ") + "\n",
        format!("Grid 01\n{plain}"),
        format!("[Puzzle]\n{plain}[State]\n{plain}[Puzzle]\n"),
        rows(grid, |at, row| boxes(row) + after_band(at, "\n------+-------+------")),
        rows(grid, |at, row| row.to_string() + after_band(at, "\n---------")),
        rows(grid, |at, row| row.to_string() + after_band(at, "\n")),
        rows(grid, |_, row| format!("{row}\n")),
        format!(
            "{edge}{}{edge}",
            rows(grid, |_, row| format!("| {} |", boxes(row).replace('.', " ")))
        ),
        format!(
            "board = [\n{}]\n",
            rows(grid, |_, row| format!("  [{}],", apart(row, ", ").replace('.', "0")))
        ),
    ];
    all.extend(
        [".", "0", "_", "-", "*", "?", "x"]
            .into_iter()
            .flat_map(|empty| [grid.replace('.', empty) + "\n", plain.replace('.', empty)]),
    );
    all.extend(
        [",", ";", "\t"].map(|between| rows(grid, |_, row| apart(row, between).replace('.', ""))),
    );
    all
}

#[test]
fn every_spelling_reads_alike_alone_and_repeated() {
    for grid in [HARD, &(".".repeat(9) + &HARD[9..])] {
        for text in spellings(grid) {
            assert_eq!(
                text.parse::<Grid>().map(|grid| grid.to_string()).ok().as_deref(),
                Some(grid),
                "{text}"
            );
            for between in ["", "\n", "# next\n"] {
                assert_eq!(read(&[&*text; 3].join(between)), vec![Ok(grid.into()); 3], "{text}");
            }
        }
    }
}

#[test]
fn a_bad_line_keeps_its_place() {
    let short = &HARD[1..];
    for bad in [
        short,
        &format!("{HARD}1"),
        &format!("{short} 5"),
        &format!("{short}o"),
        &format!("{HARD} {HARD}"),
        "no idea",
        "123",
        &HARD[..9],
    ] {
        assert_eq!(
            read(&format!("{HARD}\n{bad}\n{HARD}")),
            [Ok(HARD.into()), Err(2), Ok(HARD.into())],
            "{bad}"
        );
    }
}

#[test]
fn a_lost_or_doubled_line_never_makes_another_puzzle() {
    for text in spellings(HARD).iter().filter(|text| !text.contains("[State]")) {
        let lines: Vec<_> = text.lines().collect();
        for (at, copies) in (0..lines.len()).flat_map(|at| [(at, 0), (at, 2)]) {
            let damaged =
                [&lines[..at], &[lines[at]; 2][..copies], &lines[at + 1..]].concat().join("\n");
            for between in ["\n", "\n\n"] {
                let found = read(&format!("{damaged}{between}{text}"));
                assert!(found.iter().flatten().all(|grid| grid == HARD), "{damaged}");
            }
            let found = read(&format!("{damaged}\n\n\n\n{text}"));
            assert_eq!(found.last(), Some(&Ok(HARD.into())), "{damaged}");
        }
    }
}

#[test]
fn a_bad_row_is_named_and_spoils_only_its_puzzle() {
    let bad = rows(HARD, |at, row| row[usize::from(at == 4)..].into());
    assert_eq!(read(&(bad + &rows(HARD, |_, row| row.into()))), [Err(5), Ok(HARD.into())]);
}

proptest! {
    #[test]
    fn no_text_is_a_panic(text in "([0-9.,|é─ \t\n#=x\\[-]{0,12}|[0-9.]{9}\n|\n){0,40}") {
        prop_assert!(read(&text).len() <= text.lines().count());
    }
}
