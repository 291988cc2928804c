//! The limits on size.
