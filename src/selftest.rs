//! Checks of this build on this CPU against published values. Each puzzle has its own `checks`.

use crate::engine::Runner;
use crate::methods::{Methods, Setting};
use crate::{Isa, Result, Symmetry};

/// What a check found wrong, if anything.
pub(crate) type Fault = Result<Option<String>>;

/// One line of the report.
pub(crate) struct Check {
    pub name: String,
    pub run: Box<dyn Fn(&Runner) -> Fault>,
}

impl Check {
    pub fn new(name: impl Into<String>, run: impl Fn(&Runner) -> Fault + 'static) -> Self {
        Self { name: name.into(), run: Box::new(run) }
    }

    /// A check for each method of a table, with each symmetry and instruction set that it heeds.
    pub fn each<M: Methods>(
        puzzle: &str,
        run: fn(M, Symmetry, Isa, &Runner) -> Fault,
    ) -> Vec<Self> {
        let mut checks = Vec::new();
        for row in &M::TABLE[1..] {
            let (method, heeds) = (row.method, |setting| row.heeds.contains(&setting));
            for isa in Isa::available().filter(|&isa| heeds(Setting::Isa) || isa == Isa::Portable) {
                for symmetry in Symmetry::ALL {
                    let mut name = format!("{puzzle} {}", row.names[0]);
                    name.extend(heeds(Setting::Symmetry).then(|| format!(" {symmetry}")));
                    name.extend(heeds(Setting::Isa).then(|| format!(" {isa}")));
                    if heeds(Setting::Symmetry) || symmetry == Symmetry::Full {
                        checks.push(Self::new(name, move |runner| {
                            run(method, symmetry, isa, runner)
                        }));
                    }
                }
            }
        }
        checks
    }
}

/// Counts each named case, and describes the first that does not give its published value.
pub(crate) fn compare<C>(
    cases: impl IntoIterator<Item = (String, C, u128)>,
    count: impl Fn(C) -> Result<u128>,
) -> Fault {
    for (name, case, expected) in cases {
        let found = count(case)?;
        if found != expected {
            return Ok(Some(format!("{name} gave {found}, not {expected}")));
        }
    }
    Ok(None)
}

/// The cases of a sequence that starts at n = 0.
pub(crate) fn sequence(published: &[u128]) -> impl Iterator<Item = (String, u32, u128)> {
    (0..).zip(published).map(|(n, &count)| (format!("n = {n}"), n, count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_count_is_named() {
        let fault = compare(sequence(&[1, 1, 0, 0, 3]), crate::queens::count);
        assert_eq!(fault.unwrap().unwrap(), "n = 4 gave 2, not 3");
    }
}
