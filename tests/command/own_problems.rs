//! `status` and `merge` on the checkpoints of problems that the command does not have.

use std::path::Path;

use everyway::engine::{
    Checkpoint, Context, Expansion, Plan, Problem, Runner, Shard, Standing, Tally, Total, Tree,
    TreeSearch,
};
use everyway::{BigUint, Result};

use crate::support::{answer, assert_fails, records, run};

/// The ways to climb stairs one or two at a time.
struct Stairs(u32);

impl Tree for Stairs {
    type Node = u32;

    fn root(&self) -> u32 {
        self.0
    }

    fn expand(&self, &left: &u32, children: &mut Vec<u32>) -> Expansion {
        children.extend([1, 2].into_iter().filter_map(|step| left.checked_sub(step)));
        if left == 0 { Expansion::Leaf } else { Expansion::Branch { pruned: 0 } }
    }
}

/// Four pieces of one value, whose sum is then doubled. Its plan could be a tree's.
struct Doubled<T>(T);

impl<T: Tally + Sync> Problem for Doubled<T> {
    type Tally = T;
    type Scratch = ();

    fn plan(&self) -> Plan {
        Plan::new("doubled-depth-2", 1, 4)
    }

    fn scratch(&self) {}

    fn unit(&self, _: u64, _: u64, (): &mut (), _: &Context) -> Result<T> {
        Ok(self.0.clone())
    }

    fn finish(&self, mut total: T) -> Result<T> {
        total.accumulate(&total.clone()).map(|()| total)
    }
}

/// A tally that is no number.
#[derive(Clone)]
struct Any(bool);

impl Tally for Any {
    fn zero() -> Self {
        Self(false)
    }

    fn accumulate(&mut self, other: &Self) -> Result<()> {
        self.0 |= other.0;
        Ok(())
    }

    fn to_text(&self) -> String {
        self.0.to_string()
    }

    fn from_text(text: &str) -> Option<Self> {
        text.parse().ok().map(Self)
    }

    fn approximate(&self) -> f64 {
        self.0.into()
    }
}

/// The files of both shards.
fn saved(problem: &impl Problem, text: &str, folder: &Path) -> [String; 2] {
    [1, 2].map(|index| {
        let file = format!("{}/{index}", folder.display());
        let checkpoint = Checkpoint::new(&file, text);
        Runner::new().run_shard(problem, Shard::new(index, 2).unwrap(), Some(&checkpoint)).unwrap();
        file
    })
}

fn total(files: &[String]) -> Option<Total> {
    Standing::of_checkpoints(files).unwrap().total
}

#[test]
fn a_tree_has_a_status_and_an_answer() {
    // The second text also defines one of the command's own counts.
    for text in ["stairs 28", "knight 5 5 --closed"] {
        let folder = tempfile::tempdir().unwrap();
        let files = saved(&TreeSearch::new("stairs", Stairs(28)).unwrap(), text, folder.path());
        let (first, both) = (&files[0], files.join(" "));

        let half = &records(&format!("status {first}"))[0];
        assert_eq!((&half["problem"], &half["missing"]), (&text.into(), &"2".into()));
        assert!((0.4..0.6).contains(&half["fraction"].as_f64().unwrap()), "{half}");
        assert_fails(&format!("merge {first}"), 1, "missing shards of 2: 2");
        assert_eq!(total(&files[..1]), None);
        assert_eq!(answer(&format!("merge {both} {first}")), "514229\n");
        assert_fails(&format!("status {first} --machines 2"), 2, "use the program that wrote it");

        assert!(answer(&format!("status {both}")).contains("`everyway merge` prints the total"));
        assert_eq!(answer(&format!("merge {both}")), "514229\n");
        assert_eq!(records(&format!("merge {both}"))[0]["count"], "514229");
        assert_eq!(total(&files), Some(Total::Answer(vec![514_229_u32.into()])));
        assert_eq!(run(&format!("verify {both}")).status, Some(2));
    }
}

#[test]
fn a_sum_with_an_unknown_last_step_is_no_count() {
    let folder = tempfile::tempdir().unwrap();
    let files = saved(&Doubled(vec![5_u128, 7]), "doubled", folder.path());
    let both = files.join(" ");
    let merged = run(&format!("merge {both}"));
    assert_eq!((merged.status, &*merged.stdout), (Some(0), "sum of the pieces: 20,28\n"));
    assert!(merged.stderr.contains("may not be the answer"), "{merged:?}");
    let record = &records(&format!("merge {both}"))[0];
    assert_eq!((&record["sum"], record.get("count")), (&"20,28".into(), None));
    assert!(!answer(&format!("status {both}")).contains("prints the total"));
    assert_eq!(total(&files), Some(Total::Sum([20_u32, 28].map(BigUint::from).into())));

    // A later version's count of queens must not pass for a sum that is finished.
    let folder = tempfile::tempdir().unwrap();
    let files = saved(&Doubled(5_u128), "queens 8 --new-flag", folder.path());
    let merged = run(&format!("merge {}", files.join(" ")));
    assert_eq!((merged.status, &*merged.stdout), (Some(2), ""), "{merged:?}");
}

#[test]
fn tallies_that_are_no_numbers_have_a_status_but_no_sum() {
    let folder = tempfile::tempdir().unwrap();
    let files = saved(&Doubled(Any(true)), "any", folder.path());
    assert_eq!(records(&format!("status {}", files.join(" ")))[0]["complete"], true);
    assert_fails(&format!("merge {}", files.join(" ")), 2, "are not numbers");
    assert_eq!(total(&files), None);
}
