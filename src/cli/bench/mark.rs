//! The marks of cells that have no time.

/// Why a cell has no time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Skipped,
    CutOff,
    Refused,
    Failed,
    Wrong,
}
