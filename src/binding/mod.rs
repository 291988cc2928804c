//! What the Python package needs beyond the public API: the command's readers, pictures and records.
//! It is no part of that API.

pub mod runs;
pub mod solutions;
pub mod tables;

pub use crate::cli::values::{duration, size};
pub use crate::graph::reader::{Document as GraphDocument, Format as GraphFormat};
pub use crate::input::Input;
pub use crate::input::square::Spot;
pub use crate::methods::Methods;
pub use crate::queens::Rules;
pub use crate::sudoku::reader::Form;
pub use crate::sudoku::rotating::reader::Layout;
