//! The methods by name.

use crate::methods::methods;

/// A way to search. Neither the covers nor their order depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// A count is a race between the memo and a search. The search is dancing links if the matrix is sparse,
    /// and else bitsets.
    #[default]
    Auto,
    /// Dancing links, whose memory is linear in the matrix.
    Dlx,
    /// Sets of options as bits. Its tables have a bit for each option and item, and may take 1 GiB.
    Bitset,
    /// Counts by merging equal subproblems. A listing searches as [`Method::Auto`] does.
    Memo,
}

methods!(Method {
    Auto ["auto"] heeds [Isa, SplitDepth, Stats],
    Bitset ["bitset"] heeds [Isa, SplitDepth, Stats],
    Dlx ["dlx"] heeds [SplitDepth, Stats],
    Memo ["memo"] heeds [Stats],
});
