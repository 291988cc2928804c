//! The kernel for any cells. A team of threads shares one large join at a time, since a cell costs the
//! less the larger its join is.
//!
//! ```text
//! for each part of the piece, which with enough memory is all of it:
//!     do the joins of the lighter colour, and keep their tables
//!     for each section of the fuller colour's rows:
//!         do its joins
//!         for each of its rows, on any thread: gather both colours' counts, and show them
//! ```
//!
//! | module | does |
//! |---|---|
//! | [`parts`], [`matrix`] | cut a piece to fit the memory, and lay its counts out |
//! | [`crew`] | hands the tasks of each stage to the team, or a few of them to a probe |
//! | [`join`] | does one join, by whichever way suits it |
//! | [`geometry`], [`sorted`] | rank the diagonals, list placements, and sort them by the busiest |
//! | [`tree`], [`sweep`], [`lanes`], [`packing`], [`counters`] | are the tree join, for a colour whose pairs often fit |
//! | [`keys`], [`bisect`], [`lists`], [`pairs`], [`hits`] | are the bisecting join, for one whose pairs seldom do |

mod bisect;
mod counters;
mod crew;
mod geometry;
mod hits;
mod join;
mod keys;
mod lanes;
mod lists;
mod matrix;
mod packing;
mod pairs;
mod parts;
mod sorted;
mod sweep;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Mutex;

use super::table::{Kernel, Show, Table, Timing};
use crate::engine::{Context, Pages, Random, Team, hold};
use crate::queens::colour::board::sets::typical_pairs;
use crate::queens::colour::cells::Task;
use crate::{Isa, Result};
use crew::{Crew, Stage};
use join::Joining;
use matrix::Axis;
use parts::Part;

/// About the bytes for each set of columns of a piece, while its axes are made.
const COLUMN_BYTES: usize = 48;

/// About the cells that a thread shows in one task, and the tasks that a probe does.
const SHOWN_CELLS: usize = 1 << 20;
const PROBED_TASKS: usize = 8;

/// Takes both colours' counts in one set of rows of a task, in the order of the columns. Any thread may
/// call it.
pub type ShowRow<'a> = &'a (dyn Fn(&Task, usize, [&[u16]; 2], &Context) -> Result<()> + Sync);

#[derive(Clone, Copy)]
pub struct Large(pub Isa);

/// What is the same for all stages of a part.
struct Counting<'a> {
    isa: Isa,
    part: &'a Part<'a>,
    crew: &'a Crew<'a>,
    /// The bytes for the lists of a join.
    room: usize,
    /// The threads for which the memory is dealt out.
    threads: usize,
}

/// For each section of the columns, unless a probe has left it out.
type Tables = Vec<Option<Pages<u16>>>;

impl Large {
    /// Shows each row of some tasks of a piece, except for those that weigh nothing.
    pub fn count_together(self, tasks: &[Task], team: &Team, show: ShowRow) -> Result<Timing> {
        self.run(tasks, &Crew::new(team, None), team.threads(), show)
    }

    /// The memory is dealt out as for so many `threads`.
    fn run(self, tasks: &[Task], crew: &Crew, threads: usize, show: ShowRow) -> Result<Timing> {
        let Task { board, piece, shape, .. } = tasks[0];
        let context = crew.team.context();
        let rows: usize = tasks.iter().map(|task| task.rows.len()).sum();
        let fixed = COLUMN_BYTES * (shape.columns + 2 * rows);
        let _fixed = context.hold(fixed as u64)?;
        let columns = [0, 1].map(|colour| Axis::of_columns(board, piece, colour));
        let budget =
            usize::try_from(context.team_bytes()).unwrap_or(usize::MAX).saturating_sub(fixed);
        let parts = parts::cut(tasks, &columns, budget, threads);
        let own = |part: &Part| part.table_bytes() + part.thread_bytes(threads);
        crew.each(parts.len(), &mut |at| {
            let part = &parts[at];
            let _threads = context.hold(part.thread_bytes(crew.team.threads()) as u64)?;
            let room = budget.saturating_sub(own(part));
            Counting { isa: self.0, part, crew, room, threads }.run(show)
        })?;
        let wanted = parts.iter().map(|part| own(part) + part.list_bytes(threads)).max();
        let bytes = fixed + wanted.unwrap_or(0).min(budget);
        Ok(Timing { phases: crew.phases(), bytes: bytes as u64, has_counted: false })
    }
}

impl Counting<'_> {
    fn run(&self, show: ShowRow) -> Result<()> {
        let Self { part: Part { matrices, fuller, rows }, crew, .. } = *self;
        let Task { board, shape, .. } = *rows[0].task;
        let costs = shape.queens.map(|queens| (typical_pairs(board.n, queens) as f64).sqrt());
        let share = |colour: usize| costs[colour] / (costs[0] + costs[1]);
        let colour = 1 - fuller;
        let mut lighter = Vec::from_iter(matrices[colour].joins.iter().map(|_| Tables::new()));
        crew.within(share(colour), 1.0, || {
            crew.each(lighter.len(), &mut |section| {
                self.tables(colour, section).map(|tables| lighter[section] = tables)
            })
        })?;
        crew.within(share(*fuller), 1.0, || {
            crew.each(matrices[*fuller].joins.len(), &mut |section| {
                self.show(section, &self.tables(*fuller, section)?, &lighter, show)
            })
        })
    }

    /// Does the joins of one section of a colour's rows.
    fn tables(&self, colour: usize, section: usize) -> Result<Tables> {
        let Self { isa, part, crew, room, threads } = *self;
        let joins = &part.matrices[colour].joins[section];
        let mut tables = Tables::from_iter(joins.iter().map(|_| None));
        crew.each(joins.len(), &mut |at| {
            tables[at] = Some(isa.run(Joining { join: &joins[at], room, threads, crew })??);
            Ok(())
        })?;
        Ok(tables)
    }

    /// Shows the rows of one section of the fuller colour, which has the tables `own`.
    fn show(&self, section: usize, own: &Tables, lighter: &[Tables], show: ShowRow) -> Result<()> {
        let Part { rows, matrices, fuller } = self.part;
        let is_inside = |&row: &usize| matrices[*fuller].section(row) == section;
        let inside = Vec::from_iter((0..rows.len()).filter(is_inside));
        let columns = rows[0].task.shape.columns;
        let runs = Vec::from_iter(inside.chunks(SHOWN_CELLS.div_ceil(columns.max(1))));
        let stage = Stage { probed: PROBED_TASKS, ..Stage::whole("products", runs.len()) };
        let new = |_: &Context| {
            Ok(matrices.each_ref().map(|of| (vec![0; of.columns.len()], vec![0; columns])))
        };
        self.crew.stage(stage, new, |run, buffers, context| {
            for &row in runs[run] {
                for (colour, (line, counts)) in buffers.iter_mut().enumerate() {
                    let matrix = &matrices[colour];
                    let tables =
                        if colour == *fuller { own } else { &lighter[matrix.section(row)] };
                    let tables = tables.iter().map(|table| table.as_deref().unwrap_or_default());
                    matrix.copy_line(row, &Vec::from_iter(tables), line);
                    gather(line, &matrix.columns.places, counts);
                }
                let counts = buffers.each_ref().map(|(_, counts)| &counts[..]);
                show(rows[row].task, rows[row].number, counts, context)?;
            }
            Ok(())
        })?;
        Ok(())
    }
}

/// Copies the counts at `places` to `out`.
#[inline(never)]
fn gather(counts: &[u16], places: &[u32], out: &mut [u16]) {
    let (eights, rest) = places.as_chunks::<8>();
    let (out_eights, out_rest) = out[..places.len()].as_chunks_mut::<8>();
    for (out, places) in out_eights.iter_mut().zip(eights) {
        for at in 0..8 {
            out[at] = counts[places[at] as usize];
        }
    }
    for (out, &place) in out_rest.iter_mut().zip(rest) {
        *out = counts[place as usize];
    }
}

/// Shows a row as its tables.
fn by_tables(show: Show) -> impl Fn(&Task, usize, [&[u16]; 2], &Context) -> Result<()> + Sync {
    let show = Mutex::new(show);
    move |task, row, counts, context| {
        let mut show = hold(&show);
        Table::of_row(task.shape, row, counts).try_for_each(|table| show(task, table, context))
    }
}

impl Kernel for Large {
    fn count(&mut self, task: &Task, show: Show, context: &Context) -> Result<()> {
        self.count_together(std::slice::from_ref(task), &context.team(), &by_tables(show)).map(drop)
    }

    /// It does a part of one join of each colour, as large as those of the whole piece, and a few products.
    fn time(
        &mut self,
        task: &Task,
        random: &mut Random,
        show: Show,
        run: &Context,
    ) -> Result<Timing> {
        let team = run.team();
        let crew = Crew::new(&team, Some(random.word()));
        self.run(&Task::all(task.board, task.piece), &crew, run.team_threads(), &by_tables(show))
    }
}
