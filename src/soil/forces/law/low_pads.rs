//! The pads of a body that are as low as the ground, turned into local axes.

use glam::{DVec2, DVec3};

use super::{ground::Surroundings, motion::Motion, pad::OVERHANG, sides::UPRIGHT};
use crate::{
    Result,
    soil::{
        base::{
            lanes::{LANES, Laned, laned},
            sets::each_bit,
        },
        shape::skin::{Patch, Skin},
    },
};

laned! {
    pub struct LowPad {
        pub arm: DVec3,
        pub normal: DVec3,
        /// From its middle to its lowest edge.
        pub half: f64,
    }
}

/// Which of the low pads to take.
#[derive(Clone, Copy)]
pub enum Facing {
    Any,
    Down,
    Level,
}

struct Group {
    pads: <LowPad as Laned>::Block,
    /// The index of its first pad, and for each [`Facing`] a bit for each lane.
    first: usize,
    lanes: [u32; 3],
}

#[derive(Default)]
pub struct LowPads {
    groups: Vec<Group>,
}

impl LowPads {
    pub fn clear(&mut self) {
        self.groups.clear();
    }

    #[rustfmt::skip]
    pub fn find(&mut self, skin: &Skin, around: &Surroundings, motion: &Motion) -> Result<()> {
        let (rotation, level) = (motion.rotation, around.highest + around.frame.unit.x + motion.margin - motion.position.z);
        let (up, groups) = (rotation.row(2), &mut self.groups);
        groups.clear();
        groups.try_reserve(skin.boxes.len())?;
        around.instructions.run(#[inline(always)] || {
            let (rotation, up, level) = (rotation, up, level);
            for (index, (patches, [middle, half])) in skin.patches.blocks().iter().zip(&skin.boxes).enumerate() {
                if up.dot(*middle) - up.abs().dot(*half) >= level {
                    continue;
                }
                let mut pads = LowPad::block(#[inline(always)] |lane| {
                    let Patch { point, normal, along, across } = Patch::get(patches, lane);
                    let half = DVec2::new(up.dot(along), up.dot(across)).length_squared().sqrt();
                    LowPad { arm: rotation * point, normal: rotation * normal, half }
                });
                // A loop this short is unrolled, and then vectorised only if its results are stored side by side.
                std::hint::black_box(&mut pads);
                let (first, [mut low, mut down, mut upright]) = (index * LANES, [0_u32; 3]);
                for lane in 0..LANES {
                    low |= u32::from(pads.arm.z.0[lane] < level) << lane;
                    down |= u32::from(pads.normal.z.0[lane] < -OVERHANG[0]) << lane;
                    upright |= u32::from(pads.normal.z.0[lane].abs() <= UPRIGHT[1]) << lane;
                }
                low &= (1 << (skin.pads.len() - first).min(LANES)) - 1;
                groups.push(Group { pads, first, lanes: [low, low & down, low & upright] });
            }
        });
        Ok(())
    }

    /// Hands `visit` each pad that is `facing` so, with its index, in their order.
    #[inline(always)]
    pub fn each(&self, facing: Facing, mut visit: impl FnMut(usize, LowPad) -> Result<()>) -> Result<()> {
        for group in &self.groups {
            for lane in each_bit(group.lanes[facing as usize]) {
                visit(group.first + lane, LowPad::get(&group.pads, lane % LANES))?;
            }
        }
        Ok(())
    }

    /// The least and the most of each coordinate of their arms.
    #[inline]
    pub fn extent(&self, facing: Facing) -> [DVec3; 2] {
        let (mut min, mut max) = (DVec3::MAX, DVec3::MIN);
        _ = self.each(facing, |_, pad| {
            (min, max) = (min.min(pad.arm), max.max(pad.arm));
            Ok(())
        });
        [min, max]
    }
}
