//! One table for each puzzle says what its methods are called and which settings they heed. The
//! command's flags, `bench` and `selftest` all read it. Builders take those settings through `setters!`.

/// A setting that makes a difference to some methods only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Symmetry,
    Isa,
    Prune,
    SplitDepth,
    /// Whether nodes are counted.
    Stats,
}

/// One row of such a table.
#[derive(Clone, Copy, Debug)]
pub struct Row<M> {
    pub method: M,
    /// Its name, and then other spellings.
    pub names: &'static [&'static str],
    pub heeds: &'static [Setting],
}

#[doc(hidden)]
pub trait Methods: Copy + PartialEq + Send + Sync + 'static {
    /// The default first, and then the fastest.
    const TABLE: &[Row<Self>];

    fn row(self) -> &'static Row<Self> {
        Self::TABLE.iter().find(|row| row.method == self).expect("every method has a row")
    }

    fn named(name: &str) -> Option<Self> {
        Self::TABLE.iter().find(|row| row.names.contains(&name)).map(|row| row.method)
    }

    fn heeds(self, setting: Setting) -> bool {
        self.row().heeds.contains(&setting)
    }
}

/// Gives an enum its table, and from that `name` and `Display`.
macro_rules! methods {
    ($type:ty { $($variant:ident $names:tt heeds [$($setting:ident),*],)* }) => {
        impl $crate::methods::Methods for $type {
            const TABLE: &[$crate::methods::Row<Self>] = &[$($crate::methods::Row {
                method: Self::$variant,
                names: &$names,
                heeds: &[$($crate::methods::Setting::$setting),*],
            }),*];
        }

        impl $type {
            /// The name that the command line uses.
            pub fn name(self) -> &'static str {
                $crate::methods::Methods::row(self).names[0]
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str(self.name())
            }
        }
    };
}
pub(crate) use methods;

/// A builder's methods that each keep their argument in the field after `=>`, which may be an `Option`.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($argument:ident: $type:ty) => $($field:ident).+;)*) => {$(
        $(#[$doc])*
        pub fn $name(mut self, $argument: $type) -> Self {
            self.$($field).+ = $argument.into();
            self
        }
    )*};
}
pub(crate) use setters;
