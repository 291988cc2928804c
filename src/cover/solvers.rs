//! What the threads of a search share, from which each makes its own solver.

use std::borrow::Borrow;
use std::sync::{Arc, OnceLock};

use super::bitset::{Bitset, Tables};
use super::bounded::Bounded;
use super::method::Method;
use super::tree::Cursor;
use super::{Links, Matrix};
use crate::engine::Runner;
use crate::{Isa, Result};

/// Makes a solver for each thread.
pub(crate) struct Solvers<'a> {
    matrix: Box<dyn Borrow<Matrix> + Send + Sync + 'a>,
    pub(super) isa: Isa,
    /// For the second route.
    reversed: OnceLock<Box<Solvers<'static>>>,
    /// Dancing links have none. They are made with the first solver.
    tables: Option<Arc<OnceLock<Arc<Tables>>>>,
    /// It is told of the effort of a count, and may stop that.
    pub(super) hear: &'a (dyn Fn(u64) -> Result<()> + Sync),
    /// The memory of the tables, and of each solver.
    bytes: [u64; 2],
    /// What the caller holds beside the matrix.
    other_bytes: u64,
}

impl<'a> Solvers<'a> {
    pub fn new(
        matrix: impl Borrow<Matrix> + Send + Sync + 'a,
        isa: Isa,
        is_bitset: bool,
        other_bytes: u64,
    ) -> Self {
        let own: &Matrix = matrix.borrow();
        let bytes = match is_bitset {
            true => [Tables::bytes(own), Bitset::bytes(own)],
            false if own.has_multiplicities() => [0, Bounded::bytes(own)],
            false => [0, Links::bytes(own)],
        };
        Self {
            matrix: Box::new(matrix),
            hear: &|_| Ok(()),
            bytes,
            isa,
            reversed: OnceLock::new(),
            tables: is_bitset.then(Arc::default),
            other_bytes,
        }
    }

    /// The same solvers, which tell `hear` of their effort.
    pub fn sharing<'b>(&'b self, hear: &'b (dyn Fn(u64) -> Result<()> + Sync)) -> Solvers<'b> {
        let (matrix, tables) = (Box::new(self.matrix()), self.tables.clone());
        Solvers { matrix, tables, hear, reversed: OnceLock::new(), ..*self }
    }

    pub fn method(&self) -> Method {
        if self.tables.is_some() { Method::Bitset } else { Method::Dlx }
    }

    pub fn matrix(&self) -> &Matrix {
        (*self.matrix).borrow()
    }

    /// The solvers of the same problem with the options in reverse.
    pub fn reversed(&self) -> &Solvers<'static> {
        let new = || Solvers::new(self.matrix().reversed(), self.isa, self.tables.is_some(), 0);
        self.reversed.get_or_init(|| Box::new(new()))
    }

    pub fn cursor(&self) -> Cursor {
        Cursor::new(match &self.tables {
            Some(tables) => {
                let tables = tables.get_or_init(|| Arc::new(Tables::new(self.matrix())));
                Box::new(Bitset::new(Arc::clone(tables), self.isa))
            }
            None if self.matrix().has_multiplicities() => {
                Box::new(Bounded::new(self.matrix().clone().into()))
            }
            None => Box::new(Links::new(self.matrix())),
        })
    }

    /// The memory of the problem itself.
    pub fn input_bytes(&self) -> u64 {
        self.other_bytes + self.matrix().bytes()
    }

    /// The memory that is held once, however many threads there are.
    pub fn common_bytes(&self) -> u64 {
        self.input_bytes() + self.bytes[0]
    }

    /// The memory of each [`Solvers::cursor`].
    pub fn cursor_bytes(&self) -> u64 {
        // The cursor itself lists the options of a branch.
        self.bytes[1] + (self.matrix().options() * size_of::<u32>()) as u64
    }

    /// Fails unless the first cursor can be made within the runner's memory limit.
    pub fn require_room(&self, runner: &Runner) -> Result<()> {
        runner.fitted(self.common_bytes(), self.cursor_bytes()).map(drop)
    }
}
