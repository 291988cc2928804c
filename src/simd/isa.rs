//! The instruction sets by name, and which of them this CPU has.

use super::Simd;
use crate::{Error, Result};

/// A set of vector instructions. The answer never depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Isa {
    /// AVX-512 with VBMI, BITALG and GFNI: Ice Lake, Zen 4 and later.
    Avx512,
    /// Skylake's subset of AVX-512.
    Avx512bw,
    /// AVX2 with BMI2: Haswell, Zen and later.
    Avx2,
    /// The vector unit of every aarch64 CPU.
    Neon,
    /// Plain Rust, for any CPU.
    Portable,
}

/// Work that can be done with any back end.
pub(crate) trait WithSimd {
    type Output;
    fn call<S: Simd>(self, simd: S) -> Self::Output;
}

struct Nothing;

impl WithSimd for Nothing {
    type Output = ();
    fn call<S: Simd>(self, _: S) {}
}

impl Isa {
    /// Every instruction set, the fastest first.
    #[doc(hidden)]
    pub const ALL: [Self; 5] =
        [Self::Avx512, Self::Avx512bw, Self::Avx2, Self::Neon, Self::Portable];

    /// The fastest that this CPU has.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    /// Those that this CPU has, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|isa| isa.is_available())
    }

    /// The name that the command line uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx512bw => "avx512bw",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }

    /// Whether this CPU has it.
    pub fn is_available(self) -> bool {
        self.with(Nothing).is_some()
    }

    /// Itself if this CPU has it, and otherwise an error that names the alternatives.
    #[doc(hidden)]
    pub fn require(self) -> Result<Self> {
        self.run(Nothing).map(|()| self)
    }

    /// Does `work` with this back end, or fails as [`Isa::require`] does.
    pub(crate) fn run<W: WithSimd>(self, work: W) -> Result<W::Output> {
        self.with(work).ok_or_else(|| {
            let available: Vec<_> = Self::available().map(Self::name).collect();
            Error::Invalid(format!(
                "this CPU lacks the instruction set {self}; choose auto or one of: {}",
                available.join(", ")
            ))
        })
    }

    /// Does `work` with this back end, if the CPU has it.
    pub(crate) fn with<W: WithSimd>(self, work: W) -> Option<W::Output> {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => super::avx512::Avx512::<true>::new().map(|simd| work.call(simd)),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512bw => super::avx512::Avx512::<false>::new().map(|simd| work.call(simd)),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => super::avx2::Avx2::new().map(|simd| work.call(simd)),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => super::neon::Neon::new().map(|simd| work.call(simd)),
            Self::Portable => Some(work.call(super::portable::Portable)),
            _ => None,
        }
    }
}

impl std::fmt::Display for Isa {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}
