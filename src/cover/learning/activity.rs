//! The variables by how often they were in recent conflicts, as in Moskewicz and others' Chaff.

/// What a conflict's weight is multiplied by at each later one.
const DECAY: f64 = 0.92;

/// The place of a variable that is not in the heap.
const OUT: u32 = u32::MAX;

/// A binary heap that knows the place of each variable. Its arithmetic is the same on every machine.
pub(super) struct Activity {
    scores: Vec<f64>,
    heap: Vec<u32>,
    places: Vec<u32>,
    /// The weight of the present conflict.
    step: f64,
}

impl Activity {
    pub fn new(variables: usize) -> Self {
        let all = || (0..variables as u32).collect();
        Self { scores: vec![0.0; variables], heap: all(), places: all(), step: 1.0 }
    }

    fn score_at(&self, place: usize) -> f64 {
        self.scores[self.heap[place] as usize]
    }

    fn put(&mut self, variable: u32, place: usize) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
    }

    fn rise(&mut self, variable: usize, mut place: usize) {
        while place > 0 && self.score_at((place - 1) / 2) < self.scores[variable] {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(variable as u32, place);
    }

    /// Makes a variable a candidate again.
    #[inline]
    pub fn restore(&mut self, variable: usize) {
        if self.places[variable] == OUT {
            self.heap.push(variable as u32);
            self.rise(variable, self.heap.len() - 1);
        }
    }

    pub fn bump(&mut self, variable: usize) {
        self.scores[variable] += self.step;
        if self.places[variable] != OUT {
            self.rise(variable, self.places[variable] as usize);
        }
    }

    pub fn decay(&mut self) {
        self.step /= DECAY;
        if self.step > 1e100 {
            self.scores.iter_mut().for_each(|score| *score *= 1e-100);
            self.step *= 1e-100;
        }
    }

    /// Takes out the most active candidate.
    pub fn pop(&mut self) -> Option<usize> {
        let (top, last) = (*self.heap.first()?, self.heap.pop()?);
        let (mut place, mut child) = (0, 1);
        while child < self.heap.len() {
            let other = (child + 1).min(self.heap.len() - 1);
            child = if self.score_at(other) > self.score_at(child) { other } else { child };
            if self.score_at(child) <= self.scores[last as usize] {
                break;
            }
            self.put(self.heap[child], place);
            (place, child) = (child, 2 * child + 1);
        }
        if last != top {
            self.put(last, place);
        }
        self.places[top as usize] = OUT;
        Some(top as usize)
    }
}
