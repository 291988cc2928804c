//! `--html` and `--format svg`. What a browser makes of them is tested in `tests/player`.

use std::fs;
use std::path::Path;

use crate::support::{Run, answer, assert_fails, command, finish};

fn with_page(arguments: &str, page: &Path) -> Run {
    finish(command(arguments).arg("--html").arg(page))
}

#[test]
fn a_page_replaces_the_file_and_the_steps_but_not_the_counters() {
    let directory = tempfile::tempdir().unwrap();
    let page = directory.path().join("page.html");
    for trace in ["queens trace 4", "knight trace 3 4 --start 0,0"] {
        let run = with_page(trace, &page);
        assert_eq!(Vec::from_iter(run.stdout.lines()), [answer(trace).lines().last().unwrap()]);
        assert!(fs::read_to_string(&page).unwrap().trim_end().ends_with("</html>"));
    }
}

#[test]
fn a_page_that_cannot_be_written_is_status_3_before_any_answer() {
    for verb in ["queens trace 4", "knight trace 3 4", "rotating solve examples/rotating.txt"] {
        assert_fails(&format!("{verb} --html absent/page.html"), 3, "cannot write absent/page");
        if cfg!(target_os = "linux") {
            assert_fails(&format!("{verb} --html /dev/full"), 3, "cannot write /dev/full");
        }
    }
}

#[test]
fn a_refused_run_loses_no_file_and_leaves_none() {
    let directory = tempfile::tempdir().unwrap();
    let (input, page) = (directory.path().join("two.txt"), directory.path().join("page.html"));
    let puzzles = fs::read_to_string("examples/rotating.txt").unwrap().repeat(2);
    fs::write(&input, &puzzles).unwrap();
    let refuses = |page: &Path, reason: &str| {
        let run = finish(command("rotating solve --html").arg(page).arg(&input));
        assert!(run.status == Some(2) && run.stderr.contains(reason), "{run:?}");
    };
    refuses(&input, "is not a player");
    assert_eq!(fs::read_to_string(&input).unwrap(), puzzles);
    refuses(&page, "plays one puzzle");
    assert_eq!(with_page("knight trace 8 8 --max-steps 1000001", &page).status, Some(2));
    assert!(!page.exists());
    with_page("queens trace 4", &page);
    let kept = fs::read_to_string(&page).unwrap();
    refuses(&page, "plays one puzzle");
    assert_eq!(fs::read_to_string(&page).unwrap(), kept);
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 2);
}

#[test]
fn a_list_has_one_picture_a_line_through_the_squares_of_each_tour() {
    let tours = answer("knight list 3 4 --start 0,0");
    let pictures = answer("knight list 3 4 --start 0,0 --format svg");
    assert_eq!(pictures.lines().count(), 2);
    for (tour, picture) in tours.lines().zip(pictures.lines()) {
        let centre = |square: &str| {
            let (row, column) = square.split_once(',').unwrap();
            [column, row]
                .map(|index| (index.parse::<u32>().unwrap() * 10 + 5).to_string())
                .join(",")
        };
        assert!(picture.contains(&Vec::from_iter(tour.split(' ').map(centre)).join(" ")));
    }
}

#[test]
fn a_board_too_large_to_draw_is_refused() {
    assert_fails("queens solve 1001 --format svg", 2, "at most 1000000 squares");
    assert_eq!(answer("queens solve 1000 --format svg").matches("<svg").count(), 1);
    assert_fails("knight solve 1000 1001 --format svg", 2, "at most 1000000 squares");
}
