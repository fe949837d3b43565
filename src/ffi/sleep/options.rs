//! The controller's options in C.

use crate::{
    Result,
    error::{in_range, invalid},
    ffi::{
        guard::guard,
        pointers::{self, Growable, StructOut},
        status::talus_status,
    },
    sleep::{Options, Policy, UpAxis},
};

/// A grain sleeps as soon as it is out of every reach, even if it moves.
pub const TALUS_SLEEP_POLICY_RADIUS: u32 = 0;
/// A grain sleeps after `quiet_steps` quiet updates in a row, out of every reach.
pub const TALUS_SLEEP_POLICY_QUIET: u32 = 1;
/// An update puts no grain to sleep, and the reach grows by `extra_wake_distance`.
pub const TALUS_SLEEP_POLICY_WAKE_ONCE: u32 = 2;

/// Gravity pulls along -x.
///
/// Beware that a field's `TALUS_UP_Z` is also 0, so as a sleep axis it means X.
pub const TALUS_SLEEP_UP_X: u32 = 0;
/// Gravity pulls along -y.
pub const TALUS_SLEEP_UP_Y: u32 = 1;
/// Gravity pulls along -z.
///
/// This is the sleep axis for a field whose `up` is `TALUS_UP_Z`.
pub const TALUS_SLEEP_UP_Z: u32 = 2;

/// A sleep controller's settings. Start from `talus_sleep_options_init`, or from its `_accurate` or `_specified` form.
/// Numbers are finite and, but for `keep_above_z`, not negative. Switches are 0 or 1.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_sleep_options {
    /// The struct's sizeof.
    pub struct_size: u32,
    /// A `TALUS_SLEEP_POLICY_`: when a grain sleeps. Default `TALUS_SLEEP_POLICY_QUIET`.
    pub policy: u32,
    /// Metres added round each wake volume. Less is faster and less accurate. Default 0.35.
    pub halo: f64,
    /// A quiet grain moves slower than this, in m/s. Default 0.02.
    pub speed_threshold: f64,
    /// A quiet grain spins slower than this, in rad/s. Default 2.
    pub angular_speed_threshold: f64,
    /// Metres added to the halo under `TALUS_SLEEP_POLICY_WAKE_ONCE`. Default 0.08.
    pub extra_wake_distance: f64,
    /// Grains whose centre is at or above this height, along `up_axis`, stay awake.
    ///
    /// It needs `has_keep_above_z`.
    pub keep_above_z: f64,
    /// Switches `keep_above_z` on. Default 0.
    pub has_keep_above_z: u32,
    /// Quiet updates in a row before a grain sleeps under `TALUS_SLEEP_POLICY_QUIET`. 0 acts as 1. Default 20.
    pub quiet_steps: u32,
    /// A `TALUS_SLEEP_UP_`: the vertical axis. Default `TALUS_SLEEP_UP_Z`.
    ///
    /// Never give it `TALUS_UP_Z` or a field's `up`: that Z is 0, which here means X, and is not refused. In C++, use
    /// `talus::setUpAxis`.
    pub up_axis: u32,
    /// 1 to extend each reach up to the surface, so that frozen grains form no lid over a buried object. Default 1.
    pub wake_upward: u32,
    /// With `wake_upward`, how far the extension opens on every side, in radians from the vertical, up to 1.4.
    /// Default 0.6.
    pub wedge_angle: f64,
    /// With `wake_upward`, how far the extension also stretches along the volume's velocity, in radians, up to 1.4.
    pub wedge_lean: f64,
    /// An awake grain that closes on a sleeper faster than this, in m/s, wakes it. Needs radii. Default 0, off.
    pub impact_speed: f64,
    /// An awake grain that has moved this many radii wakes the sleepers that leant on it. Needs radii. Default 0, off.
    pub support_shift: f64,
    /// Two grains touch when their gap is at most this share of their summed radii, up to 1. Default 0.1.
    pub contact_margin: f64,
    /// 1 to freeze only grains that are quiet and held up, under every policy. Needs radii. Default 0.
    pub guard_mid_air: u32,
    /// Must be 0.
    pub reserved: u32,
    /// The length of a periodic box along each axis, in metres, or 0 where it does not repeat. Reaches and guards wrap
    /// round it, wherever it starts. Default 0.
    pub period: [f64; 3],
    /// 1 to keep a grain awake under `TALUS_SLEEP_POLICY_QUIET` if it is slow only because it is at the top of its
    /// flight. Default 1.
    pub guard_apex: u32,
    /// Once the sleepers have changed, they next change this many updates later at the soonest, unless a volume or a
    /// removal cannot wait. Each change wakes ahead for that long. From 0, which acts as 1, to 1,000. Default 1.
    pub batch_updates: u32,
}

// SAFETY: it is `repr(C)`, starts with its size, and holds only numbers with no padding between them.
unsafe impl Growable for talus_sleep_options {
    const FIRST_SIZE: usize = 112;
}

impl Default for talus_sleep_options {
    fn default() -> Self {
        Options::default().into()
    }
}

impl From<Options> for talus_sleep_options {
    fn from(options: Options) -> Self {
        Self {
            struct_size: size_of::<Self>() as u32,
            policy: options.policy as u32,
            halo: options.halo,
            speed_threshold: options.speed_threshold,
            angular_speed_threshold: options.angular_speed_threshold,
            extra_wake_distance: options.extra_wake_distance,
            keep_above_z: options.keep_above_z.unwrap_or_default(),
            has_keep_above_z: options.keep_above_z.is_some().into(),
            quiet_steps: options.quiet_steps,
            up_axis: options.up_axis as u32,
            wake_upward: options.wake_upward.into(),
            wedge_angle: options.wedge_angle,
            wedge_lean: options.wedge_lean,
            impact_speed: options.impact_speed,
            support_shift: options.support_shift,
            contact_margin: options.contact_margin,
            guard_mid_air: options.guard_mid_air.into(),
            reserved: 0,
            period: options.period,
            guard_apex: options.guard_apex.into(),
            batch_updates: options.batch_updates,
        }
    }
}

/// The choice that a C enum's value stands for.
pub(super) fn choose<T: Copy>(field: &str, value: u32, prefix: &str, choices: &[T]) -> Result<T> {
    choices.get(value as usize).copied().ok_or_else(|| invalid(field, value, format_args!("be a {prefix} value")))
}

impl talus_sleep_options {
    pub(in crate::ffi) fn to_options(self) -> Result<Options> {
        let switch = |field: &str, value: u32| in_range(field, value, 0..=1).map(|value| value == 1);
        in_range("reserved", self.reserved, 0..=0)?;
        let policies = [Policy::Radius, Policy::Quiet, Policy::WakeOnce];
        Ok(Options {
            policy: choose("policy", self.policy, "TALUS_SLEEP_POLICY_", &policies)?,
            halo: self.halo,
            speed_threshold: self.speed_threshold,
            angular_speed_threshold: self.angular_speed_threshold,
            quiet_steps: self.quiet_steps,
            extra_wake_distance: self.extra_wake_distance,
            keep_above_z: switch("has_keep_above_z", self.has_keep_above_z)?.then_some(self.keep_above_z),
            up_axis: choose("up_axis", self.up_axis, "TALUS_SLEEP_UP_", &[UpAxis::X, UpAxis::Y, UpAxis::Z])?,
            wake_upward: switch("wake_upward", self.wake_upward)?,
            wedge_angle: self.wedge_angle,
            wedge_lean: self.wedge_lean,
            impact_speed: self.impact_speed,
            support_shift: self.support_shift,
            guard_mid_air: switch("guard_mid_air", self.guard_mid_air)?,
            contact_margin: self.contact_margin,
            period: self.period,
            guard_apex: switch("guard_apex", self.guard_apex)?,
            batch_updates: self.batch_updates,
        })
    }
}

/// Fills `options` with the defaults. `size` is the caller's `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_options_init(options: *mut talus_sleep_options, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("options", options, size) })
}

/// Fills `options` with the preset for digging and avalanches: a leaning wedge, every guard, and batches. It needs radii.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_options_init_accurate(
    options: *mut talus_sleep_options,
    size: usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { init_as(options, size, Options::accurate()) })
}

/// Fills `options` as RaiSim's controller behaves: a reach is the bare volume with its halo. Frozen grains then roof in
/// a buried object, and push on it too hard.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_options_init_specified(
    options: *mut talus_sleep_options,
    size: usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { init_as(options, size, Options::specified()) })
}

/// # Safety
/// `options` is null, or `size` bytes may be written there.
unsafe fn init_as(options: *mut talus_sleep_options, size: usize, values: Options) -> Result<()> {
    // SAFETY: the caller's promise, and the first call sets the size that the second reads.
    unsafe {
        pointers::init_struct("options", options, size)?;
        StructOut::new("options", options).map(|out| out.write(values.into()))
    }
}
