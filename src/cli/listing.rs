//! What `list`, `sample` and `solve` print, for puzzles whose input is one problem.

use std::io::{self, Write};
use std::ops::ControlFlow;

use super::driver::Driver;
use super::flags::{RunFlags, SampleFlags};
use super::lines::print_lines;
use super::record::output_error;
use super::status::{Status, note};
use crate::Result;
use crate::engine::{Consume, Context, Runner, Sampler};
use crate::render::layout::{Frame, Layout};

pub const NOTHING_TO_DRAW: &str = "there is no solution to draw";

/// Items printed in one write, so that the text of a large solution is never held whole.
const ITEMS_PER_WRITE: usize = 1 << 10;

/// Prints what `stream` gives it: solutions that [`Layout::solution`] has written.
pub fn list(
    run: &RunFlags,
    label: &str,
    frame: &Frame,
    stream: impl FnOnce(&Runner, Consume<u8>) -> Result<()>,
) -> Result<Status> {
    let mut is_first = true;
    let mut print = |mut text: &[u8], _: &[usize], context: &Context| {
        if std::mem::take(&mut is_first) {
            print_lines(frame.opening.as_bytes(), context)?;
            text = &text[frame.separator.len()..];
        }
        print_lines(text, context).map(ControlFlow::Continue)
    };
    Driver::new(run).among_answers().run(label, |runner| stream(runner, &mut print))?;
    let opening = if is_first { &frame.opening } else { "" };
    print_lines([opening, frame.closing].concat().as_bytes(), &Context::default())?;
    Ok(Status::Done)
}

/// Prints a sample of the solutions, as a list. `encode` writes one as [`Layout::solution`] does.
pub fn sample<'a, T: 'a>(
    (flags, run): (&SampleFlags, &RunFlags),
    label: &str,
    frame: &Frame,
    sampler: impl FnOnce(&Runner) -> Result<Sampler<'a, T>>,
    encode: impl Fn(&T, &mut Vec<u8>),
) -> Result<Status> {
    let mut is_empty = false;
    list(run, label, frame, |runner, print| {
        let runner = &runner.steady();
        let sampler = sampler(runner)?;
        is_empty = sampler.is_empty();
        if is_empty {
            Ok(())
        } else {
            sampler.stream(flags.count, flags.seed(), runner, &encode, print)
        }
    })?;
    if is_empty {
        note(format_args!("note: {NOTHING_TO_DRAW}"));
    }
    Ok(if is_empty { Status::Negative } else { Status::Done })
}

/// Prints one solution, or that there is none.
pub fn solution<T>(layout: &Layout<T>, items: Option<&[T]>) -> Result<Status> {
    let (mut output, mut text) = (io::stdout().lock(), layout.frame.opening.clone().into_bytes());
    let mut print = || {
        if let Some(mut items) = items {
            text.extend(layout.around[0].as_bytes());
            while let Some(joint) = layout.joint.filter(|_| items.len() > ITEMS_PER_WRITE) {
                (layout.body)(&items[..ITEMS_PER_WRITE], &mut text);
                output.write_all(&text)?;
                text.splice(.., joint.bytes());
                items = &items[ITEMS_PER_WRITE..];
            }
            (layout.body)(items, &mut text);
        }
        let ending = if items.is_some() { &layout.around[1] } else { &layout.none };
        text.extend([ending, layout.frame.closing].concat().as_bytes());
        output.write_all(&text)
    };
    if items.is_some() { Status::Done } else { Status::Negative }
        .despite(print().map_err(output_error))
}
