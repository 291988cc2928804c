//! Makes a kernel miscount, so that tests can show that the second route notices.

#[cfg(test)]
thread_local! {
    pub static IS_ON: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Whether a kernel is to go wrong on this data: on one word in a thousand, and the same ones every
/// time. Outside the tests it never is.
#[inline(always)]
pub fn strikes(_data: u64) -> bool {
    #[cfg(test)]
    return IS_ON.get() && super::Random::new(_data).below(1000) == 0;
    #[cfg(not(test))]
    false
}
