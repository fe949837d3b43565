//! Puts a model's bodies in the field, with shapes and friction from their geoms.

use std::f64::consts::PI;

use glam::DVec3;

use super::{
    Adapter,
    model::{kind, pose},
};
use crate::{
    Error, Result,
    error::invalid,
    ffi::mujoco::engine::Engine,
    memory,
    soil::{BodyId, BodyOptions, Field, ForceOptions, Geometry, Material, PreparedShape, Shape, Up},
};

/// From pole to pole of an ellipsoid, with twice as many points round each. The facets then lie within 1% of the true surface.
const RINGS: u32 = 16;

pub struct Request {
    pub body: i32,
    /// Otherwise it only carries soil and feels its weight.
    pub digs: bool,
    /// About its centre of mass, in place of its geoms.
    pub shape: Option<PreparedShape>,
}

type Triangles = (Vec<[f64; 3]>, Vec<[u32; 3]>);

fn unit_ball() -> Result<Triangles> {
    let point = |index: u32| {
        let [tilt, turn] =
            [index % (RINGS + 1), index / (RINGS + 1)].map(|it| libm::sincos(f64::from(it) * PI / f64::from(RINGS)));
        [tilt.0 * turn.1, tilt.0 * turn.0, tilt.1]
    };
    let count = 2 * RINGS * (RINGS + 1);
    let faces = |here: u32| {
        let (ring, beside) = (here % (RINGS + 1), (here + RINGS + 1) % count);
        let upper = (1..RINGS).contains(&ring).then_some([here, beside, beside + 1]);
        upper.into_iter().chain((ring + 1 < RINGS).then_some([here, beside + 1, here + 1]))
    };
    Ok((memory::collect((0..count).map(point))?, memory::collect((0..count).flat_map(faces))?))
}

impl Engine {
    /// A mesh has its true triangles, and not the convex hull that MuJoCo collides with, so that a bucket is hollow.
    fn triangles(&self, geom: usize) -> Result<Triangles> {
        match self.geom_type()[geom] {
            kind::ELLIPSOID => unit_ball(),
            kind::MESH | kind::SDF => {
                let of_mesh = |array: &[i32]| array[self.geom_dataid()[geom] as usize] as usize;
                let vertices = &self.mesh_vert()[of_mesh(self.mesh_vertadr())..][..of_mesh(self.mesh_vertnum())];
                let faces = &self.mesh_face()[of_mesh(self.mesh_faceadr())..][..of_mesh(self.mesh_facenum())];
                Ok((memory::collect(vertices.iter().map(|it| it.map(f64::from)))?, memory::copy(faces)?))
            }
            _ => Ok(Triangles::default()),
        }
    }

    fn shape(&self, body: usize, field: &Field) -> Result<PreparedShape> {
        let meshes = memory::try_collect(self.solid_geoms(body).map(|geom| self.triangles(geom)))?;
        if meshes.is_empty() {
            return Err(invalid(format_args!("the shape of {}", self.body_label(body)), "empty", "have a geom"));
        }
        let shapes = self.solid_geoms(body).zip(&meshes).map(|(geom, (vertices, triangles))| {
            let size @ [radius, half_length, _] = self.geom_size()[geom];
            let geometry = match self.geom_type()[geom] {
                kind::SPHERE => Geometry::Sphere { radius },
                kind::CAPSULE => Geometry::Capsule { radius, half_length },
                kind::CYLINDER => Geometry::Cylinder { radius, half_length },
                kind::BOX => Geometry::Box { half_extents: size },
                kind::ELLIPSOID => Geometry::Mesh { vertices, triangles, scale: size },
                kind::MESH | kind::SDF => Geometry::Mesh { vertices, triangles, scale: [1.0; 3] },
                _ => {
                    return Err(invalid(
                        self.geom_label(geom),
                        "a plane or a heightfield, which cannot dig",
                        "not be in a body that is attached",
                    ));
                }
            };
            let position = DVec3::from(self.geom_pos()[geom]) - DVec3::from(self.body_ipos()[body]);
            Ok(Shape { geometry, offset: pose(position.into(), self.geom_quat()[geom]) })
        });
        field.prepare_shape(&memory::try_collect(shapes)?)
    }

    /// Whether it is a round link of a machine. A round body by itself may be a boulder or a pipe, and be buried.
    fn is_wheel_or_foot(&self, body: usize) -> bool {
        let is_link = self.body_parentid()[body] != 0 || self.body_parentid().contains(&(body as i32));
        let is_hinged =
            self.jnt_bodyid().iter().zip(self.jnt_type()).any(|it| it == (&(body as i32), &self.constants.hinge));
        self.solid_geoms(body).all(|geom| (kind::SPHERE..=kind::ELLIPSOID).contains(&self.geom_type()[geom]))
            && (is_hinged || (is_link && self.can_move(body)))
    }

    /// Those that can move and have geoms, less the props that stand on a footing.
    pub fn movable_bodies(&self) -> impl Iterator<Item = usize> {
        let footing = (0..self.ngeom()).find(|&geom| self.can_collide(geom) && self.is_scenery(geom));
        let is_prop = move |body: usize| footing.is_some_and(|it| self.geoms(body).any(|geom| self.matches(geom, it)));
        (1..self.nbody()).filter(move |&body| self.can_move(body) && !self.geoms(body).is_empty() && !is_prop(body))
    }
}

impl Adapter {
    /// A floor that would hold one of them up too is refused, or else `replaces_floor` has its contact taken off.
    pub fn attach(&mut self, field: &mut Field, requests: &[Request], replaces_floor: bool) -> Result<()> {
        if field.options().up != Up::Z {
            return Err(invalid("the field's option `up`", "y", "be z, as in MuJoCo"));
        }
        self.engine.mj_kinematics()?;
        let (mut floors, mut shapes) = (Vec::new(), memory::with_capacity::<PreparedShape>(requests.len())?);
        for (index, request) in requests.iter().enumerate() {
            let body = self.engine.check_body(request.body)?;
            if self.find(body).is_some() || requests[..index].iter().any(|it| it.body == request.body) {
                return Err(Error::InvalidArgument(format!(
                    "in bodies[{index}], the body is already attached: name each body once"
                )));
            } else if request.digs {
                self.find_floors(field, body, replaces_floor, &mut floors)?;
            }
            let shape = request.shape.clone().map_or_else(|| self.engine.shape(body, field), Ok)?;
            // Feet that are alike share what is later derived from their shape.
            shapes.push(shapes.iter().find(|it| it.is_same(&shape)).cloned().unwrap_or(shape));
        }
        let first = self.kept.bodies.len();
        self.kept.bodies.try_reserve(requests.len())?;
        self.kept.floors.try_reserve(floors.len() + 1)?;
        if let Err(error) =
            requests.iter().zip(&shapes).try_for_each(|(request, shape)| self.add(field, request, shape))
        {
            self.kept.bodies.drain(first..).for_each(|it| _ = field.remove_body(it.1));
            return Err(error);
        }
        floors.into_iter().for_each(|floor| self.replace_floor(floor));
        self.find_stand_in(field)
    }

    fn add(&mut self, field: &mut Field, &Request { body, digs, .. }: &Request, shape: &PreparedShape) -> Result<()> {
        let (engine, body) = (&self.engine, body as usize);
        let options = BodyOptions { displaces: digs, carries: !(digs && engine.is_wheel_or_foot(body)) };
        let id = field.add_prepared_body(shape, engine.pose_of(body), options)?;
        self.kept.bodies.push((body, id));
        let friction = engine.solid_geoms(body).map(|geom| engine.geom_friction()[geom][0]).reduce(f64::max);
        let usual = ForceOptions { cutting: digs, bearing: digs, traction: digs, ..ForceOptions::default() };
        let tool_friction =
            friction.map_or(usual.tool_friction, |it| libm::atan(it).clamp(0.0, Material::STEEPEST_FRICTION));
        field.set_force_options(id, ForceOptions { tool_friction, ..usual })
    }

    /// Its load falls. One that the host has already taken out of the field is only forgotten.
    pub fn detach(&mut self, field: &mut Field, body: i32) -> Result<()> {
        let id: BodyId = self.body(body)?;
        if field.pose(id).is_ok() {
            field.remove_body(id)?;
        }
        self.kept.bodies.retain(|it| it.1 != id);
        self.kept.belts.retain(|it| it.0 != id);
        Ok(())
    }
}
