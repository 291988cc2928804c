//! `everyway graph`, and what the knight shares with it.

use serde_json::json;

use crate::checkpoints::Folder;
use crate::support::{answer, assert_fails, fed, records};

/// Each is a square with one diagonal, which has 12 directed paths through all its corners.
const KITES: &[&str] = &[
    "a b\nb c\nc d\nd a\na c",
    "\u{FEFF}# a kite\r\n1 2\r\n2 3 # two\r\n\r\n3\t4\r\n4  1\r\n1 3\r\n",
    "a,b\nb,c\nc,d\nd,a\na,c\n",
    "a, b\nb, c\nc, d\nd, a\na, c\n",
    "sep=;\nNew York;Rome;;\nRome;Oslo;;\nOslo;Bern;;\nBern;New York;;\nNew York;Oslo;;\n;;;\n",
    "New York,Rome\nRome,Oslo\nOslo,Bern\nBern,New York\nNew York,Oslo\n",
    "Rome,New York\nRome,Oslo\nOslo,Bern\nBern,New York\nNew York,Oslo\n",
    "\"a,1\",\"b \"\"2\"\"\"\n\"b \"\"2\"\"\",c\nc,d\nd,\"a,1\"\n\"a,1\",c\n",
    "Source,Target,Type\na,b,x\nb,c,x\nc,d,x\nd,a,x\na,c,x\n",
    ",source,target\n0,a,b\n1,b,c\n2,c,d\n3,d,a\n4,a,c\n",
    "Road map\nas of May,,\nFrom,To\na,b\nb,c\nc,d\nFrom,To\nd,a\na,c\n",
    "1\t2\n2\t3\n3\t4\n4 1\n1\t3\n",
    "u v\n0 1\n1 2\n2 3\n3 0\n0 2\n",
    "from\tto\n0\t1\n1\t2\n2\t3\n3\t0\n0\t2\n",
    "0 1 0.5\n1 2 1\n2 3 1\n3 0 1\n0 2 1\n",
    "0,0 0,1\n0,1 1,1\n1,1 1,0\n1,0 0,0\n0,0 1,1\n",
    "(0, 0) (0, 1) {}\n(0, 1) (1, 1) {'w': 1, 'x': 2}\n(1, 1) (1, 0) {}\n(1, 0) (0, 0) {}\n(0, 0) (1, 1) {}\n",
    "$ cat kite\n```text\n$a $b\n$b $c\n$c $d\n$d $a\n$a $c\n```\n",
    "a -- b\nb -- c\nc -- d\nd -- a\na -- c\n",
    "c d\nd a\na b\nb c\na c\nc a\nb b\n",
    "c a kite\np edge 4 5\ne 1 2\ne 2 3\nc half way\ne 3 4\ne 4 1\ne 1 3\n",
    "p tw 4 5\n1 2\n2 3\n3 4\n4 1\n1 3\n",
    "C|\n",
    ">>graph6<<C|",
];

#[test]
fn every_spelling_of_a_graph_gives_its_count() {
    for text in KITES {
        let run = fed("graph", text);
        assert_eq!(run.stdout, "12\n", "{text}: {run:?}");
    }
    let repeats = fed("graph", "a b\nb a\na a\nc\n").stderr;
    assert!(
        ["1 loop", "1 repeat", "`c` has no edge"].iter().all(|it| repeats.contains(it)),
        "{repeats}"
    );
    assert!(fed("graph", "1 2\n2 3\n3 1.0\n").stderr.contains("`1` and `1.0` are two vertices"));
    assert_eq!(fed("graph --closed", "C|\nC~\nCF\n").stdout, "1\n3\n0\n");
    // A graph of 33 vertices may begin as a fence of Markdown does.
    let fenced = format!("C|\n```{}\n", "?".repeat(86));
    assert_eq!(fed("graph --closed", fenced).stdout, "1\n0\n");
    assert_eq!(fed("graph --input edges", "1 2 7\n2 3 7\n").stdout, "2\n");
}

#[test]
fn text_that_is_no_graph_or_may_be_two_is_refused_with_its_line() {
    for (text, reason) in [
        (&b"# nothing\n"[..], "holds no graph"),
        (b"1 2\n2 3 4\n", "line 2: the line has 3 cells"),
        (b"a,b\nb c\n", "line 2: the line lacks the ','"),
        (b"a,b\n\"b,c\n", "line 2: a name in quotes does not end"),
        (b"a,b\n,c\n", "line 2: `` is no name"),
        (b"a b\nb \xe9\n", "line 2: `\u{FFFD}` is no name"),
        (b"Roads\na b\nb c\n", "line 1: this may be a title"),
        (b"1 2\n2 3\n3,1\n", "line 3: the line lacks the ' '"),
        (b"source,target\n", "line 1: the graph has no vertex"),
        (b"a -> b\n", "line 1: "),
        (
            b"4 5\n1 2\n2 3\n3 4\n4 1\n1 3\n",
            "line 1: this may be the numbers of vertices and edges",
        ),
        (b"p edge 3 3\ne 1 2\ne 2 3\n", "line 1: this line announces 3 edges, but 2 follow"),
        (b"p edge 3 1\ne 0 2\n", "line 2: `0` is no vertex"),
        (b"p edge 99999999999 0\n", "line 1: a graph has at most 1048576 vertices"),
        (b"C|\nD|\n", "line 2: as graph6"),
        (b":Fa@x^\n", "line 1: this is sparse6"),
    ] {
        let run = fed("graph", text);
        assert!(run.status == Some(2) && run.stderr.contains(reason), "{reason}: {run:?}");
    }
}

#[test]
fn what_list_prints_passes_check_in_every_format() {
    let folder = Folder::new();
    folder.write("odd", "\"=SUM(A1)\" \"New York\"\n\"New York\" \"#2\"\n\"#2\" \"say \\\"so\\\"\"\n\"say \\\"so\\\"\" none\nnone path\n");
    for question in [
        "odd",
        "odd --simple",
        "--board 3x3 --piece king --closed",
        "--board 2x3 --piece wazir --simple --start b1",
    ] {
        let count: usize =
            folder.run(&format!("graph {question}"), 0).stdout.trim().parse().unwrap();
        for format in ["text", "json", "csv"] {
            let listed = folder.run(&format!("graph list {question} --format {format}"), 0).stdout;
            assert!(!listed.contains(",\"=") || format == "json", "{listed}");
            folder.write("paths", listed);
            assert_eq!(
                folder.run(&format!("graph check {question} paths"), 0).stdout,
                "valid\n".repeat(count)
            );
        }
    }
    folder.write("paths", "none path\nnone elsewhere\n");
    let verdicts = folder.run("graph check odd paths", 1).stdout;
    assert!(
        verdicts.contains("line 1: it never visits")
            && verdicts.contains("line 2: the graph has no vertex")
    );
}

#[test]
fn solve_finds_one_or_says_why_there_is_none() {
    assert_eq!(
        answer(
            "graph solve --board 2x3 --piece wazir --simple --start 0,0 --end 0,1 --max-length 1 --format board"
        ),
        "1 2 .\n. . .\n"
    );
    for (arguments, reason) in [
        ("examples/petersen.txt --closed", "complete search"),
        ("--board 99x99 --piece wazir --closed", "colours"),
    ] {
        let run = fed(&format!("graph solve {arguments}"), "");
        assert!(
            (run.status, &run.stdout[..]) == (Some(1), "none\n") && run.stderr.contains(reason),
            "{run:?}"
        );
    }
    for question in
        ["--board 30x30 --piece wazir --closed", "--board 20x20 --piece king --start 3,3 --end 9,9"]
    {
        assert_eq!(
            fed(&format!("graph check {question}"), answer(&format!("graph solve {question}")))
                .stdout,
            "valid\n"
        );
    }
}

#[test]
fn boards_take_ranges_holes_leaps_and_wrapping() {
    // OEIS A003763, A222199 and A140519.
    assert_eq!(
        answer("graph --board 5..8 --piece wazir --closed --format bfile"),
        "5 0\n6 1072\n7 0\n8 4638576\n"
    );
    assert_eq!(answer("graph --board 5x5 --piece 0,1 --toroidal --closed"), "23580\n");
    assert_eq!(answer("graph --board 5x5 --piece 1,0 --piece 1,1 --closed"), "2462064\n");
    // The symmetric solutions are swept beside the search, on several threads.
    for _ in 0..10 {
        assert_eq!(
            answer("graph --board 2..4 --piece wazir --undirected --unique -j 4 --format bfile"),
            "2 1\n3 3\n4 38\n"
        );
    }
    for flags in ["--closed", "--block 0,0 --end a1", "--unique --undirected"] {
        assert_eq!(
            answer(&format!("graph --board 5x4..14 --piece knight {flags}")),
            answer(&format!("knight 5 4..14 {flags}"))
        );
    }
    let record =
        &records("graph --board 8x8 --piece wazir --simple --start 0,0 --end 7,7 --max-length 14")
            [0];
    assert_eq!(
        [&record["count"], &record["end"], &record["max_length"]],
        [&json!("3432"), &json!([7, 7]), &json!(14)]
    );
}

#[test]
fn the_knight_counts_square_boards_and_classes() {
    // OEIS A165134, and Knuth's counts of classes.
    assert_eq!(answer("knight 1..6 --format bfile"), "1 1\n2 0\n3 0\n4 0\n5 1728\n6 6637920\n");
    assert_eq!(answer("knight 1..5 --undirected --format bfile"), "1 1\n2 0\n3 0\n4 0\n5 864\n");
    for method in ["search", "frontier"] {
        assert_eq!(answer(&format!("knight 6 6 --closed --unique --method {method}")), "1245\n");
        assert_eq!(answer(&format!("knight 3 4 --undirected --unique --method {method}")), "3\n");
    }
    assert_fails("knight 5 5 --each-start --unique", 2, "cannot be used with");
}

#[test]
fn saved_shards_of_classes_merge_and_verify_without_the_graph() {
    let folder = Folder::new();
    folder.write("kite", KITES[5]);
    for (index, (question, count)) in [
        ("graph kite --start Rome --method frontier", "4\n"),
        ("graph --board 8x8 --piece wazir --closed --unique", "580717\n"),
        ("graph --board 4x4 --piece wazir --undirected --unique --method search", "38\n"),
        ("knight 6 6 --closed --unique --method frontier", "1245\n"),
    ]
    .into_iter()
    .enumerate()
    {
        for shard in 1..=2 {
            folder.run(&format!("{question} --shard {shard}/2 --checkpoint {index}-{shard}"), 0);
        }
        folder.write("kite", "");
        assert_eq!(folder.run(&format!("merge {index}-1 {index}-2"), 0).stdout, count);
        folder.run(&format!("verify {index}-1 {index}-2 --sample all --complete"), 0);
    }
}

#[test]
fn what_cannot_be_counted_is_refused_with_the_reason() {
    let complete =
        String::from_iter((0..30).flat_map(|a| (0..a).map(move |b| format!("{a} {b}\n"))));
    let run = fed("graph --closed", complete);
    assert!(run.status == Some(3) && run.stderr.contains("its width is 29"), "{run:?}");
    for (arguments, status, reason) in [
        ("--board 40x40 --piece wazir --closed", 3, "its width is 40"),
        ("--board 26x26 --piece wazir --closed --memory 1G", 3, "its width is 26"),
        ("--board 40x40 --piece king --method frontier", 2, "has 41"),
        ("--board 99x99 --piece king --method search", 2, "up to 4096 vertices"),
        ("--board 4000000000x4000000000 --piece king", 2, "at most 1048576 vertices"),
        ("--board 4x4", 2, "--piece"),
        ("--board 4x4 --piece rook", 2, "`rook` is no piece"),
        ("--board 4x4 --piece 0,0", 2, "goes nowhere"),
        ("--board 4x4 --piece king --start 4,0", 2, "off the 4x4 board"),
        ("examples/petersen.txt --board 4x4 --piece king", 2, "a file or a board"),
        ("examples/petersen.txt --start z", 2, "no vertex `z`"),
        ("examples/petersen.txt --unique", 2, "symmetries of a board"),
        ("examples/petersen.txt --simple --start a --end a", 2, "--closed with --start"),
    ] {
        assert_fails(&format!("graph {arguments}"), status, reason);
    }
}
