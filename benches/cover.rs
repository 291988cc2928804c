//! The exact-cover methods and threads, side by side.
//!
//! Every run is checked against a published count, so a wrong answer is never timed.

use std::collections::BTreeSet;

use criterion::{Criterion, criterion_group, criterion_main};
use everyway::cover::{Matrix, Method, Search};
use everyway::engine::Runner;
use support::Group;

mod support;

/// The twelve pentominoes, with `/` between rows.
const PENTOMINOES: &str = ".##/##./.#. ##### ####/# ##/.### ###/## ###/.#/.# #.#/### #/#/### \
                           #/##/.## .#/###/.# ####/.# ##/.#/.##";

/// The distinct rotations and reflections of a drawn shape, each pushed into the corner.
fn orientations(drawing: &str) -> BTreeSet<Vec<(usize, usize)>> {
    let mut cells = Vec::new();
    for (row, line) in drawing.split('/').enumerate() {
        cells.extend(line.match_indices('#').map(|(column, _)| (row, column)));
    }
    let next = |step| {
        let last = cells.iter().map(|cell| cell.0).max().unwrap();
        for (row, column) in &mut cells {
            (*row, *column) = if step % 2 == 0 { (*column, *row) } else { (last - *row, *column) };
        }
        cells.sort_unstable();
        cells.clone()
    };
    (0..8).map(next).collect()
}

fn pentominoes(rows: usize, columns: usize) -> Matrix {
    let mut matrix = Matrix::new(12 + rows * columns, 0).unwrap();
    for (piece, drawing) in PENTOMINOES.split_whitespace().enumerate() {
        for shape in orientations(drawing) {
            for corner in 0..rows * columns {
                let (top, left) = (corner / columns, corner % columns);
                if shape.iter().all(|&(row, column)| top + row < rows && left + column < columns) {
                    let cells =
                        shape.iter().map(|&(row, column)| 12 + corner + row * columns + column);
                    matrix.add_option(cells.chain([piece])).unwrap();
                }
            }
        }
    }
    matrix
}

fn langford(n: usize) -> Matrix {
    let mut matrix = Matrix::new(3 * n, 0).unwrap();
    for number in 1..=n {
        for slot in n..3 * n - number - 1 {
            matrix.add_option([number - 1, slot, slot + number + 1]).unwrap();
        }
    }
    matrix
}

/// The counts include reflections and rotations: four times the 368 pentomino tilings of the
/// 4x15 box, and twice the pairings of OEIS A014552.
fn methods(criterion: &mut Criterion) {
    let (mut group, runner) = (Group::new(criterion, "cover-method"), Runner::new().threads(1));
    for (name, matrix, covers) in
        [("pentominoes-4x15", pentominoes(4, 15), 1472), ("langford-12", langford(12), 216_288)]
    {
        for method in [Method::Dlx, Method::Bitset] {
            let search = Search::new(&matrix).method(method);
            group.check(&format!("{name}/{method}"), covers, || {
                search.count(&runner).unwrap().answer
            });
        }
    }
}

/// Four times the 2,339 tilings of the 6x10 box.
fn threads(criterion: &mut Criterion) {
    let (mut group, matrix) = (Group::new(criterion, "cover-threads"), pentominoes(6, 10));
    for threads in support::thread_counts() {
        let (search, runner) = (Search::new(&matrix), Runner::new().threads(threads));
        group.check(&threads.to_string(), 9356, || search.count(&runner).unwrap().answer);
    }
}

criterion_group!(benches, methods, threads);
criterion_main!(benches);
