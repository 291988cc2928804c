//! Every puzzle through the public API: the three questions, the readers and the jobs.

use std::fmt::Debug;
use std::ops::ControlFlow;

use everyway::engine::{
    Cancel, Context, Field, Job, Runner, Selection, Shard, Subtrees, TreeSearch, Work,
};
use everyway::knight::Tours;
use everyway::sudoku::rotating;
use everyway::{BigUint, Error, Result, Solutions, cover, knight, queens, sudoku};

const COVER: &str = "a b | x\na x:1\nb x:1\nb x:2\na b\nx\n";

fn sparse() -> sudoku::Grid {
    let hard = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
    hard.replacen('8', ".", 1).parse().unwrap()
}

fn answers_alike<P: Solutions>(puzzle: &P, expected: Option<u64>)
where
    P::Solution: PartialEq + Debug,
{
    let (runner, mut all) = (Runner::new().threads(2), Vec::new());
    let keep = |solution: &P::Solution| {
        all.push(solution.to_owned());
        ControlFlow::Continue(())
    };
    let calls = puzzle.list(&runner, keep).unwrap();
    assert_eq!((calls, puzzle.count(&runner).unwrap()), (expected.unwrap_or(calls), calls.into()));
    assert_eq!(puzzle.list(&runner, |_| ControlFlow::Break(())).unwrap(), calls.min(1));
    assert_eq!(puzzle.solve(&runner).unwrap().is_some(), !all.is_empty());

    let token = Cancel::new();
    token.cancel();
    let stopped = runner.cancel(token);
    assert!(matches!(puzzle.count(&stopped), Err(Error::Cancelled)));
    assert!(matches!(puzzle.list(&stopped, |_| ControlFlow::Continue(())), Err(Error::Cancelled)));
    assert!(matches!(puzzle.solve(&stopped), Err(Error::Cancelled)));
}

#[test]
fn the_five_puzzles_count_list_solve_and_stop_alike() {
    answers_alike(&queens::Board::new(6), Some(4));
    answers_alike(&queens::read(&b"Q...\n....\n....\n...."[..]).unwrap(), Some(0));
    answers_alike(&(knight::Board::new(5, 4).unwrap(), Tours::From((0, 0))), Some(32));
    answers_alike(&sparse(), None);
    answers_alike(&rotating::generate(7, 32).unwrap(), Some(1));
    answers_alike(cover::read(COVER.as_bytes()).unwrap().matrix(), Some(2));
}

#[test]
fn every_reader_names_the_line_of_a_fault() {
    let board = knight::Board::new(3, 4).unwrap();
    let faults = [
        queens::read(&b"\n..\n.k"[..]).map(drop),
        knight::read(&b"\n\n0,0 1,z"[..], board).map(drop),
        sudoku::read(&b"\n\n1234.678."[..]).next().unwrap().map(drop),
        rotating::read(&b"\n\n12345"[..]).next().unwrap().map(drop),
        cover::read(&b"a b\na\nc"[..]).map(drop),
    ];
    for fault in faults.map(|fault| fault.unwrap_err().to_string()) {
        assert!(fault.contains("line 3"), "{fault}");
    }
}

#[test]
fn many_sudokus_get_the_answers_of_one_at_a_time() {
    let kinds = [
        sparse(),
        format!("11{}", ".".repeat(79)).parse().unwrap(),
        sudoku::solve(&sparse()).unwrap().grid,
    ];
    let (puzzles, runner) = (kinds.repeat(100), Runner::new().threads(2));
    let solutions = kinds.map(|puzzle| sudoku::solve(&puzzle)).repeat(100);
    assert_eq!(sudoku::solve_many(&puzzles, &runner).unwrap(), solutions);
    let counts = kinds.map(|puzzle| sudoku::list(&puzzle, 3).len() as u64).repeat(100);
    assert_eq!(sudoku::count_many(&puzzles, Some(3), &runner).unwrap(), counts);
}

#[test]
fn every_job_is_read_sharded_merged_and_verified() -> Result<()> {
    let (runner, document) = (Runner::new().threads(2), COVER.parse::<cover::Document>()?);
    let tours = |rows, columns, tours| {
        knight::Board::new(rows, columns).map(|board| knight::Count::new(board, tours))
    };
    let table = tours(3, 4, Tours::Open)?;
    let jobs: [(Job, Vec<BigUint>); 9] = [
        (queens::Count::new(11).unique(true).job()?, vec![341_u32.into()]),
        (
            queens::Count::new(queens::Board::new(8).place(0, 0)?).split_depth(2).job()?,
            vec![4_u32.into()],
        ),
        (tours(5, 4, Tours::From((0, 0)))?.prune(false).split_depth(2).job()?, vec![32_u32.into()]),
        (tours(5, 5, Tours::Closed)?.job()?, vec![BigUint::ZERO]),
        (table.each_start_job()?, table.each_start(&runner)?.answer),
        (sudoku::Count::new(sparse()).split_depth(3).job()?, vec![sparse().count(&runner)?]),
        (rotating::Search::new().job(&rotating::generate(7, 32)?)?, vec![1_u32.into(); 2]),
        (cover::Search::of(&document).split_depth(1).job(&runner)?, vec![2_u32.into()]),
        (cover::Search::new(document.matrix()).job(&runner)?, vec![2_u32.into()]),
    ];
    for (job, expected) in jobs {
        let (again, folder) = (Job::read(job.definition())?, tempfile::tempdir().unwrap());
        assert_eq!((again.plan(), job.run(&runner)?.answer), (job.plan(), expected.clone()));
        let files = ["1", "2"].map(|name| folder.path().join(name));
        for ((index, file), job) in (1..).zip(&files).zip([&job, &again]) {
            assert!(job.merge(&files).is_err());
            job.run_shard(&runner, Shard::new(index, 2)?, Some(&job.checkpoint(file)))?;
        }
        assert_eq!(Job::of_checkpoints(&files)?.merge(&files)?, expected, "{job:?}");
        let found = job.verify(&files, &runner, &Selection::default())?;
        assert!(found.is_sound() && found.sums == job.plan().pieces, "{job:?}: {found:?}");
        let second = [folder.path().join("second")];
        let checkpoint = job.checkpoint(&second[0]);
        job.run_shard(&runner.clone().second_route(true), Shard::WHOLE, Some(&checkpoint))?;
        assert!(job.compare(&files, &second)?.is_sound(), "{job:?}");
        assert!(
            Job::read(&job.definition().replacen([' ', '\n'], " --fast ", 1)).is_err(),
            "{job:?}"
        );
    }
    Ok(())
}

#[test]
fn the_numbers_of_an_answer_are_named() -> Result<()> {
    let records = |job: &Job, shard| {
        job.run_shard(&Runner::new(), shard, None).map(|run| job.records(&run.answer, shard))
    };
    let number = |number: u32| Field::Number(number.into());

    let pair = records(&rotating::Search::new().job(&rotating::generate(7, 32)?)?, Shard::WHOLE)?;
    let numbers = [("spin", Field::Flag(false)), ("classes", number(1)), ("count", number(1))];
    assert_eq!((pair.len(), &pair[0][2..5]), (1, &numbers[..]));

    let job = knight::Count::new(knight::Board::new(3, 4)?, Tours::Open).each_start_job()?;
    assert_eq!(job.label(), "knight 3 4 --each-start");
    let table = records(&job, Shard::WHOLE)?;
    let square = [("start", Field::List(vec![number(1), number(0)])), ("count", number(4))];
    assert_eq!((table.len(), &table[4][3..5]), (12, &square[..]));

    let part = records(&job, Shard::new(1, 2)?)?;
    assert!(part.len() == 1 && part[0].contains(&("partial", Field::Flag(true))), "{part:?}");
    Ok(())
}

/// Eight subtrees of 2^200 solutions each.
struct Vast;

impl Subtrees for Vast {
    type Node = u32;
    type Tally = BigUint;
    type Scratch = ();

    fn root(&self) -> u32 {
        203
    }

    fn scratch(&self) {}

    fn expand(
        &self,
        bits: &u32,
        next: &mut Vec<u32>,
        _: &mut (),
        _: &Context,
    ) -> Result<Option<Work>> {
        Ok(bits.checked_sub(1).map(|bits| next.extend([bits; 2])).map(|()| Work::default()))
    }

    fn count(&self, bits: &u32, _: &mut (), context: &Context) -> Result<BigUint> {
        self.count_plainly(bits, context)
    }

    fn count_plainly(&self, bits: &u32, _: &Context) -> Result<BigUint> {
        Ok(BigUint::from(1_u32) << bits)
    }
}

#[test]
fn a_tally_may_pass_128_bits() -> Result<()> {
    let (search, folder) = (
        TreeSearch::split("vast", Vast, Some(3), &Context::default())?,
        tempfile::tempdir().unwrap(),
    );
    let file = folder.path().join("saved");
    Runner::new().run_saving(&search, &everyway::engine::Checkpoint::new(&file, "vast"))?;
    assert_eq!(everyway::engine::merge(&search, "vast", &[file])?, BigUint::from(1_u32) << 203);
    Ok(())
}
