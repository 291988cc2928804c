use proptest::prelude::*;

use super::*;
use crate::published::HARD_SUDOKU as HARD;

/// The grids of a text, with the line of the fault in place of each that is refused.
fn read(text: &str) -> Vec<std::result::Result<String, u64>> {
    let line = |error: Error| error.to_string().split([' ', ':']).nth(3).unwrap().parse().unwrap();
    let puzzles = Reader::new(Input::of_text(text), Settings::default()).puzzles();
    puzzles
        .map(|(_, puzzle)| puzzle.map(|puzzle| Puzzle::from(puzzle).to_string()).map_err(line))
        .collect()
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
        rows(grid, |_, row| (apart(row, ":,") + ":").replace(".:", "").replace(':', ".0")),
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
        [".", "0", "_", "-", "*", "?", "x", "o"]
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
        &format!("{short}q"),
        &format!("{HARD} {HARD}"),
        "no idea",
        "123",
        "53007",
        "none",
        "5.3007E+80",
        "Puzzle 2,5.3007E+80",
        "Puzzle 2;5,3007E+80",
        "#2 5.3007e+80",
        "#2,",
        "Puzzle 2,",
        "Puzzle 2,#VALUE!",
        &format!("Puzzle #2 {}", &HARD[..30]),
        &format!("Grid 2 {}", HARD.replace('.', "b")),
        &format!("Grid 2,{}", apart(HARD, ",")),
        &format!("5.3007E+80,{}", "123456789".repeat(9)),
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
    let doubled =
        rows(HARD, |at, row| apart(row, ",").replacen(if at == 0 { "8,." } else { "!" }, "81,", 1));
    assert_eq!(read(&doubled), [Err(1)]);
    let bad = rows(HARD, |at, row| row[usize::from(at == 4)..].into());
    assert_eq!(read(&(bad + &rows(HARD, |_, row| row.into()))), [Err(5), Ok(HARD.into())]);
}

#[test]
fn a_damaged_puzzle_is_no_title_even_in_first_place() {
    let labelled = rows(HARD, |at, row| format!("row {at}: {row}"));
    let lettered = rows(HARD, |_, row| row.replace('.', "b"));
    for (bad, line) in [
        ("Puzzle 1,5.3007E+80\n", 1),
        ("Puzzle 1,#N/A\n", 1),
        ("name,puzzle\nEasy,\n", 2),
        ("{\"name\":\"Easy\",\"grid\":null}\n", 1),
        ("Hard 1,\n", 1),
        ("Easy,n/a\n", 1),
        ("Easy,53..7....6..195\n", 1),
        (&labelled, 1),
        (&lettered, 1),
    ] {
        assert_eq!(read(&format!("{bad}Hard,{HARD}")), [Err(line), Ok(HARD.into())], "{bad}");
    }
    for (named, bad) in [("Grid 1 ", "Grid 2"), ("<game data=\"", "<game data=\"\"/>")] {
        assert_eq!(read(&format!("{named}{HARD}\n{bad}")), [Ok(HARD.into()), Err(2)], "{bad}");
    }
}

#[test]
fn titles_and_comments_get_no_answer() {
    for text in [
        "49151\n@\n@",
        "Author,Ann\n\nname,puzzle\na,@\nb,@",
        "Rated 1.2/1.2/1.2\n@ #was @\n@",
        "# top\n2\n@\n@",
        "1\n@\n2\n@",
        "Easy\n@\n\nHard, by Ann\n@",
        "No. 12345\n@\nNo. 12346\n@",
        "*** Puzzle 100 ***\n@\nPuzzle 101, saved 2024-03-09 12:45\n@",
        "name,puzzle\na,@\nname,puzzle\nb,@",
        "<?xml version=\"1.0\"?>\n<set>\n<game data=\"@\"/>\n<game>@</game>\n</set>",
        "@\n# @\n#@\n// was @\n@ # not @",
        "[Puzzle]\n@\n[State]\n@\n@",
        "@,https://a.example/?p=@\nhttps://a.example/123456789\n@",
    ] {
        assert_eq!(read(&text.replace('@', HARD)), vec![Ok(HARD.into()); 2], "{text}");
    }
}

#[test]
fn rows_that_were_answered_early_are_disowned_if_they_end_badly() {
    let rows = |count| std::io::Cursor::new(format!("{}\n", &HARD[..9]).repeat(count));
    let input = Input::new("a pipe", std::io::Read::chain(rows(9), rows(8)));
    let mut reader = Reader::new(input, Settings::default()).attended(true, drop);
    assert!(reader.next().unwrap().1.is_ok());
    let fault = reader.next().unwrap().1.unwrap_err().to_string();
    assert!(fault.contains("lines 1 to 17") && fault.contains("discard"), "{fault}");
}

/// What may stand before a grid on its line, and after it.
const BEFORE: &str = "|([A-Za-z][A-Za-z0-9 #/'é.-]{0,20}|#[0-9]{1,5}|[0-9]{1,9}|\"#[a-z]{1,6}\"|\
    https://[a-z]{1,9}\\.example/[a-z0-9/#-]{0,30})(,|, |;|\t| |: |\\|)|\
    https?://[a-z]{1,9}\\.example/[a-z]{0,5}(\\?|\\?bd=|\\?id=7&p=|#|/)";
const AFTER: &str = "|(,|;|\t| |&| # | // |#)[A-Za-z0-9 #/:=.-]{0,20}";
const BETWEEN: &str = "(\n|(# |// )[ -~]{0,30}\n){0,2}";

proptest! {
    #![proptest_config(crate::testing::seeded(81))]

    #[test]
    fn k_grids_give_k_answers_whatever_stands_beside_them(
        lines in prop::collection::vec((BETWEEN, BEFORE, "[1-9.]{81}", "[.0_xo*]", AFTER), 1..8),
    ) {
        let text = String::from_iter(lines.iter().map(|(between, before, grid, empty, after)| {
            format!("{between}{before}{}{after}\n", grid.replace('.', empty))
        }));
        let grids = Vec::from_iter(lines.into_iter().map(|line| Ok(line.2)));
        prop_assert_eq!(read(&text), grids, "{}", text);
    }

    #[test]
    fn no_text_is_a_panic(text in "([0-9.,|é─ \t\n#=x\\[-]{0,12}|[0-9.]{9}\n|\n){0,40}") {
        prop_assert!(read(&text).len() <= text.lines().count());
    }
}
