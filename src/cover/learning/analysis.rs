//! The clause that a conflict teaches: that of its first unique implication point, without implied literals.

use super::activity::Activity;
use super::state::{Conflict, Literal, Origin, Reason, State, variable};

/// How far the reasons of a literal are followed, to see whether others imply it.
const DEEPEST: u32 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    None,
    /// It is in the clause, or follows from those that are.
    Implied,
    NotImplied,
}

pub(super) struct Analysis {
    marks: Vec<Mark>,
    marked: Vec<u32>,
    /// For each level, the last conflict whose clause had a literal of it.
    stamps: Vec<u64>,
    pub conflicts: u64,
}

impl Analysis {
    pub fn new(variables: usize) -> Self {
        let (marks, stamps) = (vec![Mark::None; variables], vec![0; variables + 1]);
        Self { marks, marked: Vec::new(), stamps, conflicts: 0 }
    }

    fn mark(&mut self, variable: usize, mark: Mark) {
        self.marks[variable] = mark;
        self.marked.push(variable as u32);
    }

    /// The clause, by falling levels. Only its first literal is of the conflict's, which must be above 0.
    pub fn clause(
        &mut self,
        conflict: Conflict,
        state: &mut State,
        activity: &mut Activity,
    ) -> Vec<Literal> {
        self.conflicts += 1;
        let level = state.decisions.len() as u32;
        let (mut reason, mut pair) = match conflict {
            Conflict::Group(pair) => (Reason::Group(pair[0]), pair),
            Conflict::Clause(clause) => (Reason::Clause(clause), [0; 2]),
        };
        let (mut clause, mut unresolved, mut place) = (vec![0], 0, state.trail.len());
        loop {
            let literals = match reason {
                Reason::Clause(clause) => {
                    state.note_use(clause);
                    state.literals(clause)
                }
                _ => &pair,
            };
            for &literal in literals {
                // One chosen option has ruled out many, and stands for them all.
                let literal = match state.origins[variable(literal)] {
                    Origin { level: own, reason: Reason::Group(chosen) } if own < level => chosen,
                    _ => literal,
                };
                let own = state.origins[variable(literal)].level;
                if own > 0 && self.marks[variable(literal)] == Mark::None {
                    self.mark(variable(literal), Mark::Implied);
                    activity.bump(variable(literal));
                    self.stamps[own as usize] = self.conflicts;
                    if own == level { unresolved += 1 } else { clause.push(literal) }
                }
            }
            let is_marked = |&literal: &Literal| self.marks[variable(literal)] != Mark::None;
            place = state.trail[..place].iter().rposition(is_marked).expect("one is unresolved");
            unresolved -= 1;
            clause[0] = state.trail[place] ^ 1;
            reason = state.origins[variable(clause[0])].reason;
            match reason {
                _ if unresolved == 0 => break,
                Reason::Group(chosen) => pair = [chosen; 2],
                _ => {}
            }
        }
        let first = clause[0];
        clause.retain(|&literal| literal == first || !self.follows(variable(literal), state, 0));
        state.steps += 4 * self.marked.len() as u64;
        self.marked.drain(..).for_each(|variable| self.marks[variable as usize] = Mark::None);
        clause.sort_by_key(|&literal| std::cmp::Reverse(state.origins[variable(literal)].level));
        clause
    }

    /// Whether the reason for a variable's value follows from the other literals of the clause.
    fn follows(&mut self, own: usize, state: &State, depth: u32) -> bool {
        let reason = state.origins[own].reason;
        let literals = match &reason {
            Reason::Given => return false,
            Reason::Group(chosen) => std::slice::from_ref(chosen),
            Reason::Clause(clause) => &state.literals(*clause)[1..],
        };
        literals.iter().map(|&literal| variable(literal)).all(|other| {
            let level = state.origins[other].level;
            if level == 0 || self.marks[other] != Mark::None {
                return level == 0 || self.marks[other] == Mark::Implied;
            }
            let is_implied = self.stamps[level as usize] == self.conflicts
                && depth < DEEPEST
                && self.follows(other, state, depth + 1);
            self.mark(other, if is_implied { Mark::Implied } else { Mark::NotImplied });
            is_implied
        })
    }
}
