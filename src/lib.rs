//! Counts, lists and solves combinatorial puzzles exactly, on every core.
