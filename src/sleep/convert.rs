//! Converts between a controller's live types and those of its snapshot.

use serde::{Serialize, Serializer};

use super::{
    Options, Policy, Stats, UpAxis, format1,
    roster::{Record, State},
};

/// Converts a type to and from its namesake in `format1`. Every member must be named, so a live type that grows stops
/// compiling here until someone decides how the new member is saved, and what it is in an older snapshot.
/// What follows `later` is saved by a later format, and has the given value in format 1.
macro_rules! both_ways {
    (struct $name:ident { $($field:ident),+ } later { $($later:ident: $value:expr),+ }) => {
        both_ways!(struct $name => format1::$name { $($field),+ });
        impl From<format1::$name> for $name {
            fn from(value: format1::$name) -> Self {
                Self { $($field: value.$field.into(),)+ $($later: $value),+ }
            }
        }
    };
    ($kind:tt $name:ident $members:tt) => {
        both_ways!($kind $name => format1::$name $members);
        both_ways!($kind format1::$name => $name $members);
    };
    (struct $from:ty => $to:ty { $($field:ident),+ $(,)? }) => {
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                Self { $($field: value.$field.into()),+ }
            }
        }
    };
    (enum $from:ty => $to:ty { $($variant:ident),+ $(,)? }) => {
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                match value {
                    $(<$from>::$variant => Self::$variant),+
                }
            }
        }
    };
}

both_ways!(
    enum Policy {
        Radius,
        Quiet,
        WakeOnce,
    }
);
both_ways!(
    enum UpAxis {
        X,
        Y,
        Z,
    }
);
both_ways!(
    enum State {
        Fixed,
        Awake,
        Asleep,
        Waking,
    }
);
both_ways!(struct Record { position, radius, climb, quiet_updates, state } later { undermined: false });
both_ways!(struct Options {
    policy, halo, speed_threshold, angular_speed_threshold, quiet_steps, extra_wake_distance, keep_above_z, up_axis,
    wake_upward, wedge_angle, wedge_lean, impact_speed, support_shift, guard_mid_air, contact_margin
} later { period: [0.0; 3], guard_apex: false, batch_updates: 1 });
both_ways!(struct Stats {
    updates, wake_transitions, sleep_transitions, impact_wakes, support_wakes, last_wakes, last_sleeps, mean_awake_share
});

/// Live records that are converted one at a time as they are written.
pub(super) struct RecordsAsFormat1<'a>(pub &'a [Record]);

impl Serialize for RecordsAsFormat1<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|&record| format1::Record::from(record)))
    }
}
