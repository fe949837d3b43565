//! Starts an episode in new ground.

use super::{Field, heights::Write};
use crate::{
    Result,
    error::invalid,
    memory,
    soil::{
        base::{
            frame::Pose,
            material::Material,
            options::{DEFAULT_REPOSE, Options},
        },
        bodies::BodyId,
        solve::Site,
        store::Store,
    },
};

/// What is new in an episode. A part that is empty stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Episode<'a> {
    /// It replaces the field's.
    pub seed: u64,
    /// Metres, or NaN for no data, for each sample with x fastest, or one for them all. The ground is then as in a new
    /// field: all of the first material, with no bedrock.
    pub heights: &'a [f64],
    /// The index of each sample's material, x fastest. It needs `heights`.
    pub material_map: &'a [u8],
    /// They replace the field's. Their number may change only along with `heights`.
    pub materials: &'a [Material],
}

impl Episode<'_> {
    /// With nothing new but the seed.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }
}

/// An episode that has been checked and built, and has not yet changed its field.
pub(crate) struct ReadyEpisode {
    options: Options,
    ground: Option<Store>,
    has_new_materials: bool,
}

impl Field {
    /// Like [`reset`](Self::reset), with new terrain or materials, which later resets then return to.
    pub fn reset_to(&mut self, episode: &Episode) -> Result<()> {
        self.prepare_episode(episode).and_then(|ready| self.start_episode(ready))
    }

    pub(crate) fn prepare_episode(&self, episode: &Episode) -> Result<ReadyEpisode> {
        let mut options = Options { seed: episode.seed, ..self.site.options().try_clone()? };
        let has_new_materials = !episode.materials.is_empty();
        if has_new_materials {
            (options.materials, options.repose_angle) = (memory::copy(episode.materials)?, DEFAULT_REPOSE);
            options.validate()?;
        }
        if !episode.heights.is_empty() {
            let ground = Some(new_ground(&options, episode)?);
            return Ok(ReadyEpisode { options, ground, has_new_materials });
        }
        let count = self.materials().len();
        if has_new_materials && episode.materials.len() != count {
            let must = format_args!("be the field's {count}, unless the heights are new too");
            return Err(invalid("the number of materials", episode.materials.len(), must));
        } else if !episode.material_map.is_empty() {
            return Err(invalid("material_map", "given alone", "come with heights"));
        }
        Ok(ReadyEpisode { options, ground: None, has_new_materials })
    }

    pub(crate) fn start_episode(&mut self, ready: ReadyEpisode) -> Result<()> {
        let site = &mut self.site;
        let Some(ground) = ready.ground else {
            site.reset(ready.options)?;
            return if ready.has_new_materials { site.store_mut().recheck_start() } else { Ok(()) };
        };
        site.reset_in(ready.options, ground)
    }

    /// Passes what [`teleport`](Self::teleport) would.
    pub(crate) fn check_placement(&self, id: BodyId, pose: Pose) -> Result<()> {
        self.slot(id).and(self.site.frame().pose("pose", pose)).map(drop)
    }
}

fn new_ground(options: &Options, &Episode { heights, material_map, .. }: &Episode) -> Result<Store> {
    let mut field = Field { site: Site::new(options)? };
    let grid = field.grid();
    let index = |x: u32, y: u32| y as usize * grid.width as usize + x as usize;
    let check_length = |name: &str, length: usize| {
        let must = format_args!("be the grid's {} by {}", grid.width, grid.height);
        if length == grid.samples() { Ok(()) } else { Err(invalid(format_args!("the length of {name}"), length, must)) }
    };
    if let [height] = *heights {
        field.fill_heights(grid, Write::Survey, height)?;
    } else {
        check_length("heights", heights.len())?;
        field.write_heights(grid, Write::Survey, |x, y| heights[index(x, y)])?;
    }
    if !material_map.is_empty() {
        check_length("material_map", material_map.len())?;
        field.write_materials(grid, |x, y| material_map[index(x, y)].into())?;
    }
    field.mark_start()?;
    Ok(field.site.into_store())
}
