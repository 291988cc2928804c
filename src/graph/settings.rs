//! How paths are counted, for any graph and for the knight.

use super::search::Options;
use super::sweep::Prefixes;
use crate::engine::Definition;
use crate::methods::{Methods, methods};
use crate::record::Record;
use crate::{Isa, Symmetry};

/// A way to count. The answer never depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Theory where it proves that there is no solution, and otherwise the faster method. A count that
    /// neither can finish in a day of one core is refused before any work.
    #[default]
    Auto,
    /// Depth-first search, which visits every solution.
    Search,
    /// The frontier sweep, which counts solutions without visiting each.
    Frontier,
}

methods!(Method {
    Auto ["auto"] heeds [Symmetry, Isa, Prune, SplitDepth, Stats],
    Frontier ["frontier"] heeds [Symmetry, Isa],
    Search ["search"] heeds [Symmetry, Prune, SplitDepth, Stats],
});

impl Method {
    /// Itself, or for [`Method::Auto`] the method that began a checkpoint with this plan.
    pub(crate) fn resuming(self, plan: &str) -> Self {
        // The first term of a combination is the count itself.
        let first = plan.split('+').next().unwrap_or_default();
        match self {
            Self::Auto if first.contains("-search") => Self::Search,
            Self::Auto if first.contains("-slices") => Self::Frontier,
            _ => self,
        }
    }
}

/// What a job is made for, which decides what `auto` may refuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To be estimated, or counted elsewhere.
    Plan,
    /// To be counted here, in shards or with a checkpoint.
    Save,
    /// To be counted here in one go.
    Count,
}

/// The answer never depends on them.
#[derive(Clone, Debug)]
pub struct Settings {
    pub(crate) method: Method,
    pub(crate) isa: Isa,
    pub(crate) options: Options,
    /// What a sweep shares its first rows with.
    pub(crate) prefixes: Option<Prefixes>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { method: Method::Auto, isa: Isa::best(), options: Options::default(), prefixes: None }
    }
}

impl Settings {
    /// The last are the symmetry, whether to prune, the split depth, and whether to measure the search.
    pub fn new(
        method: Method,
        isa: Isa,
        (symmetry, prune, split_depth, count_work): (Symmetry, bool, Option<u32>, bool),
    ) -> Self {
        Self {
            method,
            isa,
            options: Options { symmetry, prune, split_depth, count_work },
            prefixes: None,
        }
    }

    /// Adds to a definition those that shape the plan of `method`. Theory has none.
    pub(crate) fn define(&self, definition: Definition, method: Option<Method>) -> Definition {
        let is_search = method == Some(Method::Search);
        definition
            .with("method", method)
            .with("symmetry", method.map(|_| self.options.symmetry))
            .switch("no-prune", is_search && !self.options.prune)
            .with("split-depth", self.options.split_depth.filter(|_| is_search))
    }

    /// Those that [`Settings::define`] has written.
    pub(crate) fn of(definition: &Definition) -> Self {
        let symmetry = definition.word("symmetry").and_then(Symmetry::named).unwrap_or_default();
        let method = definition.word("method").and_then(Method::named).unwrap_or_default();
        Self::new(
            method,
            definition.isa,
            (symmetry, !definition.has("no-prune"), definition.value("split-depth"), false),
        )
    }

    /// The fields that say how `method` counts.
    pub(crate) fn record(&self, method: Option<Method>) -> Record {
        Record::default()
            .with("method", method.map_or("theory", Method::name))
            .with_optional("symmetry", method.map(|_| self.options.symmetry.name()))
            .with_optional("isa", (method == Some(Method::Frontier)).then(|| self.isa.name()))
    }
}

/// The methods of a builder whose field `settings` holds these. [`Method`] and [`Settings`] must be in scope.
macro_rules! method_setters {
    () => {
        $crate::methods::setters! {
            /// Counts by this method.
            method(method: Method) => settings.method;
            /// Saves work by these symmetries.
            symmetry(symmetry: $crate::Symmetry) => settings.options.symmetry;
            /// Runs the sweep on this instruction set instead of the best. The CPU must have it.
            isa(isa: $crate::Isa) => settings.isa;
            /// Whether the search leaves hopeless paths early, as it does by default.
            prune(prune: bool) => settings.options.prune;
            /// Makes one unit of the search from each path of this many moves.
            split_depth(moves: u32) => settings.options.split_depth;
            /// Measures the search in [`Outcome::work`](crate::engine::Outcome::work), which slows it somewhat.
            stats(stats: bool) => settings.options.count_work;
            /// All of those at once.
            #[doc(hidden)]
            by(settings: Settings) => settings;
        }

        /// Has the method `Auto` count by the one that began a checkpoint with this plan. Any other name changes nothing.
        pub fn resuming(self, plan: &str) -> Self {
            let method = self.settings.method.resuming(plan);
            self.method(method)
        }

        /// Shares the sweep's first rows with the other boards of a range.
        pub(crate) fn sharing(mut self, prefixes: &$crate::graph::sweep::Prefixes) -> Self {
            self.settings.prefixes = Some(prefixes.clone());
            self
        }
    };
}
pub(crate) use method_setters;
