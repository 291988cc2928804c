//! A shell's pattern for one name, as in POSIX section 2.13, and with `[^…]` for `[!…]`.
//!
//! The crates for this each have a dialect of their own, and the C library's `?` is a byte unless the
//! process takes on a locale.

/// The letters that need a backslash to stand for themselves, in some place or other.
pub const SPECIAL: &str = r"\*?[]!^-~";

pub struct Pattern(Vec<Token>);

enum Token {
    Letter(char),
    /// `*`
    AnyText,
    /// One letter that is among the members, or with `is_negated` one that is not.
    Set {
        members: Vec<Member>,
        is_negated: bool,
    },
}

enum Member {
    Range(char, char),
    Class(fn(char) -> bool),
}

impl Pattern {
    /// Any text is a pattern. A `[` that nothing closes stands for itself.
    pub fn new(text: &str) -> Self {
        let letters = Vec::from_iter(text.chars());
        let (mut tokens, mut rest) = (Vec::new(), &letters[..]);
        while let Some((token, after)) = token(rest) {
            tokens.push(token);
            rest = after;
        }
        Self(tokens)
    }

    /// The one name that it stands for, if it has no wildcard.
    pub fn literal(&self) -> Option<String> {
        let letter = |token: &Token| if let Token::Letter(it) = *token { Some(it) } else { None };
        self.0.iter().map(letter).collect()
    }

    /// No wildcard stands for the dot that starts a name.
    pub fn matches(&self, name: &str) -> bool {
        if name.starts_with('.') && !matches!(self.0.first(), Some(Token::Letter('.'))) {
            return false;
        }
        let name = Vec::from_iter(name.chars());
        // For each length, whether the tokens so far match that much of the name.
        let mut reached = vec![false; name.len() + 1];
        reached[0] = true;
        for token in &self.0 {
            if let Token::AnyText = token {
                (0..name.len()).for_each(|at| reached[at + 1] |= reached[at]);
                continue;
            }
            for (at, &letter) in name.iter().enumerate().rev() {
                reached[at + 1] = reached[at] && token.takes(letter);
            }
            reached[0] = false;
        }
        reached[name.len()]
    }
}

impl Token {
    fn takes(&self, letter: char) -> bool {
        let holds = |member: &Member| match *member {
            Member::Range(first, last) => (first..=last).contains(&letter),
            Member::Class(holds) => holds(letter),
        };
        match self {
            Self::Letter(own) => *own == letter,
            Self::AnyText => true,
            Self::Set { members, is_negated } => members.iter().any(holds) != *is_negated,
        }
    }
}

/// What starts some letters, and the rest of them.
type Parsed<'a, T> = Option<(T, &'a [char])>;

fn token(text: &[char]) -> Parsed<'_, Token> {
    match text {
        ['*', rest @ ..] => Some((Token::AnyText, rest)),
        ['?', rest @ ..] => Some((Token::Set { members: Vec::new(), is_negated: true }, rest)),
        ['[', rest @ ..] => set(rest).or(Some((Token::Letter('['), rest))),
        _ => letter(text).map(|(letter, rest)| (Token::Letter(letter), rest)),
    }
}

fn letter(text: &[char]) -> Parsed<'_, char> {
    match text {
        ['\\', letter, rest @ ..]
        | ['[', '.', letter, '.', ']', rest @ ..]
        | ['[', '=', letter, '=', ']', rest @ ..]
        | [letter, rest @ ..] => Some((*letter, rest)),
        [] => None,
    }
}

/// What follows a `[`, up to its `]`. One that comes first is a member.
fn set(text: &[char]) -> Parsed<'_, Token> {
    let is_negated = matches!(text, ['!' | '^', ..]);
    let (mut members, mut rest) = (Vec::new(), &text[usize::from(is_negated)..]);
    loop {
        let (member, after) = class(rest).or_else(|| range(rest))?;
        members.push(member);
        match after {
            [']', after @ ..] => return Some((Token::Set { members, is_negated }, after)),
            _ => rest = after,
        }
    }
}

fn range(text: &[char]) -> Parsed<'_, Member> {
    let (first, rest) = letter(text)?;
    let (last, rest) = match rest {
        ['-', next, ..] if *next != ']' => letter(&rest[1..])?,
        _ => (first, rest),
    };
    Some((Member::Range(first, last), rest))
}

/// A class such as `[:digit:]`. An unknown one has no members.
fn class(text: &[char]) -> Parsed<'_, Member> {
    let inside = text.strip_prefix(&['[', ':'])?;
    let length = inside.iter().take_while(|letter| letter.is_ascii_alphabetic()).count();
    let rest = inside[length..].strip_prefix(&[':', ']'])?;
    let holds: fn(char) -> bool = match &*String::from_iter(&inside[..length]) {
        "alnum" => char::is_alphanumeric,
        "alpha" => char::is_alphabetic,
        "blank" => |letter| matches!(letter, ' ' | '\t'),
        "cntrl" => char::is_control,
        "digit" => |letter| letter.is_ascii_digit(),
        "graph" => |letter| !letter.is_control() && !letter.is_whitespace(),
        "lower" => char::is_lowercase,
        "print" => |letter| !letter.is_control(),
        "punct" => |letter| letter.is_ascii_punctuation(),
        "space" => char::is_whitespace,
        "upper" => char::is_uppercase,
        "xdigit" => |letter| letter.is_ascii_hexdigit(),
        _ => |_| false,
    };
    Some((Member::Class(holds), rest))
}
