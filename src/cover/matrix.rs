//! An exact-cover problem: its items, and the options that hold them.

use std::num::NonZeroU32;
use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use crate::error::refuse;
use crate::{Error, Result};

/// One item of one option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub item: u32,
    pub colour: Option<NonZeroU32>,
}

impl Entry {
    /// Whether two different options may hold one item in these two ways.
    pub fn agrees_with(self, other: Self) -> bool {
        self.colour.is_some() && self.colour == other.colour
    }
}

/// Items and options, both numbered from 0. The primary items come first.
///
/// A *cover* is a set of options in which each primary item occurs exactly once, or as often as its
/// [multiplicity](Matrix::set_multiplicity) says, and each secondary
/// item at most once or always in the same colour. Equal options count separately. An option
/// without a primary item is part of no cover.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix {
    primary: usize,
    items: usize,
    /// Option k is `entries[starts[k]..starts[k + 1]]`, sorted by item.
    entries: Vec<Entry>,
    starts: Vec<u32>,
    /// How often each primary item is covered, at least and at most. Empty if that is once for all.
    bounds: Vec<[u32; 2]>,
    has_colours: bool,
}

impl Matrix {
    /// The most items, primary and secondary together.
    pub const MAX_ITEMS: usize = 1 << 24;
    /// The most options, and the most items in all options together.
    pub const MAX_ENTRIES: usize = 1 << 27;

    /// A problem without options. Items `0..primary` are primary, and the next `secondary` are not.
    ///
    /// # Errors
    /// [`Error::Invalid`] past [`Matrix::MAX_ITEMS`].
    pub fn new(primary: usize, secondary: usize) -> Result<Self> {
        let items = primary.saturating_add(secondary);
        if items > Self::MAX_ITEMS {
            return Err(too_many("items", Self::MAX_ITEMS));
        }
        Ok(Self {
            primary,
            items,
            entries: Vec::new(),
            starts: vec![0],
            bounds: Vec::new(),
            has_colours: false,
        })
    }

    /// Has a primary item occur so many `times` in a cover. No option is taken twice.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the item is not primary, or the range is empty or ends at 0.
    pub fn set_multiplicity(&mut self, item: usize, times: RangeInclusive<u32>) -> Result<()> {
        let (least, most) = times.into_inner();
        if item >= self.primary {
            return Err(Error::Invalid("only a primary item can have a multiplicity".into()));
        } else if least > most || most == 0 {
            refuse!(
                "an item cannot be covered {least} to {most} times; put the lower bound first, and allow at least 1"
            );
        }
        if self.has_multiplicities() || (least, most) != (1, 1) {
            self.bounds.resize(self.primary, [1, 1]);
            self.bounds[item] = [least, most];
        }
        Ok(())
    }

    pub(super) fn has_multiplicities(&self) -> bool {
        !self.bounds.is_empty()
    }

    /// How often an item is covered, at least and at most. Options that agree on a colour count as one.
    #[inline]
    pub(super) fn bounds(&self, item: u32) -> [u32; 2] {
        self.bounds
            .get(item as usize)
            .copied()
            .unwrap_or([u32::from((item as usize) < self.primary), 1])
    }

    /// For each item, the usable options that hold it.
    pub(super) fn holders(&self) -> Vec<Vec<u32>> {
        let mut holders = vec![Vec::new(); self.items];
        for option in 0..self.options() {
            self.usable(option)
                .iter()
                .for_each(|entry| holders[entry.item as usize].push(option as u32));
        }
        holders
    }

    /// Adds an option without colours, and returns its number.
    ///
    /// # Errors
    /// As [`Matrix::add_coloured_option`].
    pub fn add_option(&mut self, items: impl IntoIterator<Item = usize>) -> Result<usize> {
        self.add_coloured_option(items.into_iter().map(|item| (item, None)))
    }

    /// Adds an option whose secondary items may have colours, and returns its number.
    ///
    /// # Errors
    /// [`Error::Invalid`] if an item is unknown, repeated, or primary and coloured, or past
    /// [`Matrix::MAX_ENTRIES`]. The matrix is then as it was.
    pub fn add_coloured_option(
        &mut self,
        items: impl IntoIterator<Item = (usize, Option<u32>)>,
    ) -> Result<usize> {
        let start = self.entries.len();
        self.append(items.into_iter()).inspect_err(|_| self.entries.truncate(start))?;
        self.starts.push(self.entries.len() as u32);
        self.has_colours |= self.entries[start..].iter().any(|entry| entry.colour.is_some());
        Ok(self.options() - 1)
    }

    fn append(&mut self, items: impl Iterator<Item = (usize, Option<u32>)>) -> Result<()> {
        let refuse = |why: String| Err(Error::Invalid(why));
        if self.options() == Self::MAX_ENTRIES {
            return Err(too_many("options", Self::MAX_ENTRIES));
        }
        let start = self.entries.len();
        for (item, colour) in items {
            if item >= self.items {
                return refuse(format!("there is no item {item}: all are below {}", self.items));
            }
            if item < self.primary && colour.is_some() {
                return refuse(format!("item {item} is primary, so it cannot have a colour"));
            }
            if colour == Some(u32::MAX) {
                return refuse(format!("colours must be below {}", u32::MAX));
            }
            if self.entries.len() == Self::MAX_ENTRIES {
                return Err(too_many("items in all its options together", Self::MAX_ENTRIES));
            }
            let colour = colour.and_then(|colour| NonZeroU32::new(colour + 1));
            self.entries.push(Entry { item: item as u32, colour });
        }
        let option = &mut self.entries[start..];
        option.sort_unstable_by_key(|entry| entry.item);
        match option.windows(2).find(|pair| pair[0].item == pair[1].item) {
            Some(pair) => refuse(format!("item {} occurs twice in one option", pair[0].item)),
            None => Ok(()),
        }
    }

    /// The number of primary items.
    pub fn primary_items(&self) -> usize {
        self.primary
    }

    /// The number of items, primary and secondary together.
    pub fn items(&self) -> usize {
        self.items
    }

    /// The number of options.
    pub fn options(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of items in all options together.
    pub(super) fn entries(&self) -> usize {
        self.entries.len()
    }

    /// The number of those that have a colour.
    pub(super) fn coloured_entries(&self) -> usize {
        self.coloured().count()
    }

    fn coloured(&self) -> impl Iterator<Item = &Entry> {
        let entries = if self.has_colours { &self.entries[..] } else { &[] };
        entries.iter().filter(|entry| entry.colour.is_some())
    }

    /// The different pairs of an item and a colour.
    pub(super) fn colourings(&self) -> usize {
        let coloured = self.coloured().map(|entry| (entry.item, entry.colour));
        FxHashSet::from_iter(coloured).len()
    }

    /// The memory that it takes.
    pub(super) fn bytes(&self) -> u64 {
        let options = size_of_val(&self.entries[..]) + size_of_val(&self.starts[..]);
        (options + size_of_val(&self.bounds[..])) as u64
    }

    /// The most options that hold one primary item.
    pub(super) fn widest(&self) -> usize {
        let mut lengths = vec![0_u32; self.primary];
        let primary = self.entries.iter().filter(|entry| (entry.item as usize) < self.primary);
        primary.for_each(|entry| lengths[entry.item as usize] += 1);
        lengths.into_iter().max().unwrap_or(0) as usize
    }

    /// The most memory that [`Matrix::holders`] takes.
    pub(super) fn holders_bytes(&self) -> u64 {
        // A list has its handle, the allocator's share, and room for twice its length.
        (self.items * (size_of::<Vec<u32>>() + 32) + self.entries() * 2 * size_of::<u32>()) as u64
    }

    /// The most options that a cover can have.
    pub(super) fn deepest(&self) -> usize {
        let times =
            self.bounds.iter().map(|&[_, most]| most as usize).reduce(usize::saturating_add);
        times.unwrap_or(self.primary).min(self.options())
    }

    /// The same problem with the options in reverse.
    pub(super) fn reversed(&self) -> Self {
        let options = self
            .starts
            .windows(2)
            .rev()
            .map(|ends| &self.entries[ends[0] as usize..ends[1] as usize]);
        let starts = self.starts.iter().rev().map(|start| self.entries.len() as u32 - start);
        Self {
            entries: options.flatten().copied().collect(),
            starts: starts.collect(),
            bounds: self.bounds.clone(),
            ..*self
        }
    }

    /// The entries of an option, sorted by item. None if it has no primary item.
    pub(super) fn usable(&self, option: usize) -> &[Entry] {
        let entries = &self.entries[self.starts[option] as usize..self.starts[option + 1] as usize];
        match entries.first() {
            Some(first) if (first.item as usize) < self.primary => entries,
            _ => &[],
        }
    }
}

fn too_many(what: &str, limit: usize) -> Error {
    Error::Invalid(format!("an exact-cover problem may have at most {limit} {what}"))
}
