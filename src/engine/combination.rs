//! Several problems run as one, whose answer is a weighted sum of theirs over a divisor.
//!
//! Burnside's lemma has this shape. Being one problem, it has one plan and one progress bar.

use std::any::Any;

use super::progress::total_cost;
use super::{
    Context, Finished, Plan, Probe, Problem, Staged, Tally, Team, Teamwork, UnitSum, layout,
};
use crate::{BigUint, Error, Result};

/// A part's scratch value, whose type only that part knows. It is made on first use.
type AnyScratch = Option<Box<dyn Any + Send>>;

/// What a combination counts in.
pub(crate) trait Number: Tally + Into<BigUint> + TryFrom<BigUint> + 'static {}
impl Number for u128 {}
impl Number for BigUint {}

/// The tally of a part, which is one number.
pub(crate) trait Term<T>: Tally {
    fn number(self) -> T;
    fn of(number: T) -> Result<Self>;
}

impl Term<u128> for u128 {
    fn number(self) -> u128 {
        self
    }

    fn of(number: u128) -> Result<Self> {
        Ok(number)
    }
}

impl<N: Number> Term<BigUint> for Vec<N>
where
    Self: Tally,
{
    fn number(self) -> BigUint {
        self.into_iter().map(Into::into).sum()
    }

    fn of(number: BigUint) -> Result<Self> {
        Ok(vec![number.try_into().map_err(|_| Error::Overflow)?])
    }
}

type Finish<'a, T> = &'a mut dyn FnMut(Finished<T>) -> Result<()>;

/// A [`Problem`] without the types of its tally and its scratch value.
trait Counter<T>: layout::Layout + Send {
    fn count(&self, piece: u64, unit: u64, slot: &mut AnyScratch, _: &Context) -> Result<T>;
    fn recount(&self, piece: u64, unit: u64, _: &Context) -> Option<Result<T>>;
    fn guess(&self, piece: u64, seed: u64, slot: &mut AnyScratch, _: &Context) -> Result<Probe>;
    fn guess_whole(&self, seed: u64, slot: &mut AnyScratch, _: &Context) -> Option<Result<Probe>>;
    fn in_stages(&self, pieces: &[u64], team: &Team, finish: Finish<T>) -> Result<()>;
    fn together(&self, piece: u64, team: &Team) -> Option<Result<UnitSum<T>>>;
    fn answer(&self, total: T) -> Result<T>;
}

impl<T: Number, P: Problem<Tally: Term<T>, Scratch: 'static> + Send> Counter<T> for P {
    fn count(&self, piece: u64, unit: u64, slot: &mut AnyScratch, run: &Context) -> Result<T> {
        self.unit(piece, unit, scratch_in(slot, self), run).map(Term::number)
    }

    fn recount(&self, piece: u64, unit: u64, run: &Context) -> Option<Result<T>> {
        Some(self.recompute(piece, unit, run)?.map(Term::number))
    }

    fn guess(&self, piece: u64, seed: u64, slot: &mut AnyScratch, run: &Context) -> Result<Probe> {
        self.probe(piece, seed, scratch_in(slot, self), run)
    }

    fn guess_whole(&self, seed: u64, own: &mut AnyScratch, run: &Context) -> Option<Result<Probe>> {
        self.probe_whole(seed, scratch_in(own, self), run)
    }

    fn in_stages(&self, pieces: &[u64], team: &Team, finish: Finish<T>) -> Result<()> {
        let stages = self.staged().expect("every part is staged");
        stages.run(pieces, team, &mut |finished| finish(finished.map(Term::number)))
    }

    fn together(&self, piece: u64, team: &Team) -> Option<Result<UnitSum<T>>> {
        Some(self.teamwork()?.piece(piece, team)?.map(|sum| sum.map(Term::number)))
    }

    fn answer(&self, total: T) -> Result<T> {
        self.finish(Term::of(total)?).map(Term::number)
    }
}

fn scratch_in<'a, P: Problem<Scratch: 'static>>(
    slot: &'a mut AnyScratch,
    problem: &P,
) -> &'a mut P::Scratch {
    let scratch = slot.get_or_insert_with(|| Box::new(problem.scratch()));
    scratch.downcast_mut().expect("each part has its own slot")
}

/// The tally in which only the part at `index` has a count.
fn only<T: Tally>(index: usize, count: T) -> Vec<T> {
    std::iter::repeat_n(T::zero(), index).chain([count]).collect()
}

/// One term of a [`Combination`].
pub(crate) struct Part<T = u128> {
    counter: Box<dyn Counter<T>>,
    plan: Plan,
    multiplier: u128,
    cost_scale: f64,
}

impl<T: Number> Part<T> {
    /// The answer of `problem`, once.
    pub fn new(problem: impl Problem<Tally: Term<T>, Scratch: 'static> + Send + 'static) -> Self {
        Self { plan: problem.plan(), counter: Box::new(problem), multiplier: 1, cost_scale: 1.0 }
    }

    /// Takes the answer `multiplier` times.
    pub fn times(self, multiplier: u128) -> Self {
        Self { multiplier, ..self }
    }

    /// Makes the costs of the pieces add up to `share`, since each problem has a scale of its own.
    pub fn share_of_time(self, share: f64) -> Self {
        let total = total_cost(self.plan.pieces, &|piece| self.counter.cost(piece));
        Self { cost_scale: if total > 0.0 { share / total } else { 0.0 }, ..self }
    }
}

/// The pieces of several parts, end to end.
///
/// The tally keeps the parts apart, because each has its own last step. The finished tally has one
/// entry, the answer.
pub(crate) struct Combination<T = u128> {
    parts: Vec<Part<T>>,
    divisor: u128,
    tiny: bool,
}

impl<T: Number> Combination<T> {
    /// The sum of `parts`, which `divisor` must divide.
    pub fn new(parts: Vec<Part<T>>, divisor: u128) -> Self {
        Self { parts, divisor, tiny: false }
    }

    /// Sets what [`Problem::is_tiny`] says.
    pub fn tiny(self, tiny: bool) -> Self {
        Self { tiny, ..self }
    }

    /// The index of the part that holds a piece, and the piece's number within it.
    fn locate(&self, mut piece: u64) -> (usize, u64) {
        let mut index = 0;
        while piece >= self.parts[index].plan.pieces {
            piece -= self.parts[index].plan.pieces;
            index += 1;
        }
        (index, piece)
    }
}

impl<T: Number> Staged<Vec<T>> for Combination<T>
where
    Vec<T>: Tally,
{
    fn seconds(&self) -> Option<f64> {
        self.parts.iter().map(|part| part.counter.staged_seconds()).sum()
    }

    fn is_indivisible(&self) -> bool {
        self.parts.iter().any(|part| part.plan.pieces > 1 && part.counter.is_indivisible())
    }

    fn run(
        &self,
        pieces: &[u64],
        team: &Team,
        finish: &mut dyn FnMut(Finished<Vec<T>>) -> Result<()>,
    ) -> Result<()> {
        for run in pieces.chunk_by(|&a, &b| self.locate(a).0 == self.locate(b).0) {
            let (index, first) = self.locate(run[0]);
            let offset = run[0] - first;
            let own = Vec::from_iter(run.iter().map(|piece| piece - offset));
            team.begin(run.iter().map(|&piece| self.cost(piece)).sum());
            self.parts[index].counter.in_stages(&own, team, &mut |mut finished| {
                finished.piece += offset;
                finish(finished.map(|count| only(index, count)))
            })?;
        }
        Ok(())
    }
}

impl<T: Number> Teamwork<Vec<T>> for Combination<T> {
    fn wanted_bytes(&self) -> u64 {
        self.parts.iter().filter_map(|part| part.counter.wanted_team_bytes()).max().unwrap_or(0)
    }

    fn piece(&self, piece: u64, team: &Team) -> Option<Result<UnitSum<Vec<T>>>> {
        let (index, piece) = self.locate(piece);
        let sum = self.parts[index].counter.together(piece, team)?;
        Some(sum.map(|sum| sum.map(|count| only(index, count))))
    }
}

// A method that is left to its default would hide that of the parts.
#[deny(clippy::missing_trait_methods)]
impl<T: Number> Problem for Combination<T>
where
    Vec<T>: Tally,
{
    type Tally = Vec<T>;
    type Scratch = Vec<AnyScratch>;

    fn plan(&self) -> Plan {
        if let ([only @ Part { multiplier: 1, .. }], 1) = (&self.parts[..], self.divisor) {
            return only.plan.clone();
        }
        let term = |Part { plan, multiplier, .. }: &Part<T>| format!("{multiplier}*{plan}");
        let terms: Vec<_> = self.parts.iter().map(term).collect();
        let pieces = self.parts.iter().map(|part| part.plan.pieces).sum();
        Plan::new(format!("({})/{}", terms.join("+"), self.divisor), 1, pieces)
    }

    fn is_tiny(&self) -> bool {
        self.tiny
    }

    fn units(&self, piece: u64) -> u64 {
        let (index, piece) = self.locate(piece);
        self.parts[index].counter.units(piece)
    }

    fn shares_pieces(&self) -> bool {
        self.parts.iter().any(|part| part.counter.shares_pieces())
    }

    fn parts(&self, piece: u64) -> u64 {
        let (index, piece) = self.locate(piece);
        self.parts[index].counter.parts(piece)
    }

    /// Beside a part that is not staged, the others are computed unit by unit too.
    fn staged(&self) -> Option<&dyn Staged<Vec<T>>> {
        let mut parts = self.parts.iter().filter(|part| part.plan.pieces > 0).peekable();
        (parts.peek().is_some() && parts.all(|part| part.counter.is_staged())).then_some(self)
    }

    /// The pieces of the other parts are then computed by one thread of each team.
    fn teamwork(&self) -> Option<&dyn Teamwork<Vec<T>>> {
        self.parts.iter().any(|part| part.counter.wanted_team_bytes().is_some()).then_some(self)
    }

    fn shared_bytes(&self) -> u64 {
        self.parts.iter().map(|part| part.counter.shared_bytes()).fold(0, u64::saturating_add)
    }

    fn is_plain_sum(&self) -> bool {
        false
    }

    fn cost(&self, piece: u64) -> f64 {
        let (index, piece) = self.locate(piece);
        self.parts[index].counter.cost(piece) * self.parts[index].cost_scale
    }

    fn scratch(&self) -> Self::Scratch {
        self.parts.iter().map(|_| None).collect()
    }

    fn unit(
        &self,
        piece: u64,
        unit: u64,
        scratch: &mut Self::Scratch,
        context: &Context,
    ) -> Result<Vec<T>> {
        let (index, piece) = self.locate(piece);
        let count = self.parts[index].counter.count(piece, unit, &mut scratch[index], context)?;
        Ok(only(index, count))
    }

    fn recompute(&self, piece: u64, unit: u64, context: &Context) -> Option<Result<Vec<T>>> {
        let (index, piece) = self.locate(piece);
        let count = self.parts[index].counter.recount(piece, unit, context)?;
        Some(count.map(|count| only(index, count)))
    }

    fn probe(
        &self,
        piece: u64,
        seed: u64,
        scratch: &mut Self::Scratch,
        context: &Context,
    ) -> Result<Probe> {
        let (index, piece) = self.locate(piece);
        let part = &self.parts[index];
        let probe = part.counter.guess(piece, seed, &mut scratch[index], context)?;
        Ok(Probe { count: probe.count * part.multiplier as f64 / self.divisor as f64, ..probe })
    }

    fn probe_whole(
        &self,
        seed: u64,
        own: &mut Self::Scratch,
        run: &Context,
    ) -> Option<Result<Probe>> {
        let mut whole = Probe::default();
        for (part, own) in self.parts.iter().zip(own) {
            let probe = match part.counter.guess_whole(seed, own, run)? {
                Ok(probe) => probe,
                failure => return Some(failure),
            };
            whole.count += probe.count * part.multiplier as f64 / self.divisor as f64;
            whole.seconds += probe.seconds;
            whole.bytes = whole.bytes.max(probe.bytes);
        }
        Some(Ok(whole))
    }

    fn finish(&self, totals: Vec<T>) -> Result<Vec<T>> {
        let (mut sum, divisor) = (BigUint::ZERO, self.divisor);
        for (index, part) in self.parts.iter().enumerate() {
            let answer = part.counter.answer(totals.get(index).cloned().unwrap_or(T::zero()))?;
            sum += answer.into() * part.multiplier;
        }
        if &sum % divisor != BigUint::ZERO {
            return Err(Error::Inconsistent(format!("{sum} should be a multiple of {divisor}")));
        }
        Ok(vec![(sum / divisor).try_into().map_err(|_| Error::Overflow)?])
    }
}
