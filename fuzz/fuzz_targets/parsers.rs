//! Feeds the parser that the variable `PARSER` names, or else all of them.
#![no_main]

use std::sync::LazyLock;

use everyway::fuzzing::{PARSERS, Parser};

static CHOSEN: LazyLock<Vec<Parser>> = LazyLock::new(|| {
    let wanted = std::env::var("PARSER").ok();
    let is_wanted = |parser: &Parser| wanted.as_ref().is_none_or(|name| name == parser.name);
    let chosen = Vec::from_iter(PARSERS.into_iter().filter(is_wanted));
    assert!(!chosen.is_empty(), "PARSER must be one of {:?}", PARSERS.map(|parser| parser.name));
    chosen
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for parser in &*CHOSEN {
        (parser.feed)(bytes);
    }
});
