//! Plans that stored files know by another name, with the very same pieces.

use super::format::Header;

/// The header with the name that its plan has in a new file.
///
/// Under `--invariant`, a stored plan of the queens may be named for the symmetry that was asked for,
/// and not for the one that was used, which the problem states.
pub(super) fn up_to_date(mut header: Header) -> Header {
    let command = header.problem.lines().next().unwrap_or_default();
    if !(command.starts_with("queens ") && command.contains(" --invariant ")) {
        return header;
    }
    let name = &mut header.plan.name;
    if command.contains(" --symmetry mirror") {
        *name = name.replacen("queens-bitboard-full-", "queens-bitboard-mirror-", 1);
    } else if command.contains(" --symmetry none") && !name.contains("-unmirrored-") {
        *name = name.replacen("-turn-depth-", "-turn-unmirrored-depth-", 1);
    }
    header
}
