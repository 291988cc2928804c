//! Checking a cover by counting its items. It uses no solver.

use std::fmt;

use super::Matrix;
use super::matrix::Entry;

/// Why some options are no cover. Items and options are given by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// The matrix has no such option.
    Unknown(usize),
    /// This option is taken twice.
    Repeated(usize),
    /// This option has no primary item.
    Unusable(usize),
    /// This primary item is covered so many times, which is too few or too many.
    Covered(usize, usize),
    /// These two options hold this secondary item, and not in one colour.
    Clash([usize; 2], usize),
}

impl Flaw {
    /// The flaw in words, in which `name` gives the name of an item.
    pub fn describe(self, name: impl FnOnce(usize) -> String) -> String {
        match self {
            Self::Unknown(option) => format!("there is no option {option}"),
            Self::Repeated(option) => format!("option {option} is taken twice"),
            Self::Unusable(option) => format!("option {option} has no primary item"),
            Self::Covered(item, 0) => format!("the item {} is not covered", name(item)),
            Self::Covered(item, 1) => format!("the item {} is covered only once", name(item)),
            Self::Covered(item, times) => {
                format!("the item {} is covered {times} times", name(item))
            }
            Self::Clash([one, other], item) => {
                format!("options {one} and {other} clash on the item {}", name(item))
            }
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.describe(|item| item.to_string()))
    }
}

/// What keeps these options, in any order, from being a cover. `None` if they are one.
///
/// ```
/// use everyway::cover::{self, Document, Flaw};
///
/// let document: Document = "a b\na\nb\na b".parse()?;
/// assert_eq!(cover::check(document.matrix(), &[1, 0]), None);
/// assert_eq!(cover::check(document.matrix(), &[1, 2]), Some(Flaw::Covered(1, 2)));
/// # Ok::<(), everyway::Error>(())
/// ```
pub fn check(matrix: &Matrix, options: &[usize]) -> Option<Flaw> {
    let mut is_taken = vec![false; matrix.options()];
    let mut times = vec![0; matrix.primary_items()];
    let mut holders: Vec<Option<(usize, Entry)>> = vec![None; matrix.items()];
    for &option in options {
        match is_taken.get_mut(option).map(|is_taken| std::mem::replace(is_taken, true)) {
            None => return Some(Flaw::Unknown(option)),
            Some(true) => return Some(Flaw::Repeated(option)),
            _ if matrix.usable(option).is_empty() => return Some(Flaw::Unusable(option)),
            _ => {}
        }
        for &entry in matrix.usable(option) {
            let item = entry.item as usize;
            match (times.get_mut(item), holders[item].replace((option, entry))) {
                (Some(times), _) => *times += 1,
                (None, Some((other, held))) if !entry.agrees_with(held) => {
                    return Some(Flaw::Clash([other, option], item));
                }
                _ => {}
            }
        }
    }
    times.into_iter().enumerate().find_map(|(item, times)| {
        let [least, most] = matrix.bounds(item as u32).map(|bound| bound as usize);
        (!(least..=most).contains(&times)).then_some(Flaw::Covered(item, times))
    })
}
