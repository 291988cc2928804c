//! Reads a problem in whichever format it is written.

use std::io::Read;
use std::str::FromStr;

use super::document::{Builder, Document, refuse};
use super::{Matrix, table};
use crate::input::Input;
use crate::{Error, Result};

/// How a problem is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A line of items, and a line of names for each option.
    Dlx,
    /// A row of 0s and 1s for each option.
    Matrix,
}

crate::methods::methods!(Format {
    Dlx ["dlx"] heeds [],
    Matrix ["matrix"] heeds [],
});

/// Reads a problem in Knuth's DLX text format, or as a matrix of 0s and 1s. An error names its line.
/// Text that could be either is refused, and needs [`read_as`].
pub fn read(source: impl Read + Send + 'static) -> Result<Document> {
    Document::read(Input::new("the input", source), None, u64::MAX)
}

/// Reads a problem in one format.
///
/// ```
/// use everyway::cover::{self, Format};
///
/// let text = "0 1\n1 0\n".as_bytes();
/// assert!(cover::read(text).is_err());
/// assert_eq!(cover::read_as(text, Format::Dlx)?.matrix().options(), 1);
/// assert_eq!(cover::read_as(text, Format::Matrix)?.matrix().options(), 2);
/// # Ok::<(), everyway::Error>(())
/// ```
pub fn read_as(source: impl Read + Send + 'static, format: Format) -> Result<Document> {
    Document::read(Input::new("the input", source), Some(format), u64::MAX)
}

impl Document {
    pub(crate) fn of_dlx(text: &str) -> Result<Self> {
        Self::read(Input::of_text(text), Some(Format::Dlx), u64::MAX)
    }

    /// Reads the input in this format, or else in the only one that it fits, within `budget` bytes.
    #[doc(hidden)]
    pub fn read(mut input: Input, format: Option<Format>, budget: u64) -> Result<Self> {
        let mut dlx = Builder::new(0, budget, 0);
        let mut matrix = table::Reader::default();
        // Each reading goes on until its first fault.
        let skipped = |other| if format == Some(other) { refuse("") } else { Ok(()) };
        let mut as_dlx = skipped(Format::Matrix);
        let mut as_matrix = skipped(Format::Dlx);
        while let Some(line) = (as_dlx.is_ok() || as_matrix.is_ok()).then(|| input.next()).flatten()
        {
            let line = line?;
            let placed = |error| input.placed(line.number, error);
            as_dlx = as_dlx.and_then(|()| dlx.add_line(&line).map_err(placed));
            as_matrix = as_matrix.and_then(|()| matrix.push(&input, &line, budget));
        }
        let as_dlx = as_dlx.and_then(|()| dlx.finish(input.name()));
        let is_trivial = |dlx: &Matrix| dlx.options() == 0 || dlx.items() == 1;
        let doubt = "the text is both a matrix and DLX; give --input matrix or --input dlx";
        match (as_dlx, as_matrix.and_then(|()| matrix.finish(&input, budget))) {
            (dlx, _) if format == Some(Format::Dlx) => dlx,
            (full @ Err(Error::Memory { .. }), _) | (_, full @ Err(Error::Memory { .. })) => full,
            (Ok(dlx), other) if matrix.is_listed && is_trivial(dlx.matrix()) => other,
            (Ok(_), Ok(_)) if !matrix.has_titles => Err(input.error(input.lines_read(), doubt)),
            (Ok(document), _) | (_, Ok(document)) => Ok(document),
            (_, fault) if matrix.is_likely || format.is_some() => fault,
            (fault, _) => fault,
        }
    }
}

impl FromStr for Document {
    type Err = Error;

    /// Fails with [`Error::Invalid`], which names the line.
    fn from_str(text: &str) -> Result<Self> {
        Self::read(Input::of_text(text), None, u64::MAX)
    }
}
