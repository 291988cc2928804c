//! One solution of any size, written down without search.
//!
//! The queens climb two staircases of knight's moves, first on the odd columns and then on the even
//! ones. The staircases meet on a diagonal only if n leaves 2 or 3 when divided by 6, and moving a
//! few queens mends that (Hoffman, Loessi and Moore, 1969; Bernhardsson, 1991).

use crate::error::refuse;
use crate::{Error, Result};

/// The largest side of [`construct`]. Its solution takes 400 MB.
pub(crate) const MAX_SIDE: u32 = 100_000_000;

/// One solution, as the column of each row's queen, in linear time. Only n = 2 and 3 have none.
///
/// ```
/// assert_eq!(everyway::queens::construct(4)?, Some(vec![1, 3, 0, 2]));
/// assert_eq!(everyway::queens::construct(3)?, None);
/// # Ok::<(), everyway::Error>(())
/// ```
///
/// # Errors
/// [`Error::Invalid`] if `n` is above 100,000,000.
pub fn construct(n: u32) -> Result<Option<Vec<u32>>> {
    if n > MAX_SIDE {
        refuse!("n = {n} is too large to solve; choose n from 0 to {MAX_SIDE}");
    }
    if n == 2 || n == 3 {
        return Ok(None);
    }
    let mut columns = Vec::new();
    columns
        .try_reserve_exact(n as usize)
        .map_err(|error| Error::io(format!("hold {n} queens"), error.into()))?;
    columns.extend((1..n).step_by(2).chain((0..n).step_by(2)));
    let (odd, even) = columns.split_at_mut(n as usize / 2);
    match n % 6 {
        2 => {
            even.swap(0, 1);
            even[2..].rotate_left(1);
        }
        3 => {
            odd.rotate_left(1);
            even.rotate_left(2);
        }
        _ => {}
    }
    Ok(Some(columns))
}

#[cfg(test)]
mod tests {
    use super::super::check;
    use super::*;

    #[test]
    fn every_side_but_two_and_three_is_solved() {
        for n in (0..1500).chain(100_000..100_006) {
            let verdict = construct(n).unwrap().map(|queens| (queens.len(), check(&queens)));
            assert_eq!(verdict, (n != 2 && n != 3).then_some((n as usize, None)), "{n}");
        }
        assert!(matches!(construct(MAX_SIDE + 1), Err(Error::Invalid(_))));
    }
}
