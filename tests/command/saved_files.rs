//! Files that can be misread in silence: each gives its answer, or an error that names the cause.

use crate::support::fed;

const SOLVED: &str =
    "812753649943682175675491283154237896369845721287169534521974368438526917796318452";

/// A 6x6 puzzle with one solution, in which every symbol is a clue.
const SIX: &str = "1.3.5.4.6.2..3.5.45.4.3.3.2.4.6.5.12";

#[track_caller]
fn assert_reads(arguments: &str, input: &str, expected: &str) {
    let run = fed(arguments, input);
    let answers = Vec::from_iter(run.stdout.split_whitespace()).join(" ");
    assert_eq!((run.status, &*answers), (Some(0), expected), "\n{input}\n{run:?}");
}

#[track_caller]
fn assert_refuses(arguments: &str, input: &str, words: &str) {
    let run = fed(arguments, input);
    assert!(run.status == Some(2) && run.stderr.contains(words), "\n{input}\n{run:?}");
}

fn lines(text: &str, width: usize) -> String {
    text.as_bytes().chunks(width).map(|row| format!("{}\n", str::from_utf8(row).unwrap())).collect()
}

/// Nine places for each cell, which hold its digit and `other`.
fn places(other: char) -> String {
    let cell = |digit| ('1'..='9').map(move |at| if at == digit || at == other { at } else { '.' });
    SOLVED.chars().flat_map(cell).collect()
}

#[test]
fn a_matrix_is_told_from_dlx_and_loses_only_decoration() {
    for (input, count) in [
        ("[[1,0],[0,1]]", "1"),
        ("1,0,\n0,1,\n1,1,", "2"),
        ("1,0,\n0,1,\n1,1", "2"),
        ("3 2\n1 0\n0 1\n1 1", "2"),
        ("3 1\n1\n1\n0", "2"),
        ("Plan,,\n,,\nwho,a,b\nAnn,1,0\nBo,0,1", "1"),
        ("| a | b |\n|---|---|\n| 1 | 0 |\n| 0 | 1 |", "1"),
        ("+---+---+---+\n|   | A | B |\n+---+---+---+\n| 1 | 1 | 0 |\n| 2 | 0 | 1 |\n+---+", "1"),
        ("| 1 | 0 | 1 |\n| 0 | 1 | 0\n| 1 | 1 | 1 |", "2"),
        ("| 0 | 1 |\n|--:|--:|\n| 1 | 0 |\n| 0 | 1 |", "1"),
        ("name,a,b\n$5 deal,1,0\nBo,0,1\nCy,1,1", "2"),
        (",A,B\n101,1,0\n102,0,1", "1"),
        (",Col 1,Col 2\nRow 1,1,0\nRow 2,0,1", "1"),
        ("2|0 1\n0 1\n0\n0", "2"),
        ("0 1 2\n0 1\n2\n0 1 2", "2"),
        ("0,0 0,1\n0,0 0,1\n0,1 0,0", "2"),
        ("0 1 | 2", "0"),
    ] {
        assert_reads("cover", input, count);
    }
    let both = "0 1\n1 0\n1 0";
    assert_refuses("cover", both, "--input matrix or --input dlx");
    assert_reads("cover --input dlx", both, "2");
    assert_reads("cover list --input matrix", both, "1 | 0 1 | 0");
    for (input, words) in [
        ("[[1,0],[0,2]]", "`2` is no cell"),
        ("[[1,2,0],\n[0,1,1],\n[1,0,0]]", "`2` is no cell"),
        ("[[true,false],[false,true]]", "`true` is no cell"),
        ("+---+---+\n| 1 | 0 |\n| 0 | l |\n+---+---+", "`l` is no cell"),
        ("name,a,b\nAnn,1,0\nBo,0,1\nCy,yes,yes", "`yes` is no cell"),
        ("A = [1 n/a 0;\n0 1 1;\n1 1 1];", "`A = [1 n/a 0;` is neither"),
        ("1,O,0\n0,1,1", "`O` is no cell"),
        ("1,0,0\n2,1,1\n0,1,1", "`2` is no cell"),
        ("1,0,0\n0,,1", "line 2: a blank is no cell"),
        ("1,,\n,1,", "could be padding or an item"),
        ("4 3\n1 0 0\n0 1 1", "`4 3` is neither the size"),
        ("1 0 0\n0 1\n0 1 1", "line 2: this row has 2"),
    ] {
        assert_refuses("cover", input, words);
    }
}

#[test]
fn a_long_line_keeps_to_the_memory() {
    let ones = "1 ".repeat(100_000);
    let run = fed("cover --memory 4M", &ones);
    assert!(run.status == Some(3) && run.stderr.contains("only 4 MiB"), "{run:?}");
    assert_refuses("sudoku count", &ones, "has 100000 cells");
}

#[test]
fn a_sudoku_of_any_size_has_any_symbols_and_neighbours() {
    let spelt = |first: u8| {
        String::from_iter(
            SIX.bytes().map(|c| char::from(if c == b'.' { c } else { c - b'1' + first })),
        )
    };
    let (zero, letters) = (spelt(b'0'), spelt(b'A'));
    let solution = "123456456123231564564231312645645312";
    let nine = SOLVED.replace(['1', '2'], ".");
    let mixed = format!(
        "{}\n{}{zero}\n{SIX},{solution}\n1234341221434321",
        lines(SOLVED, 9),
        lines(&letters, 6)
    );
    assert_reads("sudoku count", &mixed, "1 1 1 1 1");
    assert_reads("sudoku solve", &zero, "012345345012120453453120201534534201");
    assert_reads("sudoku count", &SOLVED.replace('9', "0").replacen('1', ".", 1), "1");
    assert_reads(
        "sudoku count",
        &nine.replacen('.', "0", 1),
        fed("sudoku count", &nine).stdout.trim(),
    );

    let from_zero = SOLVED.replace('9', "0");
    assert_refuses("sudoku check", &from_zero, "--zero symbol or --zero empty");
    assert_reads("sudoku check --zero symbol", &from_zero, "valid");
    assert_eq!(fed("sudoku check --zero empty", &from_zero).status, Some(1));
    assert_reads("sudoku solve", &from_zero, SOLVED);
}

#[test]
fn pencil_marks_on_nine_lines_are_one_puzzle() {
    let (open, settled) = (places('1'), lines(&places('0'), 81));
    assert_reads("sudoku solve", &lines(&open, 81), SOLVED);
    assert_reads("sudoku solve", &lines(&lines(&open, 9).replace('\n', " "), 90), SOLVED);
    assert_refuses("sudoku solve", &lines(&open[81..], 81), "look like pencil marks");
    assert_refuses("sudoku solve", &settled, "--input grids or --input marks");
    assert_reads("sudoku solve --input marks", &settled, SOLVED);
    assert_reads("sudoku count --limit 2 --input grids", &settled, "2 2 2 2 2 2 2 2 2");
}

#[test]
fn other_programs_notations_are_named() {
    let words = SOLVED.replace('1', "s").replace(char::is_numeric, "w");
    for (arguments, input, words) in [
        ("sudoku count", format!(":0000:x:{SOLVED}:428 153::"), "`:428 153::` is not understood"),
        ("sudoku count", format!("{SOLVED}\n\n{}", lines(&words, 9)), "holds no grid"),
        ("sudoku count", lines(SOLVED, 1), "holds no grid"),
        ("sudoku count", lines(SOLVED, 9).replacen('8', "<8> ", 1), "is no cell"),
        ("knight check 5 5", "Step 1: a5\nStep 2: c4".into(), "`Step`"),
        ("knight check 5 5", "My tour\n".into(), "`My tour`"),
        ("queens --from -", "9 2 4 5 8".into(), "`9` is no square"),
        ("queens --from -", "4/1k2/4/4".into(), "`k` is no square"),
    ] {
        assert_refuses(arguments, &input, words);
    }
}

#[test]
fn boards_may_be_in_fen_count_from_one_or_have_blank_holes() {
    assert_reads("queens list --from -", "1Q2/4/4/4 w - - 0 1", "1,3,0,2");
    assert_reads("queens check", "1Q2/3Q/Q3/2Q1", "valid");
    let tour = "(1,1) (2,3) (3,1) (1,2) (2,4) (3,2) (1,3) (2,1) (3,3) (1,4) (2,2) (3,4)";
    assert_reads("knight check 3 4", tour, "valid");
    for board in [
        "1 4 7\n6   2\n3 8 5",
        "01 04 07\n06 -- 02\n03 08 05",
        "3| 1 4 7 |\n2| 6   2 |\n1| 3 8 5 |\n   1 2 3",
    ] {
        assert_reads("knight check 3 3 --block 1,1", board, "valid");
    }
}

#[test]
fn no_row_passes_for_decoration_and_no_decoration_for_a_row() {
    let (small, board) = ("1..4\n..1.\n2..3\n.3..", ",Q,,\n,,,Q\nQ,,,\n,,Q,");
    let count = fed("sudoku count", small).stdout;
    for title in ["4x4", "4 4", "N = 4", "=== 1 ===", "Box 1", "A =\n"] {
        assert_reads("sudoku count", &format!("{title}\n{small}"), count.trim());
    }
    for (arguments, input, expected) in [
        ("sudoku count", "0,1,2,3\n4,1,,\n,,,\n,,,3\n3,,,1", "2"),
        ("sudoku count", "1. 3.\n34 12\n21 43\n43 21", "1"),
        ("sudoku count", "[[1,2,null,4],[3,4,1,2],[2,1,4,3],[4,3,2,1]]", "1"),
        (
            "sudoku count",
            "array([[2, 0, 4, 3],\n[4, 3, 0, 1],\n[3, 2, 1, 4],\n[0, 4, 3, 0]], dtype=int16)",
            "1",
        ),
        ("queens check", &format!("0,1,2,3\n{board}"), "valid"),
        ("queens check", &board.replace('\n', "\n\n"), "valid"),
        ("queens check", "[1. 3. 0. 2.]", "valid"),
        ("knight check 3 4", "1,0;4,0;7,0;10,0\n8,0;11,0;2,0;5,0\n3,0;6,0;9,0;12,0", "valid"),
        ("knight check 3 4", ",c1,c2,c3,c4\nr1,1,4,7,10\nr2,8,11,2,5\nr3,3,6,9,12", "valid"),
        ("knight check 3 4", "1 4 7 10\n8 11 2 5\n\n3 6 9 12", "valid"),
    ] {
        assert_reads(arguments, input, expected);
    }
    assert_eq!(fed("queens check", ",Q,,\n\n".repeat(4)).status, Some(1));
    for (arguments, input, words) in [
        ("sudoku count", "1,2,TRUE,4\n3,4,1,2\n2,1,4,3\n4,3,2,1", "`TRUE` is no cell"),
        ("sudoku count", "1,2,3,4\n4,,,\n,,,3\n3,,,1\n,,,", "padding or labels"),
        ("sudoku count", &format!("[\"1..4..1......3..\", \"{SOLVED}\"]"), "several grids"),
        ("knight --from -", ". . Start .\n. . . .\n. . . .", "is no square"),
        ("queens --from -", ".Q..\n....\n....\n....\nblocked: 1,3", "`blocked: 1,3` is no square"),
    ] {
        assert_refuses(arguments, input, words);
    }
}
