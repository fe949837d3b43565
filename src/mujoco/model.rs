//! Questions about a model.

use glam::{DMat3, DVec3};

use crate::{
    Error, Result,
    error::invalid,
    ffi::mujoco::engine::Engine,
    soil::{Pose, Quaternion},
};

/// `mjtGeom` and `mjtIntegrator`, which only grow at their ends.
pub mod kind {
    pub const PLANE: i32 = 0;
    pub const HEIGHTFIELD: i32 = 1;
    pub const SPHERE: i32 = 2;
    pub const CAPSULE: i32 = 3;
    pub const ELLIPSOID: i32 = 4;
    pub const CYLINDER: i32 = 5;
    pub const BOX: i32 = 6;
    pub const MESH: i32 = 7;
    pub const SDF: i32 = 8;

    pub const EULER: i32 = 0;
    pub const RK4: i32 = 1;
    pub const DISCRETE: i32 = 4;
}

/// A pair of geoms with this margin, in metres, never touches. MuJoCo cannot delete one from a compiled model.
pub const PARTED: f64 = -1e9;
/// How the names start of the geoms that only draw the terrain, or give props a footing.
const SCENERY: [&str; 2] = ["talus_terrain_", "talus_footing"];

pub fn pose(position: [f64; 3], [w, x, y, z]: [f64; 4]) -> Pose {
    Pose { position, rotation: Quaternion { w, x, y, z } }
}

pub fn rotation(rows: [f64; 9]) -> DMat3 {
    DMat3::from_cols_array(&rows).transpose()
}

impl Engine {
    pub fn check_options(&self) -> Result<()> {
        let fault = if self.integrator() == kind::RK4 {
            "the integrator is RK4, whose four stages the soil cannot follow: set the model's opt.integrator to mjINT_IMPLICITFAST"
        } else if self.enableflags() & self.constants.sleep != 0 {
            "the sleep flag is on, so bodies would float over ground that is dug away: take mjENBL_SLEEP out of the model's opt.enableflags"
        } else {
            return Ok(());
        };
        Err(Error::InvalidArgument(fault.into()))
    }

    pub fn check_body(&self, body: i32) -> Result<usize> {
        let refusal = || {
            invalid(
                "a body",
                format_args!("{body}, which is not in the world"),
                format_args!("be an id from 1 to {}", self.nbody() - 1),
            )
        };
        usize::try_from(body).ok().filter(|it| (1..self.nbody()).contains(it)).ok_or_else(refusal)
    }

    fn label(&self, word: &str, kind: i32, id: usize) -> String {
        self.name(kind, id).map_or_else(|| format!("{word} {id}"), |name| format!("{word} '{name}'"))
    }

    pub fn body_label(&self, body: usize) -> String {
        self.label("body", self.constants.body, body)
    }

    pub fn geom_label(&self, geom: usize) -> String {
        self.label("geom", self.constants.geom, geom)
    }

    pub fn pose_of(&self, body: usize) -> Pose {
        pose(self.xipos()[body], self.xquat()[body])
    }

    pub fn body_of(&self, geom: usize) -> usize {
        self.geom_bodyid()[geom] as usize
    }

    /// By a joint, or as a mocap body.
    pub fn can_move(&self, body: usize) -> bool {
        self.body_treeid()[body] >= 0 || self.body_mocapid()[self.body_rootid()[body] as usize] >= 0
    }

    pub fn is_fixed(&self, geom: usize) -> bool {
        !self.can_move(self.body_of(geom))
    }

    pub fn is_scenery(&self, geom: usize) -> bool {
        self.name(self.constants.geom, geom).is_some_and(|name| SCENERY.iter().any(|it| name.starts_with(it)))
    }

    /// The geoms that a pair joins to this one.
    pub fn paired(&self, geom: usize) -> impl Iterator<Item = (usize, usize)> {
        (0..self.npair()).filter(|&pair| self.pair_margin()[pair] != PARTED).filter_map(move |pair| {
            let [one, other] = [self.pair_geom1(), self.pair_geom2()].map(|it| it[pair] as usize);
            (geom == one || geom == other).then_some((pair, one + other - geom))
        })
    }

    pub fn can_collide(&self, geom: usize) -> bool {
        self.geom_contype()[geom] | self.geom_conaffinity()[geom] != 0 || self.paired(geom).next().is_some()
    }

    /// Whether two geoms collide by their types and affinities.
    pub fn matches(&self, one: usize, other: usize) -> bool {
        let (types, affinities, bodies) =
            (self.geom_contype(), self.geom_conaffinity(), [one, other].map(|it| self.geom_bodyid()[it]));
        (types[one] & affinities[other]) | (types[other] & affinities[one]) != 0
            && !self.exclude_signature().contains(&((bodies[0].min(bodies[1]) << 16) + bodies[0].max(bodies[1])))
    }

    pub fn collides(&self, one: usize, other: usize) -> bool {
        self.disableflags() & (self.constants.no_contact | self.constants.no_constraints) == 0
            && (self.matches(one, other) || self.paired(one).any(|it| it.1 == other))
    }

    pub fn geoms(&self, body: usize) -> std::ops::Range<usize> {
        let first = self.body_geomadr()[body].max(0) as usize;
        first..first + self.body_geomnum()[body] as usize
    }

    /// Those that can collide or are in any pair, since the others are only to look at. If none is, all of them.
    pub fn solid_geoms(&self, body: usize) -> impl Iterator<Item = usize> {
        let is_paired =
            |geom: usize| [self.pair_geom1(), self.pair_geom2()].iter().any(|it| it.contains(&(geom as i32)));
        let is_solid =
            move |&geom: &usize| self.geom_contype()[geom] | self.geom_conaffinity()[geom] != 0 || is_paired(geom);
        let has_solid = self.geoms(body).any(|geom| is_solid(&geom));
        self.geoms(body).filter(move |geom| !has_solid || is_solid(geom))
    }

    /// The centre of the box round a geom, and its half sides, in the world.
    pub fn box_round(&self, geom: usize) -> (DVec3, [DVec3; 3]) {
        let (turn, [centre, half]) = (rotation(self.geom_xmat()[geom]), self.geom_aabb()[geom]);
        (
            DVec3::from(self.geom_xpos()[geom]) + turn * DVec3::from(centre),
            [0, 1, 2].map(|axis| turn.col(axis) * half[axis]),
        )
    }
}
