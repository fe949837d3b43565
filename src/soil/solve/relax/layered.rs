//! One iteration on the soil that lies on layers in the grid, and on the terrain that avalanches onto them.

use glam::IVec2;

use super::{
    dice::Dice,
    gate::Gate,
    grid::{Conditions, relax_place},
    pair::in_random_order,
    screen::{Suspect, screen},
};
use crate::{
    Result, memory,
    soil::{
        base::{NONE, options::Order},
        store::Store,
        terrain::{ActiveTile, Place, Spot},
    },
};

/// Memory that the iterations reuse.
#[derive(Default)]
pub struct Layered {
    tiles: Vec<ActiveTile>,
    suspects: Vec<Suspect>,
    spots: Vec<Spot>,
}

impl Layered {
    pub fn relax(&mut self, store: &mut Store, dice: &mut Dice, gate: Option<Gate>) -> Result<()> {
        let salt = dice.salt();
        let conditions = Conditions { lean: None, gate: gate.map(|gate| (gate, salt)) };
        store.work().take_active_tiles(&mut self.tiles)?;
        let done = match store.order() {
            Order::Shuffled => self.shuffle(store, dice, salt, conditions),
            Order::Sweep | Order::Multigrid => self.sweep(store, salt, conditions),
        };
        done.inspect_err(|_| self.tiles.iter().for_each(|tile| store.work().give_back_active_tile(tile)))
    }

    /// One colour of a chessboard goes first, so that no direction is favoured.
    fn sweep(&mut self, store: &mut Store, salt: u64, conditions: Conditions) -> Result<()> {
        if self.suspects.len() <= store.all_layers().len() {
            let none = Suspect { place: Place::terrain(Spot { cell: IVec2::ZERO, tile: NONE }), off: 0, onto: 0 };
            memory::refill(&mut self.suspects, none, 2 * store.all_layers().len() + 1)?;
        }
        for colour in [salt & 1, !salt & 1] {
            for tile in &self.tiles {
                for &Suspect { place, off, onto } in screen(store, tile, colour, &mut self.suspects) {
                    let (directions, key) = (store.directions(), place.spot.index() as u32);
                    if onto != 0 {
                        relax_onto(store, place.spot, onto.into(), salt)?;
                    }
                    relax_place(store, place, in_random_order(directions, off.into(), salt, key), conditions)?;
                }
            }
        }
        Ok(())
    }

    fn shuffle(&mut self, store: &mut Store, dice: &mut Dice, salt: u64, conditions: Conditions) -> Result<()> {
        self.spots.clear();
        for colour in [salt & 1, !salt & 1] {
            for tile in &self.tiles {
                let corner = store.tiles()[tile.id as usize].corner;
                let mut spots = tile.columns(colour).map(|at| Spot { cell: corner + at, tile: tile.id });
                spots.try_for_each(|spot| memory::push(&mut self.spots, spot))?;
            }
        }
        dice.shuffle(&mut self.spots);
        for &spot in &self.spots {
            let mut from = Place { spot, layer: store.first_layer(spot) };
            while let Some(&layer) = store.layer(from.layer) {
                if layer.soil > 0 {
                    relax_place(store, from, dice.directions(store.directions().len()), conditions)?;
                }
                from.layer = layer.next;
            }
        }
        Ok(())
    }
}

/// The part of the terrain's relaxation that vectors leave: soil that lands on a layer because none fits under it.
#[inline(never)]
fn relax_onto(store: &mut Store, spot: Spot, ways: u32, salt: u64) -> Result<()> {
    for way in in_random_order(store.directions(), ways, salt, spot.index() as u32) {
        let Some(from) = store.beside(spot, -way.offset) else { continue };
        relax_place(store, Place::terrain(from), [way].into_iter(), Conditions::default())?;
    }
    Ok(())
}
