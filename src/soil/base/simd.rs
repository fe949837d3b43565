//! Runs one shared loop with the widest vector instructions that the CPU has.

use std::sync::LazyLock;

/// A family of vector instructions. All give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum InstructionSet {
    /// What every CPU of the target has: SSE2 on x86-64, NEON on Arm.
    Baseline,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// 512-bit vectors on x86-64.
    #[default]
    Avx512,
}

/// Work whose `run`, and all that it calls in its loops, is `#[inline(always)]`, so that each set compiles its own copy.
pub(crate) trait Vectorised {
    type Output;
    fn run(self) -> Self::Output;
}

/// A closure that is called as `FnOnce` goes through a shim, which is not inlined.
impl<T, F: FnMut() -> T> Vectorised for F {
    type Output = T;

    #[inline(always)]
    fn run(mut self) -> T {
        self()
    }
}

/// Likewise, with its input and its output as arguments. Only then can the compiler always see that they do not overlap.
pub(crate) trait Transform<I: ?Sized, O> {
    type Output;
    fn run(self, input: &I, output: &mut O) -> Self::Output;
}

struct Plain<W>(W);

impl<W: Vectorised> Transform<(), ()> for Plain<W> {
    type Output = W::Output;

    #[inline(always)]
    fn run(self, (): &(), (): &mut ()) -> W::Output {
        self.0.run()
    }
}

impl InstructionSet {
    /// The widest set that this CPU has, no wider than `self`.
    #[inline]
    pub fn available(self) -> Self {
        static WIDEST: LazyLock<InstructionSet> = LazyLock::new(InstructionSet::widest);
        self.min(*WIDEST)
    }

    fn widest() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt");
            if avx2 && has!("avx512f") && has!("avx512vl") && has!("avx512bw") && has!("avx512dq") {
                return Self::Avx512;
            } else if avx2 {
                return Self::Avx2;
            }
        }
        Self::Baseline
    }

    #[inline(always)]
    pub(crate) fn run<W: Vectorised>(self, work: W) -> W::Output {
        self.run_on(&(), &mut (), Plain(work))
    }

    #[inline]
    #[allow(unsafe_code)]
    pub(crate) fn run_on<I: ?Sized, O, W: Transform<I, O>>(self, input: &I, output: &mut O, work: W) -> W::Output {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt")]
            fn avx2<I: ?Sized, O, W: Transform<I, O>>(input: &I, output: &mut O, work: W) -> W::Output {
                work.run(input, output)
            }
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,avx512f,avx512vl,avx512bw,avx512dq")]
            fn avx512<I: ?Sized, O, W: Transform<I, O>>(input: &I, output: &mut O, work: W) -> W::Output {
                work.run(input, output)
            }
            match self.available() {
                // SAFETY: `available` has found these features, and the ones that they imply, on this CPU.
                Self::Avx512 => return unsafe { avx512(input, output, work) },
                // SAFETY: as above.
                Self::Avx2 => return unsafe { avx2(input, output, work) },
                Self::Baseline => {}
            }
        }
        #[inline(never)]
        fn baseline<I: ?Sized, O, W: Transform<I, O>>(input: &I, output: &mut O, work: W) -> W::Output {
            work.run(input, output)
        }
        baseline(input, output, work)
    }
}

/// Keeps the compiler from vectorising a loop across its rows, which it does with gathers, ten times slower.
#[inline(always)]
pub(crate) fn row_by_row() {
    std::hint::black_box(());
}
