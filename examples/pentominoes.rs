//! Packs the twelve pentominoes into a box, as an exact cover: `cargo run --release --example pentominoes`.

use std::collections::BTreeSet;

use everyway::cover::{Matrix, Search};
use everyway::engine::Runner;

/// Each piece's letter, and its rows.
#[rustfmt::skip]
const PIECES: [(char, &str); 12] = [
    ('F', ".## ##. .#."), ('I', "#####"), ('L', "#### #"), ('N', "##.. .###"), ('P', "### ##"), ('T', "### .#. .#."),
    ('U', "#.# ###"), ('V', "### # #"), ('W', "# ## .##"), ('X', ".#. ### .#."), ('Y', "#### .#"), ('Z', "## .# .##"),
];

/// The squares of a piece, turned and flipped in each of its ways.
fn orientations(drawing: &str) -> BTreeSet<BTreeSet<(usize, usize)>> {
    let rows = drawing.split(' ').enumerate();
    let mut squares: Vec<_> =
        rows.flat_map(|(row, text)| text.match_indices('#').map(move |at| (row, at.0))).collect();
    let image = |step: usize| {
        let last = squares.iter().map(|square| square.0).max().unwrap_or(0);
        // A flip and a transposition, in turn, go through all eight.
        squares.iter_mut().for_each(|at| {
            *at = if step.is_multiple_of(2) { (last - at.0, at.1) } else { (at.1, at.0) }
        });
        squares.iter().copied().collect()
    };
    (0..8).map(image).collect()
}

/// The number of packings, and a drawing of the first.
fn pack(rows: usize, columns: usize) -> everyway::Result<(u128, String)> {
    // An item for each square and for each piece, and an option for each place of each piece.
    let (mut matrix, mut places) = (Matrix::new(rows * columns + PIECES.len(), 0)?, Vec::new());
    for (piece, (letter, drawing)) in PIECES.into_iter().enumerate() {
        for shape in orientations(drawing) {
            for (top, left) in
                (0..rows * columns).map(|square| (square / columns, square % columns))
            {
                if shape.iter().all(|(row, column)| top + row < rows && left + column < columns) {
                    let squares: Vec<_> = shape
                        .iter()
                        .map(|(row, column)| (top + row) * columns + left + column)
                        .collect();
                    matrix.add_option(squares.iter().copied().chain([rows * columns + piece]))?;
                    places.push((letter, squares));
                }
            }
        }
    }
    let (search, runner, mut picture) =
        (Search::new(&matrix), Runner::new(), vec!['.'; rows * columns]);
    for (letter, squares) in
        search.solve(&runner)?.unwrap_or_default().into_iter().map(|option| &places[option])
    {
        squares.iter().for_each(|&square| picture[square] = *letter);
    }
    let lines: Vec<_> = picture.chunks(columns).map(String::from_iter).collect();
    Ok((search.count(&runner)?.answer, lines.join("\n")))
}

fn main() -> everyway::Result<()> {
    let (count, picture) = pack(6, 10)?;
    println!("{picture}\n\nThat is one of {count} packings, with their rotations and reflections.");
    Ok(())
}

#[test]
fn the_narrow_box_has_two_packings_in_four_positions() {
    let (count, picture) = pack(3, 20).unwrap();
    assert!(count == 8 && PIECES.iter().all(|piece| picture.matches(piece.0).count() == 5));
}
