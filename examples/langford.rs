//! A puzzle of your own: `cargo run --release --example langford 12 [CHECKPOINT [I/N]]`.
//!
//! A Langford pairing lines up two copies each of 1 to n, with k numbers between the two ks, as in
//! 2 3 1 2 1 3. A pairing and its reversal count as one.

use everyway::engine::{Checkpoint, Expansion, Runner, Shard, Tree, TreeSearch};
use everyway::{Error, Result};

/// The rules: a search tree that places the widest pair first.
struct Langford(u32);

impl Tree for Langford {
    /// The places that are taken, and the pair to place next.
    type Node = (u64, u32);

    fn root(&self) -> (u64, u32) {
        (0, self.0)
    }

    fn expand(&self, &(taken, next): &(u64, u32), children: &mut Vec<(u64, u32)>) -> Expansion {
        if next == 0 {
            return Expansion::Leaf;
        }
        let (pair, places) = (1_u64 | (2 << next), 2 * self.0 - next - 1);
        // Reversal takes the largest odd pair from the first half of its places to the second.
        let places = if next % 2 == 1 && next + 2 > self.0 { places / 2 } else { places };
        let free = (0..places).map(|place| pair << place).filter(|at| taken & at == 0);
        children.extend(free.map(|at| (taken | at, next - 1)));
        Expansion::Branch { pruned: 0 }
    }
}

/// The pairings in one shard. `everyway status` and `everyway merge` read the checkpoints.
fn count(n: u32, file: Option<String>, shard: Shard) -> Result<u128> {
    let search = TreeSearch::new("langford", Langford(n))?;
    let checkpoint = file.map(|file| Checkpoint::new(file, format!("langford {n}")));
    Ok(Runner::new().run_shard(&search, shard, checkpoint.as_ref())?.answer)
}

fn main() -> Result<()> {
    let mut words = std::env::args().skip(1);
    let n = words.next().and_then(|word| word.parse().ok()).filter(|n| (1..=32).contains(n));
    let n = n.ok_or_else(|| Error::Invalid("give an n from 1 to 32".into()))?;
    let (file, shard) = (words.next(), words.next().map_or(Ok(Shard::WHOLE), |word| word.parse())?);
    println!("{}", count(n, file, shard)?);
    Ok(())
}

#[test]
fn counts_are_those_of_oeis_a014552() {
    let counts = Vec::from_iter((1..=11).map(|n| count(n, None, Shard::WHOLE).unwrap()));
    assert_eq!(counts, [0, 0, 1, 1, 0, 0, 26, 150, 0, 0, 17_792]);
    let part = |index| count(11, None, Shard::new(index, 3).unwrap()).unwrap();
    assert_eq!(part(1) + part(2) + part(3), 17_792);
}

#[test]
fn checkpoints_give_the_answer_without_the_tree() {
    use everyway::engine::{Standing, Total};

    let folder = tempfile::tempdir().unwrap();
    let files = [1, 2].map(|index| format!("{}/{index}", folder.path().display()));
    for (index, file) in (1..).zip(&files) {
        count(11, Some(file.clone()), Shard::new(index, 2).unwrap()).unwrap();
    }
    let total = Standing::of_checkpoints(&files).unwrap().total;
    assert_eq!(total, Some(Total::Answer(vec![17_792_u32.into()])));
}
