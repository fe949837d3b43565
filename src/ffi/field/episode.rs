//! Resets to new ground, for one field or for some of a batch.

use std::ptr;

use super::{
    batch::{talus_batch, with_batch},
    handle::talus_field,
    materials::talus_material,
    reserved,
    rows::rows_of,
    shapes::talus_pose,
};
use crate::{
    Result,
    ffi::{
        guard::{self, guard},
        pointers::{self, Growable},
        status::talus_status,
    },
    memory,
    soil::{BodyId, Episode, MAX_MATERIALS, Material},
};

/// What is new in an episode. A part whose count is 0 stays as it is. Fill it with `talus_episode_init`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_episode {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// 0.
    pub reserved: u32,
    /// It replaces the field's.
    pub seed: u64,
    /// Metres, or NaN for no data, x fastest. The ground is then as in a new field: all of the first material, with no
    /// bedrock.
    pub heights: *const f64,
    /// The number of the grid's samples, or 1 for level ground, or 0.
    pub height_count: usize,
    /// The index of each sample's material, x fastest. It needs `heights`.
    pub material_map: *const u8,
    /// The number of the grid's samples, or 0.
    pub material_map_count: usize,
    /// They replace the field's.
    pub materials: *const talus_material,
    /// The number of `materials`, which may differ from the field's only along with `heights`.
    pub material_count: usize,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers and pointers with no gaps.
unsafe impl Growable for talus_episode {
    const FIRST_SIZE: usize = 16 + 6 * size_of::<usize>();
}

impl Default for talus_episode {
    fn default() -> Self {
        Self {
            struct_size: 0,
            reserved: 0,
            seed: 0,
            heights: ptr::null(),
            height_count: 0,
            material_map: ptr::null(),
            material_map_count: 0,
            materials: ptr::null(),
            material_count: 0,
        }
    }
}

/// A host's episode, with the materials that have been copied from it.
struct Given<'a>(Episode<'a>, Vec<Material>);

impl Given<'_> {
    unsafe fn read(given: &talus_episode) -> Result<Self> {
        reserved("episode", given.reserved)?;
        let mut episode = Episode::new(given.seed);
        // SAFETY: the caller passes on the ABI's contract.
        let materials = unsafe {
            episode.heights = pointers::slice("heights", given.heights, given.height_count)?;
            episode.material_map = pointers::slice("material_map", given.material_map, given.material_map_count)?;
            pointers::read_structs("materials", given.materials, given.material_count, MAX_MATERIALS)?
        };
        Ok(Self(episode, memory::try_collect(materials.into_iter().map(talus_material::read))?))
    }

    fn episode(&self) -> Episode<'_> {
        Episode { materials: &self.1, ..self.0 }
    }
}

/// Fills the `size` bytes of `episode`, which is its `sizeof`, with a seed of 0 and nothing else new.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_episode_init(episode: *mut talus_episode, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("episode", episode, size) })
}

/// Like `talus_field_reset`, with new terrain or materials, which later resets then return to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_reset_to(field: *mut talus_field, episode: *const talus_episode) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| field.reset_to(&Given::read(&pointers::read_struct("episode", episode)?)?.episode()))
    }
}

/// Does what `talus_field_reset_to` does, in each field whose byte of `mask` is not 0, or in all if that is null.
/// `episodes` has one for each field. `poses` may be null, or has a row for each body of the batch, where it starts.
/// Of the other fields' episodes and poses, only `struct_size` matters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_batch_reset(
    batch: *const talus_batch,
    mask: *const u8,
    episodes: *const talus_episode,
    poses: *const talus_pose,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_batch(batch, |mut batch, bodies, count| {
            let mask = pointers::slice("mask", mask, rows_of(mask, count))?;
            let given = pointers::read_structs("episodes", episodes, count, count)?;
            let given = memory::try_collect(given.iter().enumerate().map(|(field, given)| {
                let read = (mask.get(field) != Some(&0)).then(|| Given::read(given));
                read.transpose().map_err(|error| error.in_episode(field))
            }))?;
            let episodes = memory::collect(given.iter().map(|given| given.as_ref().map(Given::episode)))?;
            let poses = pointers::slice("poses", poses, rows_of(poses, bodies.len()))?;
            let rows = bodies.iter().zip(poses).map(|(it, &pose)| (it.index(), BodyId(it.body), pose.into()));
            batch.reset(&episodes, &memory::collect(rows)?)
        })
    }
}
