//! Plain backtracking over lists of squares: the second route for the bitboard searches.

use crate::Result;
use crate::engine::Context;

/// A row and a column.
pub(super) type Square = (u32, u32);

/// Whether two different squares share a row, a column or a diagonal.
pub(super) fn attack(a: Square, b: Square) -> bool {
    let (rows, columns) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
    rows == 0 || columns == 0 || rows == columns
}

/// The ways to cover every one of `rows` by choosing among `options`, which are sets of queens that
/// spare each other, so that no two queens attack.
pub(super) fn count(
    rows: &[u32],
    options: &[&[Square]],
    attack: &dyn Fn(Square, Square) -> bool,
    context: &Context,
) -> Result<u128> {
    let Some(&row) = rows.first() else { return Ok(1) };
    if rows.len() > 5 {
        context.poll()?;
    }
    let has = |option: &[Square], row| option.iter().any(|queen| queen.0 == row);
    let mut found = 0;
    for &chosen in options.iter().filter(|option| has(option, row)) {
        let fits =
            |option: &&[Square]| option.iter().all(|&a| chosen.iter().all(|&b| !attack(a, b)));
        let options: Vec<_> = options.iter().copied().filter(fits).collect();
        let rows: Vec<_> = rows.iter().copied().filter(|&row| !has(chosen, row)).collect();
        found += count(&rows, &options, attack, context)?;
    }
    Ok(found)
}

/// One such choice. The row with the fewest options goes first.
pub(super) fn first(
    rows: &[u32],
    options: &[&[Square]],
    attack: &dyn Fn(Square, Square) -> bool,
    context: &Context,
) -> Result<Option<Vec<Square>>> {
    context.poll()?;
    let has = |option: &[Square], row| option.iter().any(|queen| queen.0 == row);
    let Some(&row) =
        rows.iter().min_by_key(|&&row| options.iter().filter(|option| has(option, row)).count())
    else {
        return Ok(Some(Vec::new()));
    };
    for &chosen in options.iter().filter(|option| has(option, row)) {
        let fits =
            |option: &&[Square]| option.iter().all(|&a| chosen.iter().all(|&b| !attack(a, b)));
        let options: Vec<_> = options.iter().copied().filter(fits).collect();
        let rows: Vec<_> = rows.iter().copied().filter(|&row| !has(chosen, row)).collect();
        if let Some(rest) = first(&rows, &options, attack, context)? {
            return Ok(Some([chosen, &rest].concat()));
        }
    }
    Ok(None)
}

/// The same count, where each option is one of `squares`.
pub(super) fn count_on(rows: &[u32], squares: &[Square], context: &Context) -> Result<u128> {
    count(rows, &squares.iter().map(std::slice::from_ref).collect::<Vec<_>>(), &attack, context)
}

/// The ways to put one queen on each of `rows` and of as many `columns`, among `squares`. The line
/// with the fewest squares goes first, without which large boards are out of reach.
pub(super) fn count_fewest_first(
    rows: &[u32],
    columns: &[u32],
    squares: &[Square],
    context: &Context,
) -> Result<u128> {
    context.poll()?;
    let on = |is_on: &dyn Fn(&Square) -> bool| squares.iter().copied().filter(is_on).collect();
    let lines = rows.iter().map(|&row| on(&|square| square.0 == row));
    let lines = lines.chain(columns.iter().map(|&column| on(&|square| square.1 == column)));
    let Some(line) = lines.min_by_key(Vec::len) else { return Ok(1) };
    let but = |lines: &[u32], taken| Vec::from_iter(lines.iter().copied().filter(|&l| l != taken));
    let mut found = 0;
    for queen in line {
        let (rows, columns) = (but(rows, queen.0), but(columns, queen.1));
        found += count_fewest_first(&rows, &columns, &on(&|&s| !attack(queen, s)), context)?;
    }
    Ok(found)
}
