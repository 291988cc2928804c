//! A puzzle of your own on the engine: `cargo run --release --example langford 12`.
//!
//! A Langford pairing lines up two copies each of 1 to n, with k numbers between the two ks, as in
//! 2 3 1 2 1 3. A pairing and its reversal count as one.

use everyway::engine::{Context, Expansion, Frontier, Plan, Problem, Runner, Tree};
use everyway::{Error, Result};

/// The pairs from n down to `next + 1` stand on the places in `taken`.
#[derive(Clone, Copy)]
struct Row {
    taken: u64,
    next: u32,
}

/// The rules: a search tree that places the widest pair first.
struct Langford(u32);

impl Langford {
    fn moves(&self, Row { taken, next }: Row) -> impl Iterator<Item = Row> {
        let (n, pair) = (self.0, 1 | (2 << next));
        let places = 2 * n - next - 1;
        // Reversal takes the largest odd pair from the first half of its places to the second.
        let places = if next % 2 == 1 && next + 2 > n { places / 2 } else { places };
        let free = (0..places).map(move |place| pair << place).filter(move |at| taken & at == 0);
        free.map(move |at| Row { taken: taken | at, next: next - 1 })
    }

    fn count_below(&self, row: Row, context: &Context) -> Result<u128> {
        match row.next {
            0 => return Ok(1),
            // Polling is what makes time limits, cancelling and progress work.
            6.. => context.poll()?,
            _ => {}
        }
        self.moves(row).map(|child| self.count_below(child, context)).sum()
    }
}

impl Tree for Langford {
    type Node = Row;

    fn root(&self) -> Row {
        Row { taken: 0, next: self.0 }
    }

    fn expand(&self, row: &Row, children: &mut Vec<Row>) -> Expansion {
        if row.next == 0 {
            return Expansion::Leaf;
        }
        children.extend(self.moves(*row));
        Expansion::Branch { pruned: 0 }
    }
}

/// The count: a frontier cuts the tree into units, which the engine spreads over the threads.
struct Pairings(Langford, Frontier<Row>);

impl Problem for Pairings {
    type Tally = u128;
    type Scratch = ();

    fn plan(&self) -> Plan {
        self.1.plan("langford", 1)
    }

    fn units(&self, piece: u64) -> u64 {
        self.1.units(piece)
    }

    fn scratch(&self) {}

    fn unit(&self, piece: u64, unit: u64, (): &mut (), context: &Context) -> Result<u128> {
        self.1.node(piece, unit).map_or(Ok(0), |&row| self.0.count_below(row, context))
    }
}

fn count(n: u32) -> Result<u128> {
    let frontier = Frontier::new(&Langford(n), None)?;
    Ok(Runner::new().run(&Pairings(Langford(n), frontier))?.answer)
}

fn main() -> Result<()> {
    let n = std::env::args().nth(1).and_then(|word| word.parse().ok());
    let n = n.filter(|n| (1..=32).contains(n));
    println!("{}", count(n.ok_or_else(|| Error::Invalid("give an n from 1 to 32".into()))?)?);
    Ok(())
}

#[test]
fn counts_are_those_of_oeis_a014552() {
    let counts: Vec<_> = (1..=11).map(|n| count(n).unwrap()).collect();
    assert_eq!(counts, [0, 0, 1, 1, 0, 0, 26, 150, 0, 0, 17_792]);
}
