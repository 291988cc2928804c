//! Sudoku of other sizes than 9 by 9, pencil marks and `generate`.

use crate::checkpoints::Folder;

#[test]
fn what_is_generated_is_solved_counted_drawn_and_checked() {
    let folder = Folder::new();
    for boxes in
        ["2x2", "2x3", "2x4", "3x3", "3x4 --clues 80", "4x4 --clues 140", "5x5 --clues 450"]
    {
        for format in ["text", "board", "json"] {
            let flags = format!("--seed 3 --boxes {boxes} --format {format}");
            folder.write("puzzle", folder.run(&format!("sudoku generate {flags}"), 0).stdout);
            assert_eq!(folder.run("sudoku count puzzle", 0).stdout, "1\n", "{flags}");
            folder.write(
                "answer",
                folder.run(&format!("sudoku solve puzzle --format {format}"), 0).stdout,
            );
            assert_eq!(folder.run("sudoku check puzzle answer", 0).stdout, "valid\n", "{flags}");
        }
        assert!(folder.run("sudoku check puzzle", 1).stdout.contains("is empty"));
        assert!(folder.run("sudoku solve puzzle --format svg", 0).stdout.starts_with("<svg"));
    }
    folder.assert_fails("sudoku generate --seed 1 --clues 16", 2, "17 to 81");
}

#[test]
fn boxes_decide_the_answer() {
    let folder = Folder::new();
    folder.write("grid", "123456\n456123\n231564\n564231\n312645\n645312\n");
    assert_eq!(folder.run("sudoku check grid", 0).stdout, "valid\n");
    assert!(folder.run("sudoku check grid --boxes 3x2", 1).stdout.contains("share a box"));
    folder.run("sudoku check grid --boxes 2x2", 2);
    folder.assert_fails("sudoku grid --boxes 1x6", 2, "at least 2x2");
}

#[test]
fn a_sparse_count_is_sharded_and_merged() {
    // A 6x6 grid has 28,200,960 solutions (OEIS A291187), and its first row 720 orders.
    let folder = Folder::new();
    folder.write("grid", format!("123456{}", ".".repeat(30)));
    for shard in 1..=2 {
        folder.run(&format!("sudoku grid --shard {shard}/2 --checkpoint {shard}"), 0);
    }
    assert_eq!(folder.run("merge 1 2", 0).stdout, format!("{}\n", 28_200_960 / 720));
    folder.run("verify 1 2", 0);
}

#[test]
fn pencil_marks_rule_solutions_out() {
    // The four cells of a rectangle may hold 1 and 2 either way round.
    let solved =
        "123456789456789123789123456214365897365897214897214365531642978642978531978531642";
    let (folder, open) = (Folder::new(), [1, 0, 27, 28]);
    for (first, count) in [("123456789", "2\n"), ("2", "1\n"), ("59", "0\n")] {
        let marks = |cell: usize| match open.iter().position(|&at| at == cell) {
            Some(0) => first,
            Some(_) => "12345678",
            None => &solved[cell..=cell],
        };
        let places = |cell| {
            ('1'..='9').map(move |digit| if marks(cell).contains(digit) { digit } else { '.' })
        };
        let row = |row: usize| {
            format!("| {} |\n", Vec::from_iter((9 * row..9 * row + 9).map(marks)).join(" "))
        };
        for text in
            [String::from_iter((0..81).flat_map(places)), String::from_iter((0..9).map(row))]
        {
            folder.write("marks", &text);
            assert_eq!(folder.run("sudoku count marks", 0).stdout, count, "{text}");
        }
    }
}
