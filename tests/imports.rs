//! The files of `src/` import each other without a cycle, and only down the layers of `docs/architecture.md`.
//!
//! A file imports the files that define what its paths name. Items under `#[cfg(test)]`, `mod` lines
//! and a parent's re-exports of its children are no imports.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::Path;

/// The names from the crate's root to a module or an item.
type Names = Vec<String>;

/// The modules that each module imports.
type Imports = BTreeMap<Names, BTreeSet<Names>>;

/// Words, `::` and single signs. Comments and literals are left out.
fn tokens(mut text: &str) -> VecDeque<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut tokens = VecDeque::new();
    while let Some(first) = text.chars().next() {
        let word = text.find(|letter| !is_word(letter)).unwrap_or(text.len());
        let length = match unread_length(text) {
            Some(length) => {
                text = &text[length..];
                continue;
            }
            None if text.starts_with("::") => 2,
            None => word.max(first.len_utf8()),
        };
        let (token, rest) = text.split_at(length);
        tokens.push_back(token);
        text = rest;
    }
    tokens
}

/// The length of the space, comment, string or character that `text` begins with.
fn unread_length(text: &str) -> Option<usize> {
    let through = |from: usize, end: &str| {
        text[from..].find(end).map_or(text.len(), |at| from + at + end.len())
    };
    let raw = text.strip_prefix('r').or(text.strip_prefix("br")).unwrap_or_default();
    let quoted = raw.trim_start_matches('#');
    if quoted.starts_with('"') {
        let hashes = &raw[..raw.len() - quoted.len()];
        return Some(through(text.len() - quoted.len() + 1, &format!("\"{hashes}")));
    }
    match text.chars().take(3).collect::<Vec<_>>()[..] {
        [space, ..] if space.is_whitespace() => Some(space.len_utf8()),
        ['/', '/', ..] => Some(through(2, "\n")),
        ['/', '*', ..] => Some(through(2, "*/")),
        ['\'', '\\', ..] => Some(through(3, "'")),
        ['\'', letter, '\''] => Some(2 + letter.len_utf8()),
        ['"', ..] => {
            let mut at = 1;
            while text.as_bytes()[at] != b'"' {
                at += if text.as_bytes()[at] == b'\\' { 2 } else { 1 };
            }
            Some(at + 1)
        }
        _ => None,
    }
}

/// What one file says of other modules.
#[derive(Default)]
struct File {
    children: Vec<String>,
    /// The paths that `use` gives a name, and under `*` those that it takes everything from.
    aliases: Vec<(String, Names)>,
    /// The names of its own items.
    items: BTreeSet<String>,
    /// Its paths, as written.
    paths: Vec<Names>,
}

impl File {
    fn read(text: &str) -> Self {
        let mut file = Self::default();
        let mut tokens = tokens(text);
        let mut is_public = false;
        while let Some(token) = tokens.pop_front() {
            match token {
                "#" if is_for_tests(&tokens) => skip_item(&mut tokens),
                "pub" => {
                    if tokens[0] == "(" {
                        while tokens.pop_front() != Some(")") {}
                    }
                    is_public = tokens[0] == "use";
                }
                "mod" if tokens[1] == ";" => file.children.push(tokens[0].into()),
                "use" if tokens[0] != "<" => {
                    file.read_use(Vec::new(), is_public, &mut tokens);
                    is_public = false;
                }
                "struct" | "enum" | "trait" | "type" | "fn" | "const" | "static" => {
                    file.items.insert(tokens[0].into());
                }
                _ if tokens.front() == Some(&"::") => {
                    let mut path = vec![token.into()];
                    while tokens.front() == Some(&"::") {
                        path.extend(tokens.drain(..2).nth(1).map(String::from));
                    }
                    file.paths.push(path);
                }
                _ => {}
            }
        }
        file
    }

    /// Reads one branch of a `use`, which goes on from `path`.
    fn read_use(&mut self, mut path: Names, is_public: bool, tokens: &mut VecDeque<&str>) {
        let mut alias = None;
        while !matches!(tokens[0], "," | "}" | ";") {
            match tokens.pop_front().unwrap() {
                "{" => {
                    while tokens[0] != "}" {
                        self.read_use(path.clone(), is_public, tokens);
                        tokens.pop_front_if(|token| *token == ",");
                    }
                    tokens.pop_front();
                    return;
                }
                "as" => alias = tokens.pop_front().map(String::from),
                "*" => alias = Some("*".into()),
                "::" | "self" | "$" => {}
                name => path.push(name.into()),
            }
        }
        self.aliases.push((alias.unwrap_or(path[path.len() - 1].clone()), path.clone()));
        if !(is_public && self.children.contains(&path[0])) {
            self.paths.push(path);
        }
    }
}

/// Whether the attribute after a `#` keeps its item to the tests.
fn is_for_tests(tokens: &VecDeque<&str>) -> bool {
    let attribute = String::from_iter(tokens.iter().take(7).copied());
    attribute.starts_with("[cfg(test)") || attribute.starts_with("[cfg(all(test,")
}

/// Takes an item, a statement or a field.
fn skip_item(tokens: &mut VecDeque<&str>) {
    let mut depth = 0;
    while let Some(token) = tokens.pop_front() {
        match token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        if depth < 0 || depth == 0 && matches!(token, ";" | "}") {
            return;
        }
    }
}

/// The library's files, by their modules.
struct Library(BTreeMap<Names, File>);

impl Library {
    /// `source` gives the text of a file, by its path below `src/`.
    fn read(source: &dyn Fn(&str) -> Option<String>) -> Self {
        let mut files = BTreeMap::new();
        let mut unread = vec![Names::new()];
        while let Some(module) = unread.pop() {
            let stem = name(&module);
            let text = source(&format!("{stem}.rs")).or_else(|| source(&format!("{stem}/mod.rs")));
            let file = File::read(&text.unwrap_or_else(|| panic!("{stem} has no file")));
            unread.extend(
                file.children.iter().map(|child| joined(&module, std::slice::from_ref(child))),
            );
            files.insert(module, file);
        }
        Self(files)
    }

    /// The module that defines what `path` names in `module`, unless another crate does.
    fn resolve(&self, module: &[String], path: &[String]) -> Option<Names> {
        let Some((first, rest)) = path.split_first() else { return Some(module.to_vec()) };
        let file = &self.0[module];
        let is_child = file.children.contains(first);
        // A function may have the name of its module.
        let alias = file.aliases.iter().find(|(name, _)| name == first);
        let alias = alias.filter(|(_, target)| target[0] != *first || is_child && rest.is_empty());
        match (first.as_str(), alias) {
            ("crate", _) => self.resolve(&[], rest),
            ("self", _) => self.resolve(module, rest),
            ("super", _) => self.resolve(module.split_last()?.1, rest),
            (_, Some((_, target))) if target != path && (!is_child || rest.is_empty()) => {
                self.resolve(module, &joined(target, rest))
            }
            _ if is_child => self.resolve(&joined(module, &path[..1]), rest),
            _ => self.definer(module, first).or(rest.is_empty().then(|| module.to_vec())),
        }
    }

    /// The one that defines `item`, of `module` and the children that it takes everything from.
    fn definer(&self, module: &[String], item: &str) -> Option<Names> {
        let globs = self.0[module].aliases.iter().filter(|(name, _)| name == "*");
        let mut modules = globs.map(|(_, child)| joined(module, child)).chain([module.to_vec()]);
        modules.find(|module| self.0.get(module).is_some_and(|file| file.items.contains(item)))
    }

    fn imports(&self) -> Imports {
        let of_file = |module: &Names, file: &File| {
            let sources = file.paths.iter().filter_map(|path| self.resolve(module, path));
            sources.filter(|source| source != module && !source.is_empty()).collect()
        };
        self.0.iter().map(|(module, file)| (module.clone(), of_file(module, file))).collect()
    }
}

fn joined(first: &[String], second: &[String]) -> Names {
    [first, second].concat()
}

fn name(module: &[String]) -> String {
    if module.is_empty() { "lib".into() } else { module.join("/") }
}

/// The shortest way from a module back to itself.
fn cycle_through<'a>(imports: &'a Imports, start: &'a Names) -> Option<Vec<&'a Names>> {
    let mut seen = BTreeSet::new();
    let mut ways = VecDeque::from([vec![start]]);
    while let Some(way) = ways.pop_front() {
        for next in &imports[way[way.len() - 1]] {
            if next == start {
                return Some(way);
            }
            if seen.insert(next) {
                ways.push_back([&way[..], &[next]].concat());
            }
        }
    }
    None
}

/// A cycle for each file that is in any.
fn cycles(imports: &Imports) -> BTreeSet<String> {
    let describe = |mut cycle: Vec<&Names>| {
        let least = (0..cycle.len()).min_by_key(|&at| cycle[at]).unwrap();
        cycle.rotate_left(least);
        cycle.push(cycle[0]);
        Vec::from_iter(cycle.iter().map(|module| name(module))).join(" -> ")
    };
    imports.keys().filter_map(|module| cycle_through(imports, module)).map(describe).collect()
}

/// The imports that go up the rows of `diagram`, or between two puzzles.
///
/// Other modules of one row may import each other, and two puzzles may import the one below them.
fn against_layers(imports: &Imports, diagram: &str) -> BTreeSet<String> {
    let row = |module: &str| {
        let has_it = |line: &str| tokens(line).contains(&module);
        diagram.lines().position(has_it).unwrap_or_else(|| panic!("`{module}` is in no layer"))
    };
    let is_puzzle = |module: &str| (row("queens")..=row("cover")).contains(&row(module));
    let mut faults = BTreeSet::new();
    for (module, sources) in imports.iter().filter(|(module, _)| !module.is_empty()) {
        for source in sources.iter().filter(|source| source.first() != module.first()) {
            let is_upwards = row(&source[0]) < row(&module[0]);
            let is_between_puzzles = is_puzzle(&module[0]) && is_puzzle(&source[0]);
            let is_allowed =
                [["sudoku", "cover"], ["knight", "graph"]].contains(&[&module[0][..], &source[0]]);
            if is_upwards || is_between_puzzles && !is_allowed {
                faults.insert(format!("{} -> {}", name(module), name(source)));
            }
        }
    }
    faults
}

fn project_file(path: &str) -> Option<String> {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).ok()
}

fn diagram() -> String {
    let page = project_file("docs/architecture.md").unwrap();
    let (_, section) = page.split_once("## Imports").unwrap();
    section.split("```").nth(1).unwrap().into()
}

fn project_imports() -> Imports {
    Library::read(&|path| project_file(&format!("src/{path}"))).imports()
}

fn imports_of(files: &[(&str, &str)]) -> Imports {
    let source = |path: &str| Some(files.iter().find(|file| file.0 == path)?.1.to_string());
    Library::read(&source).imports()
}

#[test]
fn no_files_import_each_other() {
    let cycles = cycles(&project_imports());
    assert!(cycles.is_empty(), "{cycles:#?}");
}

#[test]
fn no_import_goes_against_the_layers() {
    let faults = against_layers(&project_imports(), &diagram());
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn plans_and_kernels_of_the_colour_split_know_nothing_of_each_other() {
    let part = |names: &Names| match &Vec::from_iter(names.iter().map(String::as_str))[..] {
        ["queens", "colour", "plan", ..] => Some("plan"),
        ["queens", "colour", "kernel", ..] => Some("kernel"),
        _ => None,
    };
    let mut pairs = BTreeSet::new();
    for (file, imported) in project_imports() {
        pairs.extend(imported.iter().filter_map(|other| part(&file).zip(part(other))));
    }
    assert_eq!(pairs, BTreeSet::from([("kernel", "kernel"), ("plan", "plan")]));
}

#[test]
fn a_cycle_is_found_however_it_is_written() {
    let cycles_with = |b| {
        let root = ("lib.rs", "mod a; mod b; pub use a::Renamed;");
        let a = ("a/mod.rs", "mod c; pub(crate) use c::{C as Renamed, *};");
        let c = ("a/c.rs", "use crate::b::B; pub struct C;");
        Vec::from_iter(cycles(&imports_of(&[root, a, c, ("b.rs", b)])))
    };
    for b in [
        "use crate::Renamed;",
        "use super::{a::{self, C}};",
        "use crate::a; fn f() { a::Renamed::new() }",
        "fn f() { g('\"', \"\\\\\", crate::a::C) }",
        "#[cfg(test)] mod tests { fn f() {} } pub use crate::Renamed;",
    ] {
        assert_eq!(cycles_with(b), ["a/c -> b -> a/c"], "{b}");
    }
    for b in [
        "// use crate::Renamed;",
        "const TEXT: &str = r#\"\" crate::Renamed \"#;",
        "#[cfg(test)] mod tests { use crate::Renamed; }",
        "#[cfg(test)] mod tests; use std::fmt;",
    ] {
        assert_eq!(cycles_with(b), [""; 0], "{b}");
    }
}

#[test]
fn a_parent_that_calls_its_child_imports_it() {
    let parent = ("a/mod.rs", "mod b; struct A; fn f() { b::g() }");
    let imports = imports_of(&[("lib.rs", "mod a;"), parent, ("a/b.rs", "use super::A;")]);
    assert_eq!(Vec::from_iter(cycles(&imports)), ["a -> a/b -> a"]);
}

#[test]
fn an_import_upwards_or_between_puzzles_is_found() {
    let imports = imports_of(&[
        ("lib.rs", "mod cover; mod engine; mod knight; mod queens; mod sudoku;"),
        ("cover.rs", "use crate::engine::Tree;"),
        ("engine.rs", "use crate::queens::Board;"),
        ("knight.rs", "use crate::cover::Matrix;"),
        ("queens.rs", "use crate::knight::Tours; struct Board;"),
        ("sudoku.rs", "use crate::cover::Matrix;"),
    ]);
    let faults = Vec::from_iter(against_layers(&imports, &diagram()));
    assert_eq!(faults, ["engine -> queens", "knight -> cover", "queens -> knight"]);
}
