//! The setting that every puzzle on a board shares.

/// Which symmetries of the board a count uses to save work. The answer never depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Symmetry {
    /// Every rotation and reflection that the problem has.
    #[default]
    Full,
    /// One reflection.
    Mirror,
    /// Every solution is counted by itself.
    None,
}

impl Symmetry {
    /// Every setting, the fastest first.
    pub const ALL: [Self; 3] = [Self::Full, Self::Mirror, Self::None];
}

crate::methods::methods!(Symmetry {
    Full ["full"] heeds [],
    Mirror ["mirror"] heeds [],
    None ["none"] heeds [],
});
