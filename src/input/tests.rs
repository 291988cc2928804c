use std::io::Cursor;

use super::*;

/// Gives one byte a read, and then fails, as a stand-in for a pipe that would block.
struct Trickle(std::vec::IntoIter<u8>);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        buffer[0] = self.0.next().ok_or(ErrorKind::WouldBlock)?;
        Ok(1)
    }
}

fn texts(input: impl Iterator<Item = Result<Line>>) -> Vec<String> {
    let numbered = (1..).zip(input.map(Result::unwrap));
    numbered
        .inspect(|(number, line)| assert_eq!(*number, line.number))
        .map(|(_, line)| line.text)
        .collect()
}

fn utf16(text: &str) -> [Vec<u8>; 2] {
    [u16::to_le_bytes, u16::to_be_bytes].map(|split| text.encode_utf16().flat_map(split).collect())
}

fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{FEFF}{text}");
    [utf16(&marked), [text.into(), marked.into()]].concat()
}

#[test]
fn utf16_without_a_mark_is_refused() {
    for bytes in ["8\n9\n", "\n8", "é\r\n"].map(utf16).concat() {
        let last = Input::new("test", Cursor::new(bytes)).last().unwrap().unwrap_err().to_string();
        assert!(last.contains("UTF-16 without a byte order mark") && last.contains("as UTF-8"));
    }
}

#[test]
fn every_way_of_saving_reads_alike() {
    for ending in ["\n", "\r\n", "\r"] {
        for last in ["", ending, "\u{1A}", &format!("{ending}\u{1A}")] {
            for bytes in encodings(&format!("1\u{A0}2{ending}{ending}é ♞ 𝄞{last}")) {
                let input = Input::new("test", Cursor::new(bytes.clone()));
                assert_eq!(texts(input), ["1 2", "", "é ♞ 𝄞"], "{bytes:?}");
            }
        }
    }
    assert_eq!(texts(Input::new("test", &b"a\xA0b\xE9\n"[..])), ["a\u{FFFD}b\u{FFFD}"]);
    assert_eq!(texts(Input::new("test", &b"7"[..])), ["7"]);
    assert!(
        encodings("").into_iter().all(|bytes| Input::new("test", Cursor::new(bytes)).count() == 0)
    );
}

#[test]
fn no_line_waits_for_the_next() {
    for text in ["a\nb\n", "a\r\nb\r", "a\rb\r"] {
        for bytes in encodings(text) {
            let mut input = Input::new("test", Trickle(bytes.into_iter()));
            assert_eq!(texts(input.by_ref().take(2)), ["a", "b"]);
            assert!(matches!(input.next(), Some(Err(Error::Io { .. }))));
            assert!(input.next().is_none());
        }
    }
}

#[test]
fn a_long_line_is_refused_and_ends_the_input() {
    for bytes in encodings("ab\r\n12345678901\r\nabcd") {
        let input = Input { longest_line: 5, ..Input::new("test", Cursor::new(bytes)) };
        let [first, long] = <[_; 2]>::try_from(Vec::from_iter(input)).unwrap();
        assert_eq!(first.unwrap().text, "ab");
        assert!(long.unwrap_err().to_string().starts_with("test, line 2: the line is longer"));
    }
    assert!(matches!(Vec::from_iter(Input::new("test", io::repeat(0)))[..], [Err(_)]));
}

#[test]
fn quoted_words_are_short_and_inert() {
    assert_eq!(quoted("a\u{1B}"), "`a\\u{1b}`");
    assert_eq!(quoted(&"x".repeat(99)), format!("`{}...`", "x".repeat(24)));
}
