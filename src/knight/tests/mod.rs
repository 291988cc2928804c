pub mod search;
mod sweep;
