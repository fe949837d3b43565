//! A field as bytes, from which it continues bit for bit.

use glam::IVec2;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use super::{Field, Slot, bodies::MAX_BODIES, bodies_mut};
use crate::{
    Error, Result,
    error::in_range,
    memory,
    snapshot::{self, List},
    soil::{InstructionSet, Options, ground::saved::SavedGround},
};

/// Generic in the bodies, so that saving borrows them and restoring owns them.
#[derive(Serialize, Deserialize)]
struct Saved<Slots> {
    options: Options,
    random: Xoshiro256PlusPlus,
    iteration_credit: f64,
    pour_credit: f64,
    ground: SavedGround,
    slots: Slots,
    /// The tiles' corners and the rows of their columns that are waiting to be checked.
    #[serde(deserialize_with = "crate::snapshot::list")]
    restless: Vec<(IVec2, [u32; 32])>,
}

impl Field {
    /// The whole field as bytes, with a format version and a checksum. Their number follows the tiles touched.
    ///
    /// ```
    /// use talus::soil::{Field, InstructionSet, Options};
    ///
    /// let mut field = Field::new(&Options::new(4096, 4096, 0.05))?;
    /// field.pour([9.0, 9.0, 0.0], 0.1, 0)?;
    /// let mut copy = Field::restore(&field.save()?, InstructionSet::default())?;
    /// assert_eq!(copy.step(0.0)?, field.step(0.0)?);
    /// # Ok::<(), talus::Error>(())
    /// ```
    pub fn save(&self) -> Result<Vec<u8>> {
        let mut restless = memory::with_capacity(self.ground.lists.restless.len())?;
        let tiles = self.ground.lists.restless.iter().map(|&tile| &self.ground.tiles[tile as usize]);
        restless.extend(tiles.filter_map(|tile| Some((tile.corner, tile.cover.as_ref()?.restless))));
        restless.sort_unstable_by_key(|(corner, _)| (corner.y, corner.x));
        let falling = self.workshop.falling.iter().map(|(parcel, _)| *parcel);
        let saved = Saved {
            options: self.options.clone(),
            random: self.relaxer.random.clone(),
            iteration_credit: self.iteration_credit,
            pour_credit: self.pour_credit,
            ground: self.ground.save(self.layer_spots(), falling)?,
            slots: &self.slots,
            restless,
        };
        snapshot::seal(snapshot::Kind::Field, &saved)
    }

    /// The field that [`save`](Self::save) saved, using instructions no wider than `instruction_set`. Body ids stay
    /// valid. Every tile that is not flat counts as changed.
    pub fn restore(bytes: &[u8], instruction_set: InstructionSet) -> Result<Self> {
        Self::rebuild(snapshot::open(snapshot::Kind::Field, bytes)?, instruction_set).map_err(|error| match error {
            Error::InvalidArgument(why) => snapshot::bad(why),
            other => other,
        })
    }

    fn rebuild(saved: Saved<List<Slot>>, instruction_set: InstructionSet) -> Result<Self> {
        let mut field = Self::new(&Options { instruction_set, ..saved.options })?;
        field.relaxer.random = saved.random;
        field.iteration_credit = in_range("the iterations earned", saved.iteration_credit, -1.0..=1.0)?;
        field.pour_credit = in_range("the steps being poured", saved.pour_credit, -1.0..=1.0)?;
        in_range("the number of bodies", saved.slots.0.len(), 0..=MAX_BODIES)?;
        field.slots = saved.slots.0;
        field.ground.restore(saved.ground)?;
        for (slot, body) in bodies_mut(&mut field.slots) {
            body.revive(slot, &mut field.ground, &field.frame)?;
        }
        field.ground.check_room()?;
        saved.restless.into_iter().try_for_each(|(corner, rows)| field.ground.restore_restless(corner, rows))?;
        Ok(field)
    }
}
