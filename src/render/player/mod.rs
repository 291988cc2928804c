//! One self-contained web page that plays a search, or the turns of a rotating sudoku.
//!
//! The page holds a recording as JSON. Its scripts only draw: they never search.

use serde_json::{Value, json};

use crate::knight::{self, Pruning, Tours};
use crate::sudoku::rotating::{Answer, Puzzle, State};
use crate::{Symmetry, queens};

/// The most steps of a page. A browser keeps a state for each.
pub const MOST_STEPS: u64 = 1_000_000;

/// The modules, each after those that it imports. They are joined into one, so each import takes one
/// line and top-level names are unique.
const SCRIPTS: [&str; 6] = [
    include_str!("drawing.js"),
    include_str!("history.js"),
    include_str!("queens.js"),
    include_str!("knight.js"),
    include_str!("rotating.js"),
    include_str!("controls.js"),
];

/// A search, as far as it has been recorded.
pub struct Recording {
    /// A JSON object of all but the steps.
    setting: Value,
    /// The items of a JSON array. Values would take ten times the memory.
    steps: String,
}

impl Recording {
    /// A search for queens that has counted `nodes` before its first step.
    pub fn of_queens(board: &queens::Board, symmetry: Symmetry, nodes: u64) -> Self {
        let subtitle = match symmetry {
            Symmetry::None => "Backtracking row by row",
            Symmetry::Mirror => "Backtracking row by row, skipping mirror images",
            Symmetry::Full => "Backtracking row by row, skipping rotations and reflections",
        };
        let n = board.side();
        let setting = json!({
            "puzzle": "queens",
            "title": format!("Queens on {n} × {n}"),
            "subtitle": subtitle,
            "n": n,
            "placed": Vec::from_iter(board.placed()),
            "blocked": Vec::from_iter(super::blocked_squares(board)),
            "nodes": nodes,
            "symmetry": symmetry.to_string(),
        });
        Self { setting, steps: String::new() }
    }

    /// Adds a step of the search for queens. If it is a solution, it stands for `weight` of them.
    pub fn push_queens(&mut self, step: queens::Step, weight: u32) {
        self.push(&match step {
            queens::Step::Place(square) => json!(["place", [square]]),
            queens::Step::Conflict(square) => json!(["conflict", [square]]),
            queens::Step::Blocked(square) => json!(["blocked", [square]]),
            queens::Step::Skip(square) => json!(["skip", [square]]),
            queens::Step::Barred(square, edge) => json!(["barred", [square, edge]]),
            queens::Step::Pass(edges) => json!(["pass", edges, weight]),
            queens::Step::Undo(square) => json!(["undo", [square]]),
            queens::Step::Solution => json!(["solution", [], weight]),
        });
    }

    /// A search for tours that has counted `nodes` before its first step.
    pub fn of_knight(board: knight::Board, tours: Tours, is_pruned: bool, nodes: u128) -> Self {
        let kind = match tours {
            Tours::From((row, column)) => format!("Tours from {row},{column}"),
            Tours::Closed => "Closed tours".into(),
            _ => "Tours from every square".into(),
        };
        let (rows, columns) = (board.rows(), board.columns());
        let setting = json!({
            "puzzle": "knight",
            "title": format!("Knight's tours of {rows} × {columns}"),
            "subtitle": format!("{kind}, {} pruning", if is_pruned { "with" } else { "without" }),
            "rows": rows,
            "columns": columns,
            "closed": tours == Tours::Closed,
            "nodes": nodes,
        });
        Self { setting, steps: String::new() }
    }

    /// Adds a step of the knight's search.
    pub fn push_knight(&mut self, step: knight::Step, pruning: Option<&Pruning>) {
        let explained = |kind: &str| {
            json!(pruning.map(|it| (kind, &it.causes, &it.reason, &it.ruled_out, it.last)))
        };
        self.push(&match step {
            knight::Step::Place(square) => json!(["place", [square]]),
            knight::Step::Undo(square) => json!(["undo", [square]]),
            knight::Step::Solution => json!(["solution", [], 1]),
            knight::Step::DeadEnd(_) => explained("dead"),
            knight::Step::RuleOut => explained("prune"),
        });
    }

    fn push(&mut self, step: &Value) {
        self.steps.extend((!self.steps.is_empty()).then_some(','));
        self.steps += &step.to_string();
    }

    /// The page. It says so if the search `is_cut_short` by the limit on steps.
    pub fn page(mut self, is_cut_short: bool) -> String {
        if is_cut_short {
            self.setting["notice"] = "The search goes on beyond the step limit, so the counters \
                                      are not its totals. Raise --max-steps to see more."
                .into();
        }
        let mut object = self.setting.to_string();
        object.pop();
        page(&format!(r#"{object},"steps":[{}]}}"#, self.steps))
    }
}

/// The page of a rotating sudoku, read from `source`. Without an answer it shows the puzzle.
pub fn rotating(source: &str, puzzle: &Puzzle, answer: Option<&Answer>, spin: bool) -> String {
    let layout = |state: State| {
        let grid = puzzle.grid(state);
        json!({ "arrangement": state.arrangement(), "clues": grid.cells()[..] })
    };
    let mut state = State::START;
    let (mut layouts, mut turns) = (vec![layout(state)], Vec::new());
    for &turn in answer.iter().flat_map(|answer| &answer.turns) {
        state = state.after(turn, spin);
        layouts.push(layout(state));
        let (name, block, clockwise) = (turn.to_string(), turn.block(), turn.is_clockwise());
        turns.push(json!({ "name": name, "block": block, "clockwise": clockwise }));
    }
    let recording = json!({
        "puzzle": "rotating",
        "title": if spin { "Rotating sudoku (spin)" } else { "Rotating sudoku" },
        "subtitle": source,
        "spin": spin,
        "turns": turns,
        "layouts": layouts,
        "grid": answer.map(|answer| &answer.grid.cells()[..]),
    });
    page(&recording.to_string())
}

/// Whether a file that begins with `head` is a player.
pub fn is_head(head: &str) -> bool {
    head.starts_with("<!doctype html>")
        && head.contains("'unsafe-inline'\">\n<title>everyway</title>")
}

fn page(recording: &str) -> String {
    // Joined into one module, the scripts have no need of their imports.
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    // In JSON a `<` can only be within a string. Escaped, it cannot end the element.
    include_str!("page.html")
        .replacen("<!--style-->", include_str!("page.css"), 1)
        .replacen("<!--script-->", &script, 1)
        .replacen("<!--recording-->", &recording.replace('<', "\\u003c"), 1)
}
