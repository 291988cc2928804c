//! Finds out early that a placement leads nowhere.
//!
//! On a large board the row-by-row search spends hours below placements that have no solution. A
//! search that takes the line with the fewest open squares first refutes most of them at once.

use super::bitboard::search::{MAX_WIDTH, Placement};

/// Queens that one look may place before it gives up: some tens of milliseconds.
const PATIENCE: u32 = 1 << 18;

/// A row without a queen, and its open squares.
type Row = (u32, u64);

/// Whether it is proved that no solution keeps to the row masks `allowed` and continues `from`.
pub(super) fn is_hopeless(from: Placement, allowed: &[u64]) -> bool {
    let open = |(ahead, mask)| (ahead, mask & from.unattacked_ahead(ahead));
    let rows: Vec<Row> = (0..).zip(&allowed[from.row..]).map(open).collect();
    refutes(&rows, &mut { PATIENCE })
}

fn refutes(rows: &[Row], patience: &mut u32) -> bool {
    let Some(&(mut row, mut squares)) = rows.iter().min_by_key(|row| row.1.count_ones()) else {
        return false;
    };
    let (once, twice) = rows
        .iter()
        .fold((0, 0), |(once, twice), &(_, open): &Row| (once | open, twice | once & open));
    // The open squares lie in the free columns, which are as many as the rows and all need a queen.
    if squares == 0 || (once.count_ones() as usize) < rows.len() {
        return true;
    }
    let lonely = once & !twice;
    if let Some(&(holder, open)) = rows.iter().find(|row| row.1 & lonely != 0) {
        (row, squares) = (holder, 1 << (open & lonely).trailing_zeros());
    }
    let mut rest = [(0, 0); MAX_WIDTH];
    while squares != 0 {
        let queen = squares & squares.wrapping_neg();
        squares ^= queen;
        for (slot, &(other, open)) in rest.iter_mut().zip(rows.iter().filter(|it| it.0 != row)) {
            let distance = other.abs_diff(row);
            *slot = (other, open & !(queen | queen << distance | queen >> distance));
        }
        *patience = patience.saturating_sub(1);
        if *patience == 0 || !refutes(&rest[..rows.len() - 1], patience) {
            return false;
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::super::bitboard::search::{Search, whole_row};
    use super::*;

    #[test]
    fn exactly_the_placements_without_a_solution_are_hopeless() {
        for n in 0..=9 {
            let (allowed, mut pending) =
                (vec![whole_row(n); n as usize], vec![Placement::empty(n)]);
            let mut search = Search::new(Default::default());
            while let Some(from) = pending.pop() {
                let found = search.start(from, allowed.clone(), &mut ());
                let found = found + search.advance(u32::MAX, &mut ());
                assert_eq!(is_hopeless(from, &allowed), found == 0, "{from:?}");
                let queens = (0..n).map(|column| 1 << column & from.unattacked());
                pending.extend(queens.filter(|&queen| queen != 0).map(|queen| from.with(queen)));
            }
        }
    }
}
