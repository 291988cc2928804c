//! What the threads of a search share, from which each makes its own solver.

use std::sync::Arc;

use super::bitset::{Bitset, Tables};
use super::tree::Cursor;
use super::{Links, Matrix};
use crate::engine::Context;
use crate::{Error, Isa, Result};

/// Makes a solver for each thread.
pub(super) struct Solvers<'a> {
    pub matrix: &'a Matrix,
    isa: Isa,
    /// Dancing links have none.
    tables: Option<Arc<Tables>>,
}

impl<'a> Solvers<'a> {
    pub fn new(matrix: &'a Matrix, isa: Isa, is_bitset: bool) -> Self {
        Self { matrix, isa, tables: is_bitset.then(|| Arc::new(Tables::new(matrix))) }
    }

    pub fn cursor(&self) -> Cursor {
        Cursor::new(match &self.tables {
            Some(tables) => Box::new(Bitset::new(Arc::clone(tables), self.isa)),
            None => Box::new(Links::new(self.matrix)),
        })
    }

    /// Fails if the tables are larger than the run allows.
    pub fn check_memory(&self, context: &Context) -> Result<()> {
        let needed = self.tables.as_ref().map_or(0, |_| Tables::bytes(self.matrix));
        match context.memory_limit() {
            Some(limit) if needed > limit => Err(Error::Memory { needed, limit }),
            _ => Ok(()),
        }
    }
}
