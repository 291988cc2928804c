//! Clauses, groups of which at most one variable is true, and what they imply of some decisions.

/// Twice a variable, and one more if it is negated.
pub(super) type Literal = u32;

pub(super) fn variable(literal: Literal) -> usize {
    (literal >> 1) as usize
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    False,
    True,
    Open,
}

/// Why a literal is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    /// It is a decision, or holds before any.
    Given,
    /// This literal is false, and its variable shares a group with the other's.
    Group(Literal),
    /// It is the first literal of the clause at this place, whose others are false.
    Clause(u32),
}

pub(super) enum Conflict {
    /// These literals of one group are both false.
    Group([Literal; 2]),
    Clause(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Origin {
    /// The number of decisions up to it.
    pub level: u32,
    pub reason: Reason,
}

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause. While that is true, the clause need not be read.
    blocker: Literal,
    clause: u32,
}

/// The words before the literals of a clause: its length, its glue, whether it was lately of use, and where
/// the last search for a literal to watch ended.
const HEAD: usize = 4;

pub(super) struct State {
    /// For each literal.
    pub values: Vec<Value>,
    /// For each variable that has a value.
    pub origins: Vec<Origin>,
    /// The true literals in their order, and the place of each decision there.
    pub trail: Vec<Literal>,
    pub decisions: Vec<usize>,
    /// How much of the trail the groups have seen, and the clauses.
    seen: [usize; 2],
    groups: Vec<Vec<u32>>,
    groups_of: Vec<Vec<u32>>,
    clauses: Vec<u32>,
    /// For each literal, the clauses in which it is one of the first two.
    watches: Vec<Vec<Watch>>,
    /// Roughly the members, watches and literals that have been looked at.
    pub steps: u64,
}

impl State {
    pub fn new(variables: usize) -> Self {
        Self {
            values: vec![Value::Open; 2 * variables],
            origins: vec![Origin { level: 0, reason: Reason::Given }; variables],
            trail: Vec::new(),
            decisions: Vec::new(),
            seen: [0; 2],
            groups: Vec::new(),
            groups_of: vec![Vec::new(); variables],
            clauses: Vec::new(),
            watches: vec![Vec::new(); 2 * variables],
            steps: 0,
        }
    }

    /// The words of all clauses.
    pub fn words(&self) -> usize {
        self.clauses.len()
    }

    /// Before anything is propagated.
    pub fn add_group(&mut self, members: Vec<u32>) {
        let group = self.groups.len() as u32;
        members.iter().for_each(|&member| self.groups_of[member as usize].push(group));
        self.groups.push(members);
    }

    /// Adds a clause of two or more literals. `glue` is the number of their levels, or 0 if it must be kept.
    pub fn attach(&mut self, literals: &[Literal], glue: u32) -> u32 {
        let clause = self.clauses.len() as u32;
        self.clauses.extend([literals.len() as u32, glue, 0, 2]);
        self.clauses.extend(literals);
        self.watches[literals[0] as usize].push(Watch { blocker: literals[1], clause });
        self.watches[literals[1] as usize].push(Watch { blocker: literals[0], clause });
        clause
    }

    pub fn literals(&self, clause: u32) -> &[Literal] {
        &self.clauses[clause as usize + HEAD..][..self.clauses[clause as usize] as usize]
    }

    pub fn note_use(&mut self, clause: u32) {
        self.clauses[clause as usize + 2] = 1;
    }

    #[inline(always)]
    pub fn assign(&mut self, literal: Literal, reason: Reason) {
        self.values[literal as usize] = Value::True;
        self.values[literal as usize ^ 1] = Value::False;
        self.origins[variable(literal)] = Origin { level: self.decisions.len() as u32, reason };
        self.trail.push(literal);
    }

    /// Keeps only so many decisions, and shows `undone` each literal that is no longer true.
    pub fn back_to(&mut self, level: usize, mut undone: impl FnMut(Literal)) {
        let Some(&kept) = self.decisions.get(level) else { return };
        self.steps += (self.trail.len() - kept) as u64;
        for literal in self.trail.drain(kept..) {
            self.values[literal as usize] = Value::Open;
            self.values[literal as usize ^ 1] = Value::Open;
            undone(literal);
        }
        self.decisions.truncate(level);
        self.seen = [kept; 2];
    }

    /// Makes true all that follows. Groups come first, since their reasons are the shortest.
    pub fn propagate(&mut self) -> Option<Conflict> {
        loop {
            let kind = usize::from(self.seen[0] == self.trail.len());
            let literal = *self.trail.get(self.seen[kind])?;
            self.seen[kind] += 1;
            let conflict =
                if kind == 0 { self.exclude(literal) } else { self.falsify(literal ^ 1) };
            if conflict.is_some() {
                return conflict;
            }
        }
    }

    /// If a variable has become true, makes the others of its groups false.
    fn exclude(&mut self, literal: Literal) -> Option<Conflict> {
        if literal & 1 == 1 {
            return None;
        }
        for at in 0..self.groups_of[variable(literal)].len() {
            let group = self.groups_of[variable(literal)][at] as usize;
            self.steps += self.groups[group].len() as u64;
            for at in 0..self.groups[group].len() {
                let other = 2 * self.groups[group][at];
                match self.values[other as usize] {
                    Value::Open => self.assign(other ^ 1, Reason::Group(literal ^ 1)),
                    Value::True if other != literal => {
                        return Some(Conflict::Group([literal ^ 1, other ^ 1]));
                    }
                    _ => {}
                }
            }
        }
        None
    }

    /// Has each clause that watches a false literal watch another, or else imply its last.
    fn falsify(&mut self, literal: Literal) -> Option<Conflict> {
        let (mut watches, mut conflict) =
            (std::mem::take(&mut self.watches[literal as usize]), None);
        self.steps += 2 + watches.len() as u64;
        watches.retain_mut(|watch| {
            if conflict.is_some() || self.values[watch.blocker as usize] == Value::True {
                return true;
            }
            let length = self.clauses[watch.clause as usize] as usize;
            let words = &mut self.clauses[watch.clause as usize..][..HEAD + length];
            let (head, literals) = words.split_at_mut(HEAD);
            let other = literals[0] ^ literals[1] ^ literal;
            watch.blocker = other;
            if self.values[other as usize] == Value::True {
                return true;
            }
            (literals[0], literals[1]) = (other, literal);
            let is_usable = |&at: &usize| self.values[literals[at] as usize] != Value::False;
            let last = head[3] as usize;
            let found = (last..length).find(is_usable).or_else(|| (2..last).find(is_usable));
            self.steps += 4;
            match found {
                Some(at) => {
                    head[3] = at as u32;
                    literals.swap(1, at);
                    self.watches[literals[1] as usize].push(*watch);
                }
                None if self.values[other as usize] == Value::Open => {
                    self.assign(other, Reason::Clause(watch.clause));
                }
                None => conflict = Some(Conflict::Clause(watch.clause)),
            }
            found.is_none()
        });
        self.watches[literal as usize] = watches;
        conflict
    }

    /// Drops the worse half of the learnt clauses that have not proved their worth, and all that is settled.
    /// There must be no decision, and nothing left to propagate.
    pub fn reduce(&mut self) {
        let after = |&clause: &usize| Some(clause + HEAD + *self.clauses.get(clause)? as usize);
        let all = std::iter::successors(Some(0), after).take_while(|&at| at < self.clauses.len());
        let head =
            |clause: usize| <[u32; 3]>::try_from(&self.clauses[clause..][..3]).expect("it has 3");
        let (mut doubtful, mut kept): (Vec<_>, Vec<_>) = all.partition(|&clause| {
            let [_, glue, was_used] = head(clause);
            glue > if was_used == 1 { 6 } else { 2 }
        });
        doubtful.sort_by_key(|&clause| [1, 0].map(|field| head(clause)[field]));
        kept.extend(&doubtful[..doubtful.len() / 2]);
        kept.sort_unstable();
        let old = std::mem::take(&mut self.clauses);
        self.watches.iter_mut().for_each(Vec::clear);
        self.steps += (old.len() + self.watches.len()) as u64;
        let mut open = Vec::new();
        for clause in kept {
            let literals = &old[clause + HEAD..][..old[clause] as usize];
            if literals.iter().all(|&literal| self.values[literal as usize] != Value::True) {
                open.clear();
                open.extend(
                    literals.iter().filter(|&&own| self.values[own as usize] == Value::Open),
                );
                self.attach(&open, old[clause + 1]);
            }
        }
        for group in &mut self.groups {
            group.retain(|&member| self.values[2 * member as usize] == Value::Open);
        }
    }
}
